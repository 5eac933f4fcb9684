#include "reports/regress/pairing.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "db/model/identity.h"

static const Sitting *first(const GPtrArray *sittings)
{
    return sittings->pdata[0];
}

static gboolean same_model(const Sitting *a, const Sitting *b)
{
    return strcmp(a->target->backend, b->target->backend) == 0 &&
           g_strcmp0(a->target->device, b->target->device) == 0;
}

static gboolean same_place(const Sitting *a, const Sitting *b)
{
    return same_model(a, b) && strcmp(a->card_key, b->card_key) == 0;
}

static GPtrArray *find_place(const GPtrArray *places, const Sitting *sitting)
{
    for (guint i = 0; i < places->len; i++)
        if (same_place(first(places->pdata[i]), sitting))
            return places->pdata[i];
    return NULL;
}

GPtrArray *sittings_by_place(const GPtrArray *sittings)
{
    GPtrArray *places = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < sittings->len; i++) {
        GPtrArray *place = find_place(places, sittings->pdata[i]);
        if (!place)
            g_ptr_array_add(places, place = g_ptr_array_new());
        g_ptr_array_add(place, sittings->pdata[i]);
    }
    return places;
}

gboolean place_has_twin(const GPtrArray *place, const GPtrArray *places)
{
    for (guint i = 0; i < places->len; i++)
        if (places->pdata[i] != place && same_model(first(place), first(places->pdata[i])))
            return TRUE;
    return FALSE;
}

static gboolean all_took_turns(const GPtrArray *sittings, const GPtrArray *others)
{
    for (guint i = 0; i < sittings->len; i++) {
        const char *group = ((const Sitting *)sittings->pdata[i])->run->interleave;
        gboolean found = FALSE;
        for (guint j = 0; group && !found && j < others->len; j++)
            found = g_strcmp0(group, ((const Sitting *)others->pdata[j])->run->interleave) == 0;
        if (!found)
            return FALSE;
    }
    return TRUE;
}

gboolean sittings_interleaved(const GPtrArray *base, const GPtrArray *new)
{
    return all_took_turns(base, new) && all_took_turns(new, base);
}

gboolean sittings_refuse_overlap(const GPtrArray *base, const GPtrArray *new, GError **error)
{
    for (guint i = 0; i < base->len; i++) {
        const Sitting *sitting = base->pdata[i];
        for (guint j = 0; j < new->len; j++)
            if (sitting->target_id == ((const Sitting *)new->pdata[j])->target_id)
                return error_set(error, ERROR_INPUT,
                                 "BASE and NEW both hold the %s results of run %.8s; narrow one of them, for "
                                 "example with backend=, driver=, since= or until=",
                                 sitting->target->backend, sitting->run->uuid);
    }
    return TRUE;
}

static gboolean refuse_mixture(const GPtrArray *sittings, const char *side, GError **error)
{
    static const struct {
        const char *name, *plural, *remedy;
    } checks[] = {
        {"driver", "drivers", "add driver=VERSION to it"},
        {"library_version", "libraries", "add library=VERSION to it"},
        {"library_xxh64", "library files", "narrow it with label=, since= or until="},
    };
    g_autofree char *device = text_printable(first(sittings)->target->device);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        guint count = 0;
        g_autofree char *values = sittings_values(sittings, checks[i].name, &count);
        if (count > 1)
            return error_set(error, ERROR_INPUT, "%s mixes %u %s for %s on %s (%s); %s", side, count,
                             checks[i].plural, first(sittings)->target->backend, device, values,
                             checks[i].remedy);
    }
    return TRUE;
}

/* Whether the sides are known not to be all from one card in one host. */
static gboolean ran_elsewhere(const GPtrArray *base, const GPtrArray *new)
{
    gboolean elsewhere = keys_conflict(first(base)->card_key, first(new)->card_key);
    g_autofree char *host = run_host_key(first(base)->run);
    for (guint i = 0; i < base->len + new->len; i++) {
        const Sitting *sitting = i < base->len ? base->pdata[i] : new->pdata[i - base->len];
        g_autofree char *other = run_host_key(sitting->run);
        elsewhere |= keys_conflict(host, other);
    }
    return elsewhere;
}

static void pair_free(void *data)
{
    Pair *pair = data;
    g_ptr_array_unref(pair->base);
    g_ptr_array_unref(pair->new);
    g_ptr_array_unref(pair->rechecks);
    g_ptr_array_unref(pair->differences);
    g_array_unref(pair->odd_runs);
    g_free(pair);
}

static GPtrArray *share(GPtrArray *sittings)
{
    return sittings ? g_ptr_array_ref(sittings) : g_ptr_array_new();
}

static void add_pair(GPtrArray *pairs, GPtrArray *base, GPtrArray *new, GPtrArray *rechecks,
                     const GPtrArray *places)
{
    Pair *pair = g_new(Pair, 1);
    *pair = (Pair){
        .twin = place_has_twin(new ? new : base, places),
        .base = share(base),
        .new = share(new),
        .rechecks = share(rechecks),
        .odd_runs = g_array_new(FALSE, FALSE, sizeof(OddRun)),
        .other_card = base &&new &&ran_elsewhere(base, new),
        .interleaved = base &&new &&sittings_interleaved(base, new),
        .differences = base &&new ? differences_find(base, new) : g_ptr_array_new(),
    };
    g_ptr_array_add(pairs, pair);
}

/* The same card if the base has it. Otherwise one of the same model: the last that is not `taken`, if any. */
static GPtrArray *find_partner(const GPtrArray *base_places, const Sitting *sitting, GHashTable *taken)
{
    GPtrArray *partner = find_place(base_places, sitting);
    if (partner)
        return partner;
    for (guint i = 0; i < base_places->len; i++) {
        GPtrArray *place = base_places->pdata[i];
        if (same_model(first(place), sitting) && (!partner || !g_hash_table_contains(taken, place)))
            partner = place;
    }
    return partner;
}

static gboolean belongs_to_baseline(const Sitting *sitting, const GPtrArray *sittings)
{
    const char *series = facts_text(sitting->run->facts, FACT_SERIES);
    for (guint i = 0; i < sittings->len; i++) {
        const Sitting *other = sittings->pdata[i];
        if (sitting_has_role(other, ROLE_BASELINE) &&
            g_strcmp0(series, facts_text(other->run->facts, FACT_SERIES)) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Groups a side by place, without the later runs of checks. Their cases were chosen by their times, so they
 * count only beside their own check. */
static GPtrArray *split_side(const GPtrArray *sittings, GPtrArray *rechecks)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    guint series = 0;
    g_free(sittings_values(sittings, FACT_SERIES, &series));
    gboolean one_check = series == 1;
    for (guint i = 0; i < sittings->len; i++) {
        const gboolean is_recheck = sitting_has_role(sittings->pdata[i], ROLE_RECHECK) &&
                                    !belongs_to_baseline(sittings->pdata[i], sittings);
        one_check &= is_recheck || sitting_has_role(sittings->pdata[i], ROLE_CHECK);
        g_ptr_array_add(is_recheck ? rechecks : plain, sittings->pdata[i]);
    }
    if (!one_check || !plain->len)
        g_ptr_array_set_size(rechecks, 0);
    return sittings_by_place(plain->len ? plain : sittings);
}

GPtrArray *pairs_make(const GPtrArray *base, const GPtrArray *new, GError **error)
{
    if (!sittings_refuse_overlap(base, new, error))
        return NULL;
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    g_autoptr(GPtrArray) rechecks = g_ptr_array_new();
    g_autoptr(GPtrArray) base_places = split_side(base, unused);
    g_autoptr(GPtrArray) new_places = split_side(new, rechecks);
    g_autoptr(GPtrArray) recheck_places = sittings_by_place(rechecks);

    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < new_places->len; i++)
        g_hash_table_add(taken, find_place(base_places, first(new_places->pdata[i])));

    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(pair_free);
    for (guint i = 0; i < new_places->len; i++) {
        GPtrArray *place = new_places->pdata[i];
        GPtrArray *partner = find_partner(base_places, first(place), taken);
        g_hash_table_add(taken, partner);
        add_pair(pairs, partner, place, find_place(recheck_places, first(place)), new_places);
        if (partner && !(refuse_mixture(partner, "BASE", error) && refuse_mixture(place, "NEW", error)))
            return NULL;
    }
    for (guint i = 0; i < base_places->len; i++)
        if (!g_hash_table_contains(taken, base_places->pdata[i]))
            add_pair(pairs, base_places->pdata[i], NULL, NULL, base_places);
    return g_steal_pointer(&pairs);
}

gboolean pairs_check_side(Archive *archive, const GPtrArray *picks, GError **error)
{
    g_autoptr(Dataset) dataset = dataset_new(0);
    g_autoptr(GPtrArray) sittings = dataset_load(dataset, archive, picks, error);
    g_autoptr(GPtrArray) places = sittings ? sittings_by_place(sittings) : NULL;
    for (guint i = 0; places && i < places->len; i++)
        if (!refuse_mixture(places->pdata[i], "the baseline", error))
            return FALSE;
    return places != NULL;
}

const Sitting *pair_sitting(const Pair *pair)
{
    return first(pair->new->len ? pair->new : pair->base);
}
