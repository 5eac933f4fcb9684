/* gearshifft's results. A row is one pass through all phases, and a file is one launch. The columns have
 * changed over the years, so they are found by name. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "db/exchange/gather.h"
#include "db/exchange/gearshifft_title.h"
#include "db/exchange/readers.h"

/* Those up to FFT are required. */
enum {
    LIBRARY,
    INPLACE,
    COMPLEX,
    PRECISION,
    NX,
    NY,
    NZ,
    RUN,
    FFT,
    INVERSE_FFT,
    ALLOCATION,
    PLAN,
    PLAN_FORWARD,
    PLAN_INVERSE,
    UPLOAD,
    DOWNLOAD,
    DESTROY,
    TOTAL,
    SUCCESS,
};

const char *const gearshifft_columns[] = {
    [LIBRARY] = "library",
    [INPLACE] = "inplace",
    [COMPLEX] = "complex",
    [PRECISION] = "precision",
    [NX] = "nx",
    [NY] = "ny",
    [NZ] = "nz",
    [RUN] = "run",
    [FFT] = "Time_FFT [ms]",
    [INVERSE_FFT] = "Time_iFFT [ms]",
    [ALLOCATION] = "Time_Allocation [ms]",
    [PLAN] = "Time_PlanInit [ms]",
    [PLAN_FORWARD] = "Time_PlanInitFwd [ms]",
    [PLAN_INVERSE] = "Time_PlanInitInv [ms]",
    [UPLOAD] = "Time_Upload [ms]",
    [DOWNLOAD] = "Time_Download [ms]",
    [DESTROY] = "Time_PlanDestroy [ms]",
    [TOTAL] = "Time_Total [ms]",
    [SUCCESS] = "success",
    NULL,
};

static const struct {
    int column;
    Phase phase;
    gboolean inverse;
} timings[] = {
    {ALLOCATION, PHASE_ALLOCATE, FALSE},      {PLAN, PHASE_PLAN, FALSE},
    {PLAN_FORWARD, PHASE_PLAN, FALSE},        {UPLOAD, PHASE_UPLOAD, FALSE},
    {FFT, PHASE_EXECUTE_FIRST, FALSE},        {DOWNLOAD, PHASE_DOWNLOAD, FALSE},
    {DESTROY, PHASE_DESTROY_AND_FREE, FALSE}, {INVERSE_FFT, PHASE_EXECUTE_FIRST, TRUE},
    {PLAN_INVERSE, PHASE_PLAN, TRUE},
};

static unsigned read_choice(CsvTable *table, int column, const char *const *names)
{
    return csv_table_choose(table, column, csv_table_required(table, column), names);
}

static Problem read_problem(CsvTable *table, gboolean inverse)
{
    static const char *const placements[] = {"Inplace", "Outplace", NULL};
    static const char *const domains[] = {"Complex", "Real", NULL};
    static const char *const precisions[] = {"float16", "float", "double", "half", "single", NULL};
    static const Kind kinds[2][2] = {{KIND_C2C, KIND_C2C_INVERSE}, {KIND_R2C, KIND_C2R}};
    Problem problem = {.batch = 1, .placement = read_choice(table, INPLACE, placements)};
    problem.kind = kinds[read_choice(table, COMPLEX, domains)][inverse];
    problem.precision = read_choice(table, PRECISION, precisions) % (PRECISION_DOUBLE + 1);

    /* nx is the slowest axis, as in fftlab. An unused one is 0. */
    for (int axis = 0; axis < SHAPE_MAX_RANK; axis++) {
        if (axis == 0 || csv_table_text(table, NX + axis))
            problem.shape.n[axis] = csv_table_whole(table, NX + axis, axis == 0, PROBLEM_MAX_POINTS);
        if (problem.shape.n[axis] && problem.shape.rank++ < axis)
            csv_table_refuse(table, NX + axis, "follows an unused axis");
    }
    return problem;
}

static void read_times(CsvTable *table, const Problem *problem, gboolean inverse, Attempt *attempt)
{
    for (size_t i = 0; i < G_N_ELEMENTS(timings); i++) {
        const int column = timings[i].column;
        /* A complex transform goes back with the plan that it came with, on some libraries. */
        if (timings[i].inverse != inverse || !csv_table_has(table, column) ||
            (column == PLAN_INVERSE && !problem_is_real(problem)))
            continue;
        const double time_ms = csv_table_number(table, column);
        if (check_time(timings[i].phase, time_ms))
            csv_table_refuse(table, column, "is not a time that a pass can take");
        attempt_add_sample(attempt, timings[i].phase, time_ms);
    }
}

/* The other times stand without it, so a bad one costs only itself. */
static void read_total(CsvTable *table, Attempt *attempt)
{
    if (table->fault || !csv_table_known(table, TOTAL))
        return;
    const double time_ms = csv_table_number(table, TOTAL);
    csv_table_refuse(table, TOTAL, check_time(PHASE_TOTAL, time_ms));
    if (table->fault)
        g_ptr_array_add(table->warnings,
                        g_strdup_printf("%u: %s; it is left out", table->line, table->fault->message));
    else
        attempt_add_sample(attempt, PHASE_TOTAL, time_ms);
    g_clear_error(&table->fault);
}

/* Any other text is an error's; see gearshifft_explain(). The passes after it are "Skipped", and a case takes
 * its highest status. */
static Status read_status(const char *success)
{
    g_autofree char *lower = g_ascii_strdown(success, -1);
    if (strcmp(lower, "success") == 0 || strcmp(lower, "warmup") == 0)
        return STATUS_OK;
    if (strcmp(lower, "skipped") == 0)
        return STATUS_SKIPPED;
    return strstr(lower, "mismatch") ? STATUS_WRONG : STATUS_FAILED;
}

/* `key` has what all rows share. The first `warm_ups` passes of a case do not count, labelled or not. */
static void read_row(CsvTable *table, Gather *gather, RowKey key, gboolean inverse, double warm_ups)
{
    g_autofree char *backend = g_ascii_strdown(csv_table_required(table, LIBRARY), -1);
    if (*backend == ';')
        csv_table_fail(table, "another file's title starts here; import the files one by one");
    const char *success = csv_table_has(table, SUCCESS) ? csv_table_required(table, SUCCESS) : "Success";
    key.target[TARGET_BACKEND] = backend;
    key.spec.problem = read_problem(table, inverse);
    const double pass = (double)csv_table_whole(table, RUN, 0, G_MAXINT);
    if (table->fault)
        return;

    const Status status = read_status(success);
    Attempt *attempt =
        gather_attempt(gather, &key, status, status == STATUS_OK ? NULL : success, &table->fault);
    if (!attempt || status != STATUS_OK || pass < warm_ups || g_ascii_strcasecmp(success, "Warmup") == 0)
        return;
    if (table->watched->len)
        csv_table_watch(table, gather_case_memory(gather, &key));
    read_times(table, &key.spec.problem, inverse, attempt);
    if (!inverse)
        read_total(table, attempt);
}

static CaseSpec read_common(const Title *title)
{
    const char *rigour = gearshifft_title_text(title, "PlanRigor");
    const int planner = rigour ? text_choose(rigour, planner_names, "", NULL) : -1;
    const double threads = gearshifft_title_number(title, "UsedThreads");
    return (CaseSpec){.method = METHOD_SINGLE_CALL,
                      .planner = planner < 0 ? PLANNER_NONE : (Planner)planner,
                      .threads = threads >= 1 && threads <= MOST_THREADS ? (int)threads : 0};
}

/* A case that got no further than its warm-ups has not succeeded. */
static void skip_untimed(const Run *run)
{
    for (guint t = 0; t < run->targets->len; t++) {
        const GPtrArray *cases = ((Target *)g_ptr_array_index(run->targets, t))->cases;
        for (guint c = 0; c < cases->len; c++) {
            Attempt *attempt = g_ptr_array_index(((Case *)g_ptr_array_index(cases, c))->attempts, 0);
            if (attempt->status == STATUS_OK && !attempt->samples_ms[PHASE_EXECUTE_FIRST]) {
                attempt->status = STATUS_SKIPPED;
                attempt->message = g_strdup("the file has only its warm-up");
            }
        }
    }
}

GPtrArray *read_gearshifft(CsvTable *table, gboolean inverse)
{
    for (int column = 0; column <= (inverse ? INVERSE_FFT : FFT); column++)
        if (!csv_table_has(table, column))
            csv_table_fail(table, "the header is like gearshifft's, but has no column %s",
                           table->columns[column]);
    csv_table_start(table, FFT, DESTROY, "^(dim|kind|id|0|(time|size|error)[_ ].*)$");

    g_autoptr(Title) title = gearshifft_title_new(table);
    g_autoptr(Gather) gather = gather_new("gearshifft");
    const double warm_ups = gearshifft_title_number(title, "NumberWarmups");
    RowKey key = {.target[TARGET_DEVICE] = title->device, .spec = read_common(title), .launch = 1};
    while (csv_table_next(table)) {
        key.run = gather_run(gather, "");
        read_row(table, gather, key, inverse, warm_ups >= 0 && warm_ups <= G_MAXINT ? floor(warm_ups) : 1);
    }
    GPtrArray *runs = gather_finish(gather);
    if (runs->len) {
        skip_untimed(g_ptr_array_index(runs, 0));
        gearshifft_title_describe(title, g_ptr_array_index(runs, 0));
    }
    return runs;
}
