#include "reports/regress/dataset.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "db/exchange/readers.h"
#include "db/load.h"
#include "db/model/identity.h"
#include "db/model/summary.h"

struct Dataset {
    PhaseSet phases;
    GHashTable *subjects;
    GPtrArray *runs;
    GPtrArray *sittings;
};

/* Attempt facts that describe the conditions of a whole sitting, and the quantile that sums each up. */
static const struct {
    const char *name;
    double quantile;
} conditions[] = {
    {"load_sm_clock_mhz", 0.5},  {"load_memory_clock_mhz", 0.5},
    {"load_pcie_generation", 1}, {"other_processes", 1},
    {"jit_loaded", 1},           {"tuned", 1},
};

typedef struct {
    Dataset *dataset;
    Archive *archive;
    Sitting *sitting;
    GArray *condition_values[G_N_ELEMENTS(conditions)];
    GArray *values[PHASE_READING + 1]; /* of the observation in hand */
} Loader;

static void observation_free(void *data)
{
    Observation *observation = data;
    g_free(observation->message);
    g_array_unref(observation->figures);
    g_free(observation);
}

static void sitting_free(void *data)
{
    Sitting *sitting = data;
    target_free(sitting->target);
    g_free(sitting->card_key);
    g_ptr_array_unref(sitting->observations);
    g_free(sitting);
}

Dataset *dataset_new(PhaseSet phases)
{
    Dataset *dataset = g_new(Dataset, 1);
    *dataset = (Dataset){phases, subjects_new(), g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                         g_ptr_array_new_with_free_func(sitting_free)};
    return dataset;
}

void dataset_free(Dataset *dataset)
{
    g_ptr_array_unref(dataset->sittings);
    g_ptr_array_unref(dataset->runs);
    g_hash_table_unref(dataset->subjects);
    g_free(dataset);
}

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
        .figures = g_array_new(FALSE, FALSE, sizeof(Figure)),
    };
    g_ptr_array_add(sitting->observations, observation);
    return observation;
}

static void add_value(const Loader *loader, Phase phase, double value)
{
    if ((loader->dataset->phases & PHASE_BIT(phase)) && isfinite(value) && value > 0)
        g_array_append_val(loader->values[phase], value);
}

/* Turns the values that were added into the observation's figures. */
static void take_values(const Loader *loader, Observation *observation)
{
    Figure figures[PHASE_READING + 1];
    guint count = 0;
    for (Phase phase = 0; phase <= PHASE_READING; phase++) {
        const guint launches = loader->values[phase]->len;
        if (!launches)
            continue;
        double *values = &g_array_index(loader->values[phase], double, 0);
        gsl_sort(values, 1, launches);
        Figure *figure = &figures[count++];
        *figure = (Figure){phase, {0}, log(gsl_stats_median_from_sorted_data(values, 1, launches))};
        for (guint i = 0; i < launches; i++)
            moments_add(&figure->launches, log(values[i]));
        g_array_set_size(loader->values[phase], 0);
    }
    g_array_append_vals(observation->figures, figures, count);
}

/* A case is ok even if a launch was skipped, but the times of that launch were never verified. */
static void load_timings(const Loader *loader, int64_t case_id, gboolean all_ok, Observation *observation)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows =
        sql_query(archive,
                  all_ok ? "SELECT phase, median_ms FROM timing WHERE case_id = ?"
                         : "SELECT phase, median_ms FROM timing JOIN attempt USING (case_id, launch) "
                           "WHERE case_id = ? AND status = 'ok'",
                  "l", case_id);
    while (sql_step(archive, rows))
        add_value(loader, sql_choice(archive, rows, 0, phase_names), sqlite3_column_double(rows, 1));
    take_values(loader, observation);
}

static void take_attempt_fact(const Loader *loader, sqlite3_stmt *rows, Observation *observation)
{
    const char *name = sql_text(rows, 0);
    if (strcmp(name, "workspace_bytes") == 0)
        observation->workspace_bytes = fmax(observation->workspace_bytes, sql_number(rows, 1));
    else if (strcmp(name, "plan_text") == 0)
        observation->plan_hash = g_str_hash(sql_text(rows, 1));
    else if (strcmp(name, "tuned") == 0)
        observation->tuned |= sql_number(rows, 1) > 0;
    else if (strcmp(name, "throttle") == 0)
        facts_set_text(loader->sitting->target->facts, name, sql_text(rows, 1));

    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (strcmp(name, conditions[i].name) == 0)
            g_array_append_vals(loader->condition_values[i], &(double){sql_number(rows, 1)}, 1);
}

/* The first good launch speaks for the plan and the clocks. Throttling counts in any launch. */
static void load_attempt_facts(const Loader *loader, int64_t case_id, Observation *observation)
{
    sqlite3_stmt *rows =
        sql_query(loader->archive,
                  "SELECT name, value FROM attempt_fact WHERE case_id = ?1 AND value NOT NULL AND launch = "
                  "(SELECT min(launch) FROM attempt WHERE case_id = ?1 AND status = 'ok') UNION ALL "
                  "SELECT name, value FROM attempt CROSS JOIN attempt_fact USING (case_id, launch) "
                  "WHERE case_id = ?1 AND name = 'throttle' AND value NOT NULL",
                  "l", case_id);
    while (sql_step(loader->archive, rows))
        take_attempt_fact(loader, rows, observation);
}

static void load_cases(const Loader *loader)
{
    Archive *archive = loader->archive;
    sqlite3_stmt *rows =
        sql_query(archive,
                  "SELECT id, status, message, relative_error, "
                  "NOT EXISTS (SELECT 1 FROM attempt WHERE case_id = id AND status != 'ok'), {case} "
                  "FROM fft_case WHERE target_id = ? AND status IS NOT NULL",
                  "l", loader->sitting->target_id);
    while (sql_step(archive, rows)) {
        CaseSpec spec;
        load_spec(archive, rows, 5, &spec);
        if (archive->fault)
            return;
        Observation *observation =
            add_observation(loader->sitting, subjects_add_case(loader->dataset->subjects, &spec),
                            sql_choice(archive, rows, 1, status_names));
        observation->message = printable_text(rows, 2);
        observation->relative_error = sql_number(rows, 3);
        if (observation->status != STATUS_OK)
            continue;
        load_timings(loader, sqlite3_column_int64(rows, 0), sqlite3_column_int(rows, 4), observation);
        load_attempt_facts(loader, sqlite3_column_int64(rows, 0), observation);
    }
}

/* A reading takes the highest status among its launches, as a case does. */
static void observe_readings(const Loader *loader)
{
    GPtrArray *readings = loader->sitting->target->readings;
    Observation *observation = NULL;
    for (guint i = 0; i < readings->len; i++) {
        const Reading *reading = readings->pdata[i];
        const Subject *subject = subjects_add_reading(loader->dataset->subjects, reading);
        if (observation && observation->subject != subject)
            take_values(loader, g_steal_pointer(&observation));
        if (!observation)
            observation = add_observation(loader->sitting, subject, reading->status);
        observation->status = MAX(observation->status, reading->status);
        if (reading->status == STATUS_OK)
            add_value(loader, PHASE_READING, reading->value);
        else if (reading->message && !observation->message)
            observation->message = text_printable(reading->message);
    }
    if (observation)
        take_values(loader, observation);
    g_ptr_array_set_size(readings, 0);
}

static void load_observations(Dataset *dataset, Archive *archive, Sitting *sitting)
{
    Loader loader = {.dataset = dataset, .archive = archive, .sitting = sitting};
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        loader.condition_values[i] = g_array_new(FALSE, FALSE, sizeof(double));
    for (Phase phase = 0; phase <= PHASE_READING; phase++)
        loader.values[phase] = g_array_new(FALSE, FALSE, sizeof(double));
    load_cases(&loader);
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

/* A file's digest leaves out the signal and the tuning, so it alone does not make a copy. */
static gboolean same_subjects(const Sitting *copy, const Sitting *other)
{
    g_autoptr(GHashTable) known = sittings_by_subject(&(GPtrArray){(void **)&other, 1});
    for (guint i = 0; i < copy->observations->len; i++) {
        const Observation *observation = copy->observations->pdata[i];
        const GPtrArray *twin = g_hash_table_lookup(known, observation->subject);
        if (!twin || ((const Observation *)twin->pdata[0])->tuned != observation->tuned)
            return FALSE;
    }
    return TRUE;
}

/* Whether `copy` is an import of what `other` holds: of its export, or of the same file. */
static gboolean is_copy_of(const Sitting *copy, const Sitting *other)
{
    const Target *a = copy->target, *b = other->target;
    const char *digest = facts_text(copy->run->facts, FACT_IMPORT_DIGEST);
    const gboolean same_source =
        g_strcmp0(facts_text(copy->run->facts, FACT_IMPORT_NAME), other->run->uuid) == 0 ||
        (digest && g_strcmp0(digest, facts_text(other->run->facts, FACT_IMPORT_DIGEST)) == 0);
    return same_source && copy->run != other->run && strcmp(a->backend, b->backend) == 0 &&
           !keys_conflict(copy->card_key, other->card_key) && g_strcmp0(a->driver, b->driver) == 0 &&
           g_strcmp0(a->library_version, b->library_version) == 0 && same_subjects(copy, other);
}

/* Merged archives may hold one measurement twice, and it must not count as two replicates. */
static void drop_copies(GPtrArray *sittings)
{
    for (guint i = sittings->len; i-- > 0;) {
        gboolean copied = FALSE;
        for (guint j = 0; sitting_is_imported(sittings->pdata[i]) && !copied && j < sittings->len; j++)
            copied = is_copy_of(sittings->pdata[i], sittings->pdata[j]);
        if (copied)
            g_ptr_array_remove_index(sittings, i);
    }
}

GPtrArray *dataset_load(Dataset *dataset, Archive *archive, const GPtrArray *picks, GError **error)
{
    g_autoptr(GPtrArray) sittings = g_ptr_array_new();
    g_autoptr(GArray) no_targets = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = picks->pdata[i];
        Run *run = load_run(archive, pick->uuid, no_targets, error);
        if (!run)
            return NULL;
        g_ptr_array_add(dataset->runs, run);

        const SqlJob job = sql_begin(archive, JOB_READ);
        for (guint j = 0; j < pick->target_ids->len; j++) {
            Sitting *sitting = g_new(Sitting, 1);
            const int64_t id = g_array_index(pick->target_ids, int64_t, j);
            Target *target = load_bare_target(archive, id);
            *sitting = (Sitting){run, target, id, target_card_key(run, target),
                                 g_ptr_array_new_with_free_func(observation_free)};
            g_ptr_array_add(dataset->sittings, sitting);
            g_ptr_array_add(sittings, sitting);
            load_observations(dataset, archive, sitting);
        }
        if (!sql_end(archive, job, error))
            return NULL;
    }
    drop_copies(sittings);
    return g_steal_pointer(&sittings);
}

const Figure *observation_figure(const Observation *observation, Phase phase)
{
    for (guint i = 0; i < observation->figures->len; i++)
        if (g_array_index(observation->figures, Figure, i).phase == phase)
            return &g_array_index(observation->figures, Figure, i);
    return NULL;
}

double observation_level(const Observation *observation, Phase phase)
{
    const Figure *figure = observation_figure(observation, phase);
    return figure ? figure->level : NAN;
}

const char *sitting_card(const Sitting *sitting)
{
    const char *card = sitting->target->device_uuid ? sitting->target->device_uuid : sitting->run->host;
    return card ? card : "";
}

gboolean sitting_is_imported(const Sitting *sitting)
{
    return g_strcmp0(sitting->run->source, "fftlab") != 0;
}

gboolean sitting_has_role(const Sitting *sitting, const char *role)
{
    return g_strcmp0(facts_text(sitting->run->facts, FACT_ROLE), role) == 0;
}

const Fact *sitting_fact(const Sitting *sitting, const char *name)
{
    const Fact *fact = facts_find(sitting->target->facts, name);
    return fact ? fact : facts_find(sitting->run->facts, name);
}

GHashTable *sittings_by_subject(const GPtrArray *sittings)
{
    GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < sittings->len; i++) {
        const Sitting *sitting = sittings->pdata[i];
        for (guint j = 0; j < sitting->observations->len; j++) {
            Observation *observation = sitting->observations->pdata[j];
            GPtrArray *list = g_hash_table_lookup(table, observation->subject);
            if (!list)
                g_hash_table_insert(table, (void *)observation->subject, list = g_ptr_array_new());
            g_ptr_array_add(list, observation);
        }
    }
    return table;
}
