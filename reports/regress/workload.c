#include "reports/regress/workload.h"

#include <math.h>

static const Counts *find_counts(const GPtrArray *observations)
{
    for (guint i = 0; observations && i < observations->len; i++) {
        const Counts *counts = &((const Observation *)observations->pdata[i])->counts;
        if (counts->planned || counts->executed)
            return counts;
    }
    return NULL;
}

uint64_t observations_executed(const GPtrArray *observations)
{
    const Counts *counts = find_counts(observations);
    return counts ? counts->executed : 0;
}

/* PHASE_PLAN is planning from nothing. A library with planners remembers, so a process pays that only once,
 * and its repeats go unweighed. So do all the plans that saved wisdom spares a search. */
static uint64_t count_calls(const Counts *counts, const Subject *subject, Phase phase, gboolean recalled)
{
    if (!counts || phase == PHASE_EXECUTE)
        return counts ? counts->executed : 0;
    if (recalled && subject->spec.planner > PLANNER_ESTIMATE)
        return 0;
    return subject->spec.planner == PLANNER_NONE ? counts->planned : counts_first_plans(counts);
}

static uint64_t largest_fact(const GPtrArray *sittings, const char *name)
{
    double most = 0;
    for (guint i = 0; i < sittings->len; i++)
        most = fmax(most, facts_number(((const Sitting *)sittings->pdata[i])->run->facts, name));
    return (uint64_t)fmin(most, (double)PROBLEM_MAX_POINTS);
}

static int costliest_first(const void *left, const void *right)
{
    const Weight *a = left, *b = right;
    return (a->base_ms < b->base_ms) - (a->base_ms > b->base_ms);
}

/* The cases of a launch run slow or fast together, so their errors are added as if they always did. */
static void sum_up(Workload *workload)
{
    g_array_sort(workload->weights, costliest_first);
    double low_ms = 0, high_ms = 0, furthest = 0;
    for (guint i = 0; i < workload->weights->len; i++) {
        const Weight *weight = &g_array_index(workload->weights, Weight, i);
        workload->weighed += weight->count;
        workload->base_ms += weight->base_ms;
        workload->new_ms += weight->new_ms;
        low_ms += weight->base_ms * weight->row->change.low;
        high_ms += weight->base_ms * weight->row->change.high;
    }
    workload->low = low_ms / workload->base_ms;
    workload->high = high_ms / workload->base_ms;
    for (guint i = 0; i < workload->weights->len; i++) {
        const Weight *weight = &g_array_index(workload->weights, Weight, i);
        const double along = (weight->new_ms - weight->base_ms) * (workload->new_ms - workload->base_ms);
        workload->leader = along > furthest ? weight : workload->leader;
        furthest = fmax(furthest, along);
    }
}

static void weigh(Workload *workload, const Row *row, uint64_t count)
{
    const double base_ms = row ? (double)count * row->change.base_value : NAN;
    if (!isfinite(base_ms) || !isfinite(change_ratio(&row->change)))
        workload->unweighed += count;
    else if (count)
        g_array_append_vals(workload->weights,
                            &(Weight){row, count, base_ms, base_ms * change_ratio(&row->change)}, 1);
}

static gboolean has_counts(const GPtrArray *sittings)
{
    for (guint i = 0; i < sittings->len; i++)
        if (find_counts(((const Sitting *)sittings->pdata[i])->observations))
            return TRUE;
    return FALSE;
}

Workload *workload_new(const Comparison *comparison, const Pair *pair, Phase phase)
{
    const PhaseSet named = comparison->options.phases;
    if ((named && !(named & PHASE_BIT(phase))) || !(has_counts(pair->base) || has_counts(pair->new)))
        return NULL;
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        if (row->pair == pair && row->change.phase == phase)
            g_hash_table_insert(rows, (void *)row->change.subject, row);
    }

    /* The workload is the base's, unless only the new side was recorded. */
    const GPtrArray *counted = has_counts(pair->base) ? pair->base : pair->new;
    g_autoptr(GHashTable) cases = sittings_by_subject(counted);
    g_autoptr(GHashTable) new = sittings_by_subject(pair->new);
    g_autoptr(GPtrArray) subjects = subjects_sorted(cases);
    g_autoptr(Workload) workload = g_new(Workload, 1);
    *workload = (Workload){g_array_new(FALSE, FALSE, sizeof(Weight)),
                           .unweighed = phase == PHASE_EXECUTE ? largest_fact(counted, FACT_UNREPLAYED) : 0};
    const gboolean recalled = largest_fact(counted, FACT_RECALLED) > 0;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        const Counts *again = find_counts(g_hash_table_lookup(new, subject));
        const Counts *counts = find_counts(g_hash_table_lookup(cases, subject));
        const uint64_t count = count_calls(counts, subject, phase, recalled);
        workload->unweighed += counts && phase == PHASE_PLAN ? counts->planned - count : 0;
        workload->recounted |= again && count_calls(again, subject, phase, recalled) != count;
        weigh(workload, g_hash_table_lookup(rows, subject), count);
    }
    sum_up(workload);
    return workload->weighed || workload->unweighed ? g_steal_pointer(&workload) : NULL;
}

void workload_free(Workload *workload)
{
    g_array_unref(workload->weights);
    g_free(workload);
}
