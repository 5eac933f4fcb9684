/* From observations to verdicts: estimate each row, let like rows inform each other, then correct for their
 * number. */
#include <math.h>

#include "reports/regress/compare.h"
#include "reports/regress/machine.h"

/* A row is a suspect if it would be called at this level, without regard to the others. */
#define SUSPECT_LEVEL 0.05

/* The rows are those of one phase in one pair. */
static void estimate_together(const GPtrArray *rows)
{
    g_autoptr(GPtrArray) estimates = g_ptr_array_sized_new(rows->len);
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_add(estimates, &((Row *)rows->pdata[i])->change.estimate);
    estimates_moderate(estimates);
    machine_allow(rows);
}

static void estimate_pair(const Comparison *comparison, const Pair *pair)
{
    GPtrArray *by_phase[PHASE_READING + 1] = {0};
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        if (row->pair != pair)
            continue;
        change_measure(&row->change, row->base, row->new, &comparison->options);
        GPtrArray **alike = &by_phase[row->change.phase];
        *alike = *alike ? *alike : g_ptr_array_new();
        g_ptr_array_add(*alike, row);
    }
    for (Phase phase = 0; phase <= PHASE_READING; phase++) {
        g_autoptr(GPtrArray) alike = by_phase[phase];
        if (alike)
            estimate_together(alike);
    }
}

static Tier tier_of(const Row *row)
{
    return rule_tier(row->change.subject, row->change.phase);
}

/* A row that was measured again may have been judged after every round, and pays for all of those looks. */
static int looks_at(const Row *row)
{
    return row->stage == STAGE_FIRST ? 1 : MOST_ROUNDS;
}

static double reach_of(const Row *row, const Comparison *comparison, const Estimate *estimate)
{
    const Tier tier = tier_of(row);
    const double level = tier_rules[tier].level / comparison->tests[tier] / looks_at(row);
    if (row->change.evidence == EVIDENCE_SINGLE)
        return NAN;
    return expm1(
        estimate_reach(estimate, level, row->change.margin + row->change.wander, log1p(row->change.least)));
}

double row_reach_with(const Row *row, const Comparison *comparison, int replicates)
{
    Estimate estimate = row->change.estimate;
    estimate.weight = 2.0 / replicates;
    estimate.freedom = fmax(estimate.freedom, 2 * replicates - 2);
    return reach_of(row, comparison, &estimate);
}

/* Whether it would have been called on its own, had the machine been granted nothing. */
static gboolean is_excused(const Row *row, const Comparison *comparison)
{
    if (row->change.excused == 0 || row->change.verdict != VERDICT_INCONCLUSIVE)
        return FALSE;
    Change bare = row->change;
    bare.excused = 0;
    change_test(&bare, &comparison->options);
    bare.verdict = change_verdict(&bare, bare.p_value < SUSPECT_LEVEL);
    return change_is_called(&bare);
}

static void judge_row(Row *row, const Comparison *comparison, double cutoff)
{
    Change *change = &row->change;
    change->verdict = change_verdict(change, change->p_value * looks_at(row) <= cutoff);
    const gboolean contradicted = (row->first_ratio - 1) * change->estimate.difference < 0;
    if (row->disturbed || (change_is_called(change) && contradicted))
        change->verdict = VERDICT_INCONCLUSIVE;
    row->machine = is_excused(row, comparison);

    row->reach = reach_of(row, comparison, &change->estimate);
    const double untested = expm1(estimate_reach_at(
        &change->estimate, GLARING_ERRORS, change->margin + change->wander, log1p(change_glaring(change))));
    if (untested < row->reach)
        row->reach = untested;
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
        g_array_append_vals(p_values, &(double){row->change.p_value * looks_at(row)}, 1);
    }
    comparison->tests[tier] = rows->len;

    const double cutoff = stats_holm_cutoff(p_values, tier_rules[tier].level);
    for (guint i = 0; i < rows->len; i++)
        judge_row(rows->pdata[i], comparison, cutoff);
}

void comparison_judge(Comparison *comparison)
{
    for (guint i = 0; i < comparison->pairs->len; i++)
        estimate_pair(comparison, comparison->pairs->pdata[i]);
    for (Tier tier = 0; tier < TIER_COUNT; tier++)
        judge_tier(comparison, tier);
}

gboolean row_is_principal(const Row *row, const Comparison *comparison)
{
    return comparison->options.phases || tier_of(row) == TIER_STEADY;
}

gboolean row_is_regression(const Row *row, const Comparison *comparison)
{
    return change_is_regression(&row->change, &comparison->options) && !row->accepted;
}

gboolean row_is_suspect(const Row *row, const Comparison *comparison)
{
    Change alone = row->change;
    alone.verdict = change_verdict(&alone, alone.p_value < SUSPECT_LEVEL);
    return change_gates(&alone, &comparison->options) ? change_is_called(&alone)
                                                      : change_is_called(&row->change);
}
