/* From observations to verdicts: estimate each row, let like rows inform each other, then correct for their
 * number. */
#include <math.h>

#include "reports/regress/compare.h"

/* The runs of one side are close in time, so they share some of the machine's state, and their mean is less
 * certain than their number suggests. This much of the variance that moves all cases together is therefore
 * never averaged away. On a busy virtual machine less lets false alarms through, and more only costs power.
 */
#define DRIFT_SHARE 0.5

/* How far the cases of one sitting are from the mean of their side. */
static void add_distances(GHashTable *by_sitting, const GPtrArray *observations, Phase phase, double mean,
                          int count)
{
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const double level = observation_level(observation, phase);
        if (isnan(level))
            continue;
        Moments *distances = g_hash_table_lookup(by_sitting, observation->sitting);
        if (!distances)
            g_hash_table_insert(by_sitting, (void *)observation->sitting, distances = g_new0(Moments, 1));
        moments_add(distances, (level - mean) * sqrt(count / (count - 1.0)));
    }
}

static double shared_variance(const GPtrArray *rows)
{
    g_autoptr(GHashTable) by_sitting = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        const Change *change = &row->change;
        if (change->evidence != EVIDENCE_RUNS)
            continue;
        add_distances(by_sitting, row->base, change->phase, log(change->base_value), change->base_count);
        add_distances(by_sitting, row->new, change->phase, log(change->new_value), change->new_count);
    }

    /* In the order of the pair, so that the sum rounds the same way every time. */
    const Pair *pair = ((const Row *)rows->pdata[0])->pair;
    const GPtrArray *const sides[] = {pair->base, pair->new, pair->rechecks};
    double sum = 0, weight = 0;
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        for (guint i = 0; i < sides[side]->len; i++) {
            const Moments *distances = g_hash_table_lookup(by_sitting, sides[side]->pdata[i]);
            sum += distances ? distances->count * distances->mean * distances->mean : 0;
            weight += distances ? distances->count : 0;
        }
    }
    return weight ? sum / weight : 0;
}

/* The rows are those of one phase in one pair. */
static void estimate_together(const GPtrArray *rows)
{
    g_autoptr(GPtrArray) estimates = g_ptr_array_sized_new(rows->len);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        change_measure(&row->change, row->base, row->new);
        g_ptr_array_add(estimates, &row->change.estimate);
    }
    estimates_moderate(estimates);

    const double shared = shared_variance(rows);
    for (guint i = 0; i < rows->len; i++) {
        Change *change = &((Row *)rows->pdata[i])->change;
        if (change->evidence == EVIDENCE_RUNS)
            change->estimate.drift = DRIFT_SHARE * fmin(shared, change->estimate.spread);
    }
}

static void estimate_rows(const GPtrArray *rows)
{
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (guint start = 0, end = 0; start < rows->len; start = end) {
        const Pair *pair = ((const Row *)rows->pdata[start])->pair;
        while (end < rows->len && ((const Row *)rows->pdata[end])->pair == pair)
            end++;
        for (Phase phase = 0; phase <= PHASE_READING; phase++) {
            g_ptr_array_set_size(alike, 0);
            for (guint i = start; i < end; i++)
                if (((const Row *)rows->pdata[i])->change.phase == phase)
                    g_ptr_array_add(alike, rows->pdata[i]);
            if (alike->len)
                estimate_together(alike);
        }
    }
}

static Tier tier_of(const Row *row)
{
    return rule_tier(row->change.subject, row->change.phase);
}

static double reach_of(const Row *row, const Comparison *comparison, const Estimate *estimate)
{
    const Tier tier = tier_of(row);
    const double level = tier_rules[tier].level / comparison->tests[tier];
    if (row->change.evidence == EVIDENCE_SINGLE)
        return NAN;
    return expm1(estimate_reach(estimate, level, row->change.margin, log1p(row->change.least)));
}

double row_reach_with(const Row *row, const Comparison *comparison, int replicates)
{
    Estimate estimate = row->change.estimate;
    estimate.weight = 2.0 / replicates;
    estimate.freedom = fmax(estimate.freedom, 2 * replicates - 2);
    return reach_of(row, comparison, &estimate);
}

static void judge_tier(Comparison *comparison, Tier tier)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GArray) p_values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        if (tier_of(row) != tier)
            continue;
        change_test(&row->change, &comparison->options);
        g_ptr_array_add(rows, row);
        g_array_append_val(p_values, row->change.p_value);
    }
    comparison->tests[tier] = rows->len;

    const double cutoff = stats_holm_cutoff(p_values, tier_rules[tier].level);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        Change *change = &row->change;
        change->verdict = change_verdict(change, change->p_value <= cutoff);
        const gboolean contradicted = (row->first_ratio - 1) * change->estimate.difference < 0;
        if (change_is_called(change) && contradicted)
            change->verdict = VERDICT_INCONCLUSIVE;
        row->reach = reach_of(row, comparison, &change->estimate);
        const double untested = expm1(estimate_reach_at(&change->estimate, GLARING_ERRORS, change->margin,
                                                        log1p(change_glaring(change))));
        if (untested < row->reach)
            row->reach = untested;
    }
}

void comparison_judge(Comparison *comparison)
{
    estimate_rows(comparison->rows);
    for (Tier tier = 0; tier < TIER_COUNT; tier++)
        judge_tier(comparison, tier);
}

gboolean row_is_principal(const Row *row, const Comparison *comparison)
{
    return comparison->options.phases || tier_of(row) == TIER_STEADY;
}

gboolean row_is_regression(const Row *row, const Comparison *comparison)
{
    return change_is_regression(&row->change, &comparison->options);
}

gboolean row_is_suspect(const Row *row, const Comparison *comparison)
{
    Change alone = row->change;
    alone.verdict = change_verdict(&alone, alone.p_value < 0.05);
    return change_gates(&alone, &comparison->options) ? change_is_called(&alone)
                                                      : change_is_called(&row->change);
}
