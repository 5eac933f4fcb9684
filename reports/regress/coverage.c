/* What a comparison amounts to: whether it fails the gate, how much it checked, and what else moved. */
#include <math.h>

#include "reports/regress/findings.h"

gboolean finding_is_regression(const Finding *finding)
{
    return (finding->kind == FINDING_BROKEN || finding->kind == FINDING_ERRATIC) && !finding->accepted;
}

static gboolean has_failing_finding(const Comparison *comparison)
{
    for (guint i = 0; i < comparison->findings->len; i++)
        if (finding_is_regression(comparison->findings->pdata[i]))
            return TRUE;
    return FALSE;
}

gboolean comparison_has_regression(const Comparison *comparison)
{
    for (guint i = 0; i < comparison->rows->len; i++)
        if (row_is_regression(comparison->rows->pdata[i], comparison))
            return TRUE;
    return has_failing_finding(comparison);
}

gboolean comparison_has_alarm(const Comparison *comparison)
{
    for (guint i = 0; i < comparison->rows->len; i++)
        if (change_is_called(&((const Row *)comparison->rows->pdata[i])->change))
            return TRUE;
    return has_failing_finding(comparison);
}

Coverage comparison_coverage(const Comparison *comparison, const Pair *pair)
{
    Coverage coverage = {0};
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const Pair *each = comparison->pairs->pdata[i];
        coverage.cases += !pair || each == pair ? each->cases : 0;
    }
    for (guint i = 0; i < comparison->findings->len; i++) {
        const Finding *finding = comparison->findings->pdata[i];
        if ((pair && finding->pair != pair) || subject_is_ceiling(finding->subject))
            continue;
        const gboolean skipped = standing_is_skipped(&finding->base) || standing_is_skipped(&finding->new);
        coverage.skipped += finding->kind == FINDING_MISSING && skipped;
        coverage.missing += finding->kind == FINDING_MISSING && !skipped;
        coverage.disturbed += finding->kind == FINDING_DISTURBED;
        coverage.unlike += finding->kind == FINDING_UNLIKE;
    }
    const guint unchecked = coverage.skipped + coverage.missing + coverage.disturbed + coverage.unlike;
    coverage.checked = coverage.cases - MIN(unchecked, coverage.cases);
    return coverage;
}

static int compare_effects(const void *a, const void *b)
{
    const SideEffect *first = a, *second = b;
    const double x = fabs(log(first->ratio)), y = fabs(log(second->ratio));
    return first->verdict != second->verdict ? (int)first->verdict - (int)second->verdict : (x < y) - (x > y);
}

GArray *comparison_side_effects(const Comparison *comparison)
{
    Moments called[VERDICT_BETTER + 1][PHASE_READING + 1] = {0};
    guint compared[PHASE_READING + 1] = {0};
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Change *change = &((const Row *)comparison->rows->pdata[i])->change;
        if (change_gates(change, &comparison->options))
            continue;
        compared[change->phase]++;
        if (change_is_called(change))
            moments_add(&called[change->verdict][change->phase], change->estimate.difference);
    }

    GArray *effects = g_array_new(FALSE, FALSE, sizeof(SideEffect));
    for (Verdict verdict = VERDICT_WORSE; verdict <= VERDICT_BETTER; verdict++) {
        for (Phase phase = 0; phase <= PHASE_READING; phase++) {
            const Moments *logs = &called[verdict][phase];
            const SideEffect effect = {phase, verdict, (guint)logs->count, compared[phase], exp(logs->mean)};
            if (effect.rows)
                g_array_append_val(effects, effect);
        }
    }
    g_array_sort(effects, compare_effects);
    return effects;
}
