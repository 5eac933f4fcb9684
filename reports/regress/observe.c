#include "reports/regress/observe.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "db/load.h"
#include "db/model/catalog.h"
#include "db/model/paired.h"
#include "db/model/summary.h"

/* A host is busy once other programs take this share of its cores, or the hypervisor this much of its time.
 */
#define BUSY_SHARE 0.25
#define BUSY_STEAL_PERCENT 5.0

/* Attempt facts that describe the conditions of a whole run, and the quantile that sums each up. */
static const struct {
    const char *name;
    double quantile;
} under_load[] = {
    {"load_sm_clock_mhz", 0.5},
    {"load_memory_clock_mhz", 0.5},
    {"load_pcie_generation", 1},
    {"other_processes", 1},
    {"graphics_processes", 1},
    {"jit_loaded", 1},
    {"tuned", 1},
    {"shared_device", 1},
    {"nodes", 1},
};

/* A launch that was ok. The times of any other were never verified. */
typedef struct {
    int number;
    Conditions conditions;
    Gating gating;
    double values[QUANTITY_COUNT];
} Verified;

typedef struct {
    DeviceRun *device_run;
    Archive *archive;
    GHashTable *subjects;
    QuantitySet wanted;
    gboolean keep_throttled;
    double busy_cores;
    GArray *load_values[G_N_ELEMENTS(under_load)];
    Phase *successors; /* the phase whose row last followed each; launches mostly have the same ones */
    GArray *launches;  /* of Verified, in the observation in hand */
} Loader;

static char *printable_text(sqlite3_stmt *rows, int column)
{
    const char *text = sql_text(rows, column);
    return text ? text_printable(text) : NULL;
}

static Observation *add_observation(DeviceRun *device_run, const Subject *subject, Status status)
{
    Observation *observation = g_new(Observation, 1);
    *observation = (Observation){subject, device_run, status};
    g_ptr_array_add(device_run->observations, observation);
    return observation;
}

static void count_launch(Observation *observation, Status status)
{
    observation->launches += status >= STATUS_OK;
    observation->failed += status_is_failure(status) ? 1 : 0;
    observation->wrong += status == STATUS_WRONG;
}

static Verified *add_launch(const Loader *loader, int number)
{
    Verified launch = {number};
    for (EACH_QUANTITY(quantity, QUANTITIES_ALL))
        launch.values[quantity] = NAN;
    g_array_append_val(loader->launches, launch);
    return &g_array_index(loader->launches, Verified, loader->launches->len - 1);
}

/* Only a figure that needs no test may be zero, since the others are compared by their logarithms. */
static void set_value(const Loader *loader, Verified *launch, QuantityId quantity, double value)
{
    if ((loader->wanted & QUANTITY_BIT(quantity)) && isfinite(value) &&
        (value > 0 || quantities[quantity].finding))
        launch->values[quantity] = value;
}

/* Moves the launches to the observation. If any kept the latency of launching out, only those count. */
static void take_launches(const Loader *loader, Observation *observation)
{
    for (guint i = loader->launches->len; i-- > 0;)
        if (g_array_index(loader->launches, Verified, i).gating == GATING_OFF &&
            observation->gating == GATING_ON)
            g_array_remove_index(loader->launches, i);
    const Verified *launches = &g_array_index(loader->launches, Verified, 0);
    const guint count = observation->count = loader->launches->len;
    observation->conditions = g_new(Conditions, count);
    for (guint i = 0; i < count; i++) {
        observation->conditions[i] = launches[i].conditions;
        observation->disturbed += launches[i].conditions.disturbed ? 1 : 0;
        for (EACH_QUANTITY(quantity, loader->wanted & ~observation->measured))
            observation->measured |= isnan(launches[i].values[quantity]) ? 0 : QUANTITY_BIT(quantity);
    }
    double *value = observation->values =
        g_new(double, count *(gsize)__builtin_popcountll(observation->measured));
    for (EACH_QUANTITY(quantity, observation->measured))
        for (guint i = 0; i < count; i++)
            *value++ = launches[i].values[quantity];
    g_array_set_size(loader->launches, 0);
}

static void load_launches(const Loader *loader, int64_t case_id, Observation *observation)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows = sql_query(
        archive, "SELECT launch, status, relative_error FROM attempt WHERE case_id = ? ORDER BY launch", "l",
        case_id);
    while (sql_step(archive, rows)) {
        const Status status = sql_choice(archive, rows, 1, status_names);
        count_launch(observation, status);
        if (status == STATUS_OK && observation->status == STATUS_OK)
            set_value(loader, add_launch(loader, sqlite3_column_int(rows, 0)), QUANTITY_ERROR,
                      sql_number(rows, 2));
    }
}

/* Steps to the next row whose first column is a launch that was ok. Rows come by launch, and `*cursor`
 * follows them. */
static Verified *step_launch(const Loader *loader, sqlite3_stmt *rows, guint *cursor)
{
    const GArray *launches = loader->launches;
    while (sql_step(loader->archive, rows)) {
        const int number = sqlite3_column_int(rows, 0);
        while (*cursor < launches->len && g_array_index(launches, Verified, *cursor).number < number)
            ++*cursor;
        if (*cursor < launches->len && g_array_index(launches, Verified, *cursor).number == number)
            return &g_array_index(launches, Verified, *cursor);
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
    if (strcmp(name, "plan_text") == 0)
        observation->plan_hash = g_str_hash(sql_text(rows, COLUMN_VALUE));
    else if (strcmp(name, "tuned") == 0)
        observation->tuned = sql_number(rows, COLUMN_VALUE) > 0;
    else if (g_str_has_prefix(name, "kernel"))
        take_kernel_fact(rows, name, observation);

    for (size_t i = 0; i < G_N_ELEMENTS(under_load); i++)
        if (strcmp(name, under_load[i].name) == 0)
            g_array_append_vals(loader->load_values[i], &(double){sql_number(rows, COLUMN_VALUE)}, 1);
}

static void take_launch_fact(const Loader *loader, sqlite3_stmt *rows, const char *name, Verified *launch,
                             Observation *observation)
{
    if (strcmp(name, "gated") == 0) {
        launch->gating = sql_number(rows, COLUMN_VALUE) > 0 ? GATING_ON : GATING_OFF;
        observation->gating = MAX(observation->gating, launch->gating);
    } else if (strcmp(name, "disturbed") == 0) {
        launch->conditions.disturbed =
            !loader->keep_throttled || g_strcmp0(sql_text(rows, COLUMN_VALUE), DISTURBED_BY_THROTTLING) != 0;
        if (launch->conditions.disturbed && !observation->disturbance)
            observation->disturbance = printable_text(rows, COLUMN_VALUE);
    } else if (strcmp(name, "control_ms") == 0) {
        launch->conditions.control_ms = sql_number(rows, COLUMN_VALUE);
    } else if (strcmp(name, "cpu_load_cores") == 0) {
        launch->conditions.busy |= sql_number(rows, COLUMN_VALUE) > loader->busy_cores;
    } else if (strcmp(name, "cpu_steal_percent") == 0) {
        launch->conditions.busy |= sql_number(rows, COLUMN_VALUE) > BUSY_STEAL_PERCENT;
    } else if (strcmp(name, FACT_SET) == 0 && loader->device_run->run->interleave) {
        launch->conditions.set = (guint64)g_quark_from_string(loader->device_run->run->interleave) << 32 |
                                 (guint32)sqlite3_column_int(rows, COLUMN_VALUE);
    } else if (g_str_has_prefix(name, FACT_PAIRED)) {
        const int phase = text_choose(name + strlen(FACT_PAIRED), phase_names, "a phase", NULL);
        if (phase >= 0)
            set_value(loader, launch, (QuantityId)phase, sql_number(rows, COLUMN_VALUE));
    } else if (strcmp(name, "throttle") == 0) {
        facts_set_text(loader->device_run->target->facts, name, sql_text(rows, COLUMN_VALUE));
    }
    for (EACH_QUANTITY(quantity, QUANTITIES_FIGURES))
        if (strcmp(name, quantities[quantity].fact) == 0)
            set_value(loader, launch, quantity, sql_number(rows, COLUMN_VALUE));
}

#define FIGURE_FACT(id, name, unit, fact, ...) " OR +name = '" fact "'"

/* Of the later launches it skips the facts that take_launch_fact() would not read. SQLite would build a table
 * for an IN at each call, which doubles the time. */
static void load_facts(const Loader *loader, int64_t case_id, Observation *observation)
{
    const int first = loader->launches->len ? g_array_index(loader->launches, Verified, 0).number : 0;
    sqlite3_stmt *rows = sql_query(
        loader->archive,
        "SELECT launch, name, value FROM attempt_fact WHERE case_id = ? AND value NOT NULL AND (+launch = ? "
        "OR +name BETWEEN 'control' AND 'e' OR +name BETWEEN 'paired' AND 'pb' OR +name = 'gated' "
        "OR +name = 'set' OR +name = 'throttle'" FIGURES(FIGURE_FACT) ") ORDER BY launch",
        "li", case_id, first);
    guint cursor = 0;
    for (Verified *launch; (launch = step_launch(loader, rows, &cursor));) {
        const char *name = sql_text(rows, COLUMN_NAME);
        take_launch_fact(loader, rows, name, launch, observation);
        if (cursor == 0)
            take_plan_fact(loader, rows, name, observation);
    }
}

static void load_timings(const Loader *loader, int64_t case_id)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows =
        sql_query(archive, "SELECT launch, phase, median_ms FROM timing WHERE case_id = ? ORDER BY launch",
                  "l", case_id);
    Phase phase = 0;
    guint cursor = 0;
    for (Verified *launch; (launch = step_launch(loader, rows, &cursor));) {
        Phase *next = &loader->successors[phase];
        if (g_strcmp0(sql_text(rows, 1), phase_names[*next]) != 0)
            *next = sql_choice(archive, rows, 1, phase_names);
        phase = *next;
        if (isnan(launch->values[phase])) /* else it took turns, and has its paired time */
            set_value(loader, launch, phase, sqlite3_column_double(rows, 2));
    }
}

static void observe_cases(const Loader *loader)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows = sql_query(archive,
                                   "SELECT id, status, message, {case} FROM fft_case "
                                   "WHERE target_id = ? AND status IS NOT NULL",
                                   "l", loader->device_run->target_id);
    while (sql_step(archive, rows)) {
        CaseSpec spec;
        load_spec(archive, rows, 3, &spec);
        if (archive->fault)
            return;
        Observation *observation =
            add_observation(loader->device_run, subjects_add_case(loader->subjects, &spec),
                            sql_choice(archive, rows, 1, status_names));
        observation->counts = spec.counts;
        observation->message = printable_text(rows, 2);
        const int64_t case_id = sqlite3_column_int64(rows, 0);
        load_launches(loader, case_id, observation);
        if (observation->status != STATUS_OK)
            continue;
        load_facts(loader, case_id, observation);
        load_timings(loader, case_id);
        take_launches(loader, observation);
    }
}

/* A reading takes the highest status among its launches, as a case does. */
static void observe_readings(const Loader *loader)
{
    GPtrArray *readings = loader->device_run->target->readings;
    Observation *observation = NULL;
    for (guint i = 0; i < readings->len; i++) {
        const Reading *reading = readings->pdata[i];
        const Subject *subject = subjects_add_reading(loader->subjects, reading);
        if (observation && observation->subject != subject)
            take_launches(loader, g_steal_pointer(&observation));
        if (!observation)
            observation = add_observation(loader->device_run, subject, reading->status);
        observation->status = MAX(observation->status, reading->status);
        count_launch(observation, reading->status);
        if (reading->status == STATUS_OK)
            set_value(loader, add_launch(loader, reading->launch), QUANTITY_READING, reading->value);
        else if (reading->message && !observation->message)
            observation->message = text_printable(reading->message);
    }
    if (observation)
        take_launches(loader, observation);
    g_ptr_array_set_size(readings, 0);
}

void device_run_observe(DeviceRun *device_run, Archive *archive, GHashTable *subjects, QuantitySet wanted,
                        gboolean keep_throttled)
{
    g_autoptr(GArray) launches = g_array_sized_new(FALSE, FALSE, sizeof(Verified), 1);
    const double cores = fmax(facts_number(device_run->run->facts, "cpu_usable_cores"), 2);
    Loader loader = {device_run,
                     archive,
                     subjects,
                     wanted,
                     keep_throttled,
                     BUSY_SHARE * cores,
                     .successors = (Phase[PHASE_COUNT]){0},
                     .launches = launches};
    for (size_t i = 0; i < G_N_ELEMENTS(under_load); i++)
        loader.load_values[i] = g_array_new(FALSE, FALSE, sizeof(double));
    observe_cases(&loader);
    observe_readings(&loader);

    Facts *facts = device_run->target->facts;
    for (size_t i = 0; i < G_N_ELEMENTS(under_load); i++) {
        g_autoptr(GArray) values = loader.load_values[i];
        if (values->len)
            facts_set_real(facts, under_load[i].name, summary_quantile(values, under_load[i].quantile));
    }
    if (facts_find(facts, "load_sm_clock_mhz") && !facts_find(facts, "throttle"))
        facts_set_text(facts, "throttle", "nothing");
}
