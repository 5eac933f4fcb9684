#include "reports/regress/observe.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "db/load.h"
#include "db/model/catalog.h"
#include "db/model/summary.h"

/* A host is busy once other programs take this share of its cores, or the hypervisor this much of its time.
 */
#define BUSY_SHARE 0.25
#define BUSY_STEAL_PERCENT 5.0

/* Attempt facts that describe the conditions of a whole sitting, and the quantile that sums each up. */
static const struct {
    const char *name;
    double quantile;
} conditions[] = {
    {"load_sm_clock_mhz", 0.5},
    {"load_memory_clock_mhz", 0.5},
    {"load_pcie_generation", 1},
    {"other_processes", 1},
    {"graphics_processes", 1},
    {"jit_loaded", 1},
    {"tuned", 1},
};

/* One that was ok. The times of any other were never verified. */
typedef struct {
    int number;
    gboolean disturbed;
    gboolean busy;
    Gating gating;
    double control_ms; /* or 0 */
} Launch;

typedef struct {
    Sitting *sitting;
    Archive *archive;
    GHashTable *subjects;
    PhaseSet phases;
    gboolean keep_throttled;
    double busy_cores;
    GArray *condition_values[G_N_ELEMENTS(conditions)];
    Phase *successors; /* the phase whose row last followed each; launches mostly have the same ones */
    /* Of the observation in hand. */
    GArray *launches;
    GArray *values[PHASE_READING + 1];
} Loader;

static char *printable_text(sqlite3_stmt *rows, int column)
{
    const char *text = sql_text(rows, column);
    return text ? text_printable(text) : NULL;
}

static Observation *add_observation(Sitting *sitting, const Subject *subject, Status status)
{
    Observation *observation = g_new(Observation, 1);
    *observation = (Observation){
        .subject = subject,
        .sitting = sitting,
        .status = status,
        .relative_error = NAN,
        .workspace_bytes = NAN,
        .control = NAN,
    };
    g_ptr_array_add(sitting->observations, observation);
    return observation;
}

static void count_launch(Observation *observation, Status status)
{
    observation->launches += status >= STATUS_OK;
    observation->failed += status_is_failure(status) ? 1 : 0;
    observation->wrong += status == STATUS_WRONG;
}

static void add_value(const Loader *loader, Phase phase, double value)
{
    if ((loader->phases & PHASE_BIT(phase)) && isfinite(value) && value > 0)
        g_array_append_val(loader->values[phase], value);
}

/* Turns the values that were added into the observation's figures. */
static void take_values(const Loader *loader, Observation *observation)
{
    gsize total = 0, count = 0;
    for (Phase phase = 0; phase <= PHASE_READING; phase++) {
        total += loader->values[phase]->len;
        count += loader->values[phase]->len > 0;
    }
    if (!count)
        return;
    Figure *figure = observation->figures = g_malloc(count * sizeof(Figure) + total * sizeof(double));
    double *logs = (double *)(figure + count);
    for (Phase phase = 0; phase <= PHASE_READING; phase++) {
        const guint launches = loader->values[phase]->len;
        if (!launches)
            continue;
        double *values = &g_array_index(loader->values[phase], double, 0);
        stats_sort(values, launches);
        observation->phases |= PHASE_BIT(phase);
        *figure = (Figure){phase, {0}, logs, log(gsl_stats_median_from_sorted_data(values, 1, launches))};
        for (guint i = 0; i < launches; i++) {
            *logs = log(values[i]);
            moments_add(&figure->launches, *logs++);
        }
        g_array_set_size(loader->values[phase], 0);
        figure++;
    }
}

static void load_launches(const Loader *loader, int64_t case_id, Observation *observation)
{
    Archive *archive = loader->archive;
    g_array_set_size(loader->launches, 0);
    sqlite3_stmt *rows = sql_query(
        archive, "SELECT launch, status FROM attempt WHERE case_id = ? ORDER BY launch", "l", case_id);
    while (sql_step(archive, rows)) {
        const Status status = sql_choice(archive, rows, 1, status_names);
        count_launch(observation, status);
        if (status == STATUS_OK)
            g_array_append_vals(loader->launches, &(Launch){.number = sqlite3_column_int(rows, 0)}, 1);
    }
}

/* Steps to the next row whose first column is a launch that was ok. Rows come by launch, and `*cursor`
 * follows them. */
static Launch *step_launch(const Loader *loader, sqlite3_stmt *rows, guint *cursor)
{
    const GArray *launches = loader->launches;
    while (sql_step(loader->archive, rows)) {
        const int number = sqlite3_column_int(rows, 0);
        while (*cursor < launches->len && g_array_index(launches, Launch, *cursor).number < number)
            ++*cursor;
        if (*cursor < launches->len && g_array_index(launches, Launch, *cursor).number == number)
            return &g_array_index(launches, Launch, *cursor);
    }
    return NULL;
}

enum { COLUMN_NAME = 1, COLUMN_VALUE };

static void take_kernel_fact(sqlite3_stmt *rows, const char *name, Observation *observation)
{
    if (!observation->kernels)
        observation->kernels = facts_new();
    if (sqlite3_column_type(rows, COLUMN_VALUE) == SQLITE_TEXT)
        facts_set_text(observation->kernels, name, sql_text(rows, COLUMN_VALUE));
    else if (sqlite3_column_type(rows, COLUMN_VALUE) == SQLITE_INTEGER)
        facts_set_integer(observation->kernels, name, sqlite3_column_int64(rows, COLUMN_VALUE));
    else
        facts_set_real(observation->kernels, name, sql_number(rows, COLUMN_VALUE));
}

/* The first good launch speaks for the plan and the clocks. */
static void take_plan_fact(const Loader *loader, sqlite3_stmt *rows, const char *name,
                           Observation *observation)
{
    if (strcmp(name, "workspace_bytes") == 0)
        observation->workspace_bytes = sql_number(rows, COLUMN_VALUE);
    else if (strcmp(name, "plan_text") == 0)
        observation->plan_hash = g_str_hash(sql_text(rows, COLUMN_VALUE));
    else if (strcmp(name, "tuned") == 0)
        observation->tuned = sql_number(rows, COLUMN_VALUE) > 0;
    else if (g_str_has_prefix(name, "kernel"))
        take_kernel_fact(rows, name, observation);

    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (strcmp(name, conditions[i].name) == 0)
            g_array_append_vals(loader->condition_values[i], &(double){sql_number(rows, COLUMN_VALUE)}, 1);
}

static void take_launch_fact(const Loader *loader, sqlite3_stmt *rows, const char *name, Launch *launch,
                             Observation *observation)
{
    if (strcmp(name, "gated") == 0) {
        launch->gating = sql_number(rows, COLUMN_VALUE) > 0 ? GATING_ON : GATING_OFF;
        observation->gating = MAX(observation->gating, launch->gating);
    } else if (strcmp(name, "disturbed") == 0) {
        launch->disturbed =
            !loader->keep_throttled || g_strcmp0(sql_text(rows, COLUMN_VALUE), DISTURBED_BY_THROTTLING) != 0;
        if (launch->disturbed && !observation->disturbance)
            observation->disturbance = printable_text(rows, COLUMN_VALUE);
    } else if (strcmp(name, "control_ms") == 0) {
        launch->control_ms = sql_number(rows, COLUMN_VALUE);
    } else if (strcmp(name, "cpu_load_cores") == 0) {
        launch->busy |= sql_number(rows, COLUMN_VALUE) > loader->busy_cores;
    } else if (strcmp(name, "cpu_steal_percent") == 0) {
        launch->busy |= sql_number(rows, COLUMN_VALUE) > BUSY_STEAL_PERCENT;
    } else if (strcmp(name, "throttle") == 0) {
        facts_set_text(loader->sitting->target->facts, name, sql_text(rows, COLUMN_VALUE));
    }
}

/* Of the later launches it skips the facts whose names sort outside those of take_launch_fact(). */
static void load_facts(const Loader *loader, int64_t case_id, Observation *observation)
{
    const int first = loader->launches->len ? g_array_index(loader->launches, Launch, 0).number : 0;
    sqlite3_stmt *rows =
        sql_query(loader->archive,
                  "SELECT launch, name, value FROM attempt_fact WHERE case_id = ? AND (+name BETWEEN "
                  "'control' AND 'e' OR "
                  "+name = 'gated' OR +name = 'throttle' OR +launch = ?) AND value NOT NULL ORDER BY launch",
                  "li", case_id, first);
    guint cursor = 0;
    for (Launch *launch; (launch = step_launch(loader, rows, &cursor));) {
        const char *name = sql_text(rows, COLUMN_NAME);
        take_launch_fact(loader, rows, name, launch, observation);
        if (cursor == 0)
            take_plan_fact(loader, rows, name, observation);
    }
}

/* Leaves the launches that are evidence: the undisturbed ones, and of those the gated ones if there are any.
 */
static void sift_launches(const Loader *loader, Observation *observation)
{
    for (guint i = loader->launches->len; i-- > 0;) {
        const Launch launch = g_array_index(loader->launches, Launch, i);
        observation->disturbed += launch.disturbed ? 1 : 0;
        if (launch.disturbed || (launch.gating == GATING_OFF && observation->gating == GATING_ON))
            g_array_remove_index(loader->launches, i);
    }

    g_autoptr(GArray) controls = NULL;
    for (guint i = 0; i < loader->launches->len; i++) {
        const Launch *launch = &g_array_index(loader->launches, Launch, i);
        observation->busy += launch->busy ? 1 : 0;
        if (launch->control_ms > 0 && !controls)
            controls = g_array_new(FALSE, FALSE, sizeof(double));
        if (launch->control_ms > 0)
            g_array_append_val(controls, launch->control_ms);
    }
    if (!controls)
        return;
    Sitting *sitting = loader->sitting;
    observation->control = log(summary_quantile(controls, 0.5));
    moments_add(&sitting->controls, observation->control);
    sitting->best_control = fmin(sitting->best_control, log(summary_quantile(controls, 0)));
}

static void load_timings(const Loader *loader, int64_t case_id, Observation *observation)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows =
        sql_query(archive, "SELECT launch, phase, median_ms FROM timing WHERE case_id = ? ORDER BY launch",
                  "l", case_id);
    Phase phase = 0;
    for (guint cursor = 0; step_launch(loader, rows, &cursor);) {
        Phase *next = &loader->successors[phase];
        if (g_strcmp0(sql_text(rows, 1), phase_names[*next]) != 0)
            *next = sql_choice(archive, rows, 1, phase_names);
        phase = *next;
        add_value(loader, phase, sqlite3_column_double(rows, 2));
    }
    take_values(loader, observation);
}

static void observe_cases(const Loader *loader)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows = sql_query(archive,
                                   "SELECT id, status, message, relative_error, {case} FROM fft_case "
                                   "WHERE target_id = ? AND status IS NOT NULL",
                                   "l", loader->sitting->target_id);
    while (sql_step(archive, rows)) {
        CaseSpec spec;
        load_spec(archive, rows, 4, &spec);
        if (archive->fault)
            return;
        Observation *observation =
            add_observation(loader->sitting, subjects_add_case(loader->subjects, &spec),
                            sql_choice(archive, rows, 1, status_names));
        observation->counts = spec.counts;
        observation->message = printable_text(rows, 2);
        observation->relative_error = sql_number(rows, 3);
        const int64_t case_id = sqlite3_column_int64(rows, 0);
        load_launches(loader, case_id, observation);
        if (observation->status != STATUS_OK)
            continue;
        load_facts(loader, case_id, observation);
        sift_launches(loader, observation);
        load_timings(loader, case_id, observation);
    }
}

/* A reading takes the highest status among its launches, as a case does. */
static void observe_readings(const Loader *loader)
{
    GPtrArray *readings = loader->sitting->target->readings;
    Observation *observation = NULL;
    for (guint i = 0; i < readings->len; i++) {
        const Reading *reading = readings->pdata[i];
        const Subject *subject = subjects_add_reading(loader->subjects, reading);
        if (observation && observation->subject != subject)
            take_values(loader, g_steal_pointer(&observation));
        if (!observation)
            observation = add_observation(loader->sitting, subject, reading->status);
        observation->status = MAX(observation->status, reading->status);
        count_launch(observation, reading->status);
        if (reading->status == STATUS_OK)
            add_value(loader, PHASE_READING, reading->value);
        else if (reading->message && !observation->message)
            observation->message = text_printable(reading->message);
    }
    if (observation)
        take_values(loader, observation);
    g_ptr_array_set_size(readings, 0);
}

void sitting_observe(Sitting *sitting, Archive *archive, GHashTable *subjects, PhaseSet phases,
                     gboolean keep_throttled)
{
    g_autoptr(GArray) launches = g_array_new(FALSE, FALSE, sizeof(Launch));
    const double cores = fmax(facts_number(sitting->run->facts, "cpu_usable_cores"), 2);
    Loader loader = {sitting,
                     archive,
                     subjects,
                     phases,
                     keep_throttled,
                     BUSY_SHARE * cores,
                     .successors = (Phase[PHASE_COUNT]){0},
                     .launches = launches};
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        loader.condition_values[i] = g_array_new(FALSE, FALSE, sizeof(double));
    for (Phase phase = 0; phase <= PHASE_READING; phase++)
        loader.values[phase] = g_array_new(FALSE, FALSE, sizeof(double));
    observe_cases(&loader);
    observe_readings(&loader);
    for (Phase phase = 0; phase <= PHASE_READING; phase++)
        g_array_unref(loader.values[phase]);

    Facts *facts = sitting->target->facts;
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        g_autoptr(GArray) values = loader.condition_values[i];
        if (values->len)
            facts_set_real(facts, conditions[i].name, summary_quantile(values, conditions[i].quantile));
    }
    if (facts_find(facts, "load_sm_clock_mhz") && !facts_find(facts, "throttle"))
        facts_set_text(facts, "throttle", "nothing");
}
