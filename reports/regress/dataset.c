#include "reports/regress/dataset.h"

#include <math.h>
#include <string.h>

#include "db/exchange/readers.h"
#include "db/load.h"
#include "db/model/identity.h"
#include "reports/regress/observe.h"

struct Dataset {
    PhaseSet phases;
    GHashTable *subjects;
    GPtrArray *runs;
    GPtrArray *sittings;
    gboolean keep_throttled;
};

static void observation_free(void *data)
{
    Observation *observation = data;
    g_free(observation->message);
    g_free(observation->disturbance);
    g_clear_pointer(&observation->kernels, facts_free);
    g_free(observation->figures);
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
                         g_ptr_array_new_with_free_func(sitting_free), FALSE};
    return dataset;
}

void dataset_keep_throttled(Dataset *dataset)
{
    dataset->keep_throttled = TRUE;
}

void dataset_free(Dataset *dataset)
{
    g_ptr_array_unref(dataset->sittings);
    g_ptr_array_unref(dataset->runs);
    g_hash_table_unref(dataset->subjects);
    g_free(dataset);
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

/* The control workload beside a CPU's cases also speaks for the host of the GPUs in the same run. */
static void share_controls(Sitting *const *sittings, guint count)
{
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; !sittings[i]->controls.count && j < count; j++) {
            sittings[i]->controls = sittings[j]->controls;
            sittings[i]->best_control = sittings[j]->best_control;
        }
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
            *sitting = (Sitting){run,
                                 target,
                                 id,
                                 target_card_key(run, target),
                                 g_ptr_array_new_with_free_func(observation_free),
                                 .best_control = NAN};
            g_ptr_array_add(dataset->sittings, sitting);
            g_ptr_array_add(sittings, sitting);
            sitting_observe(sitting, archive, dataset->subjects, dataset->phases, dataset->keep_throttled);
        }
        if (pick->target_ids->len)
            share_controls((Sitting **)sittings->pdata + sittings->len - pick->target_ids->len,
                           pick->target_ids->len);
        if (!sql_end(archive, job, error))
            return NULL;
    }
    drop_copies(sittings);
    return g_steal_pointer(&sittings);
}

const Figure *observation_figure(const Observation *observation, Phase phase)
{
    const PhaseSet earlier = observation->phases & (PHASE_BIT(phase) - 1);
    return observation->phases & PHASE_BIT(phase) ? &observation->figures[__builtin_popcountll(earlier)]
                                                  : NULL;
}

double observation_level(const Observation *observation, Phase phase)
{
    const Figure *figure = observation_figure(observation, phase);
    return figure ? figure->level : NAN;
}

Gating observations_gating(const GPtrArray *observations)
{
    Gating gating = GATING_UNKNOWN;
    for (guint i = 0; i < observations->len; i++)
        gating = MAX(gating, ((const Observation *)observations->pdata[i])->gating);
    return gating;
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

gboolean sitting_is_on_host(const Sitting *sitting)
{
    const char *type = facts_text(sitting->target->facts, "device_type");
    return type ? strcmp(type, "cpu") == 0 : !sitting->target->device_uuid;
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
