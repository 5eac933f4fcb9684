#include "reports/regress/cohort.h"

#include "base/text.h"
#include "db/model/catalog.h"

const char *const cohort_facts[] = {"sm_count", "memory_bytes", "library_xxh64", NULL};

static gboolean is_slice(const Sitting *sitting)
{
    return sitting->target->device_uuid && g_str_has_prefix(sitting->target->device_uuid, "MIG-");
}

static char *cohort_key(const Sitting *sitting)
{
    const Target *target = sitting->target;
    const char *const names[] = {target->backend, target->device, target->driver, target->library_version,
                                 is_slice(sitting) ? "slice" : NULL};
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_append_printf(key, "%s\n", names[i] ? names[i] : "");
    for (const char *const *name = cohort_facts; *name; name++) {
        const Fact *fact = facts_find(target->facts, *name);
        /* Like cards hold back a few MiB more or less. */
        g_autofree char *value =
            g_str_equal(*name, "memory_bytes")
                ? g_strdup_printf("%.0f", facts_number(target->facts, *name) / (double)(1 << 30))
                : catalog_format(fact);
        g_string_append_printf(key, "%s\n", fact && value ? value : "");
    }
    return g_string_free(key, FALSE);
}

static void cohort_free(void *data)
{
    Cohort *cohort = data;
    g_ptr_array_unref(cohort->sittings);
    g_ptr_array_unref(cohort->cards);
    g_free(cohort);
}

static int compare_cards(const void *a, const void *b)
{
    const GPtrArray *first = *(const GPtrArray *const *)a, *second = *(const GPtrArray *const *)b;
    const Sitting *x = first->pdata[first->len - 1], *y = second->pdata[second->len - 1];
    const int order =
        text_compare_versions(x->run->host ? x->run->host : "", y->run->host ? y->run->host : "");
    return order ? order : text_compare_versions(sitting_card(x), sitting_card(y));
}

static void find_cards(Cohort *cohort)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cohort->sittings->len; i++) {
        Sitting *sitting = cohort->sittings->pdata[i];
        GPtrArray *card = g_hash_table_lookup(by_key, sitting->card_key);
        if (!card) {
            g_hash_table_insert(by_key, sitting->card_key, card = g_ptr_array_new());
            g_ptr_array_add(cohort->cards, card);
        }
        g_ptr_array_add(card, sitting);
    }
    g_ptr_array_sort(cohort->cards, compare_cards);
}

GPtrArray *cohorts_make(const GPtrArray *sittings)
{
    GPtrArray *cohorts = g_ptr_array_new_with_free_func(cohort_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sittings->len; i++) {
        g_autofree char *key = cohort_key(sittings->pdata[i]);
        Cohort *cohort = g_hash_table_lookup(by_key, key);
        if (!cohort) {
            cohort = g_new(Cohort, 1);
            *cohort = (Cohort){g_ptr_array_new(),
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
            g_hash_table_insert(by_key, g_steal_pointer(&key), cohort);
            g_ptr_array_add(cohorts, cohort);
        }
        g_ptr_array_add(cohort->sittings, sittings->pdata[i]);
    }
    for (guint i = 0; i < cohorts->len; i++)
        find_cards(cohorts->pdata[i]);
    return cohorts;
}

const Sitting *cohort_sitting(const Cohort *cohort)
{
    return cohort->sittings->pdata[0];
}

gboolean cohort_is_of_cpus(const Cohort *cohort)
{
    const Sitting *sitting = cohort_sitting(cohort);
    return facts_find(sitting->target->facts, "device_type") && sitting_is_on_host(sitting);
}

gboolean cohort_is_of_slices(const Cohort *cohort)
{
    return is_slice(cohort_sitting(cohort));
}

GPtrArray *observations_like_latest(const GPtrArray *observations)
{
    const Observation *latest = NULL;
    for (guint i = 0; i < observations->len; i++)
        if (((const Observation *)observations->pdata[i])->phases)
            latest = observations->pdata[i];
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; latest && i < observations->len; i++) {
        Observation *observation = observations->pdata[i];
        if (observation->status == STATUS_OK && observation->tuned == latest->tuned &&
            (observation->gating == GATING_OFF) == (latest->gating == GATING_OFF))
            g_ptr_array_add(kept, observation);
    }
    return kept;
}
