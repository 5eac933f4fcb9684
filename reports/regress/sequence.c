#include "reports/regress/sequence.h"

#include <math.h>

#include "reports/regress/findings.h"

/* A machine that is still busy after these is taken to stay so. */
enum { MOST_ROUNDS_WHILE_DISTURBED = 2 };

/* About the standard errors that the verdict `same` and a call need, for looking ahead. */
#define SAME_ERRORS 2.1
#define CALL_ERRORS 3.5

/* A baseline's error is part of every later comparison. With this one, a check can decide a threshold of 1%.
 */
#define BASELINE_ERROR 0.0012

/* Where launches differ by more than this, a few more runs gain next to nothing. */
#define HOPELESS_DEVIATION 0.03

typedef enum { PROSPECT_NONE, PROSPECT_SAME, PROSPECT_CALL } Prospect;

/* What an inconclusive change could still become with more runs. New runs that scatter far more than the
 * base's may be bad ones, which more runs would outvote. */
static Prospect prospect_of(const Change *change, int more_runs)
{
    const Estimate *now = &change->estimate;
    const double shrink =
        change->base_count > 1 ? fmin(1, 4 * moments_variance(&change->base.replicates) / now->spread) : 1;
    Estimate last = *now;
    last.weight = 1.0 / change->base_count + 1.0 / (change->new_count + more_runs);
    const double error = estimate_error(&last) * sqrt(shrink);
    const double leeway = sqrt(fmax(pow(estimate_error(now), 2) - error * error, 0));
    const double size = fabs(now->difference), least = log1p(change->least);
    const double margin = change->margin + change->excused;
    if (change->gap > least ||
        (size > least && size + leeway > margin + CALL_ERRORS * error && size > margin + estimate_error(now)))
        return PROSPECT_CALL;
    return fmax(size - leeway, 0) + SAME_ERRORS * error < least ? PROSPECT_SAME : PROSPECT_NONE;
}

static gboolean is_erratic(const Comparison *comparison, const Row *row)
{
    for (guint i = 0; i < comparison->findings->len; i++) {
        const Finding *finding = comparison->findings->pdata[i];
        if (finding->kind == FINDING_ERRATIC && finding->pair == row->pair &&
            finding->subject == row->change.subject)
            return TRUE;
    }
    return FALSE;
}

static gboolean may_fail_the_gate(const Row *row, const Comparison *comparison)
{
    Change called = row->change;
    called.verdict = called.estimate.difference > 0 ? VERDICT_WORSE : VERDICT_BETTER;
    return change_is_regression(&called, &comparison->options) && row_is_suspect(row, comparison);
}

static gboolean row_is_open(const Row *row, const Comparison *comparison, const Progression *progression)
{
    const Change *change = &row->change;
    if (change->subject->probe || (row->disturbed && progression->rounds >= MOST_ROUNDS_WHILE_DISTURBED))
        return FALSE;
    if (row->disturbed || (row->stage == STAGE_FIRST && (row_is_suspect(row, comparison) || row->unsteady)))
        return TRUE;
    if (!change->by_run)
        return progression->runs >= ENOUGH_RUNS && change->new.levels.count < 2;
    if (change->new_count < 2 && (change_is_called(change) || row_is_principal(row, comparison)))
        return TRUE;
    if (change_is_called(change))
        return FALSE;
    if (row->unsteady)
        return !is_erratic(comparison, row);
    if (!row_is_principal(row, comparison))
        return may_fail_the_gate(row, comparison);
    if (change->verdict == VERDICT_SAME)
        return FALSE;
    const Prospect prospect = prospect_of(change, (MOST_ROUNDS - progression->rounds) * progression->runs);
    return prospect == PROSPECT_CALL || (prospect == PROSPECT_SAME && progression->in_time);
}

GPtrArray *sequence_open_in_check(const Comparison *comparison, const Progression *progression)
{
    GPtrArray *open = g_ptr_array_new();
    const Row *last = NULL;
    for (guint i = 0; progression->rounds < MOST_ROUNDS && i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        const gboolean listed =
            last && last->pair == row->pair && last->change.subject == row->change.subject;
        if (!listed && row_is_open(row, comparison, progression)) {
            g_ptr_array_add(open, row->new->pdata[0]);
            last = row;
        }
    }
    for (guint i = 0; progression->rounds < MOST_ROUNDS_WHILE_DISTURBED && i < comparison->findings->len;
         i++) {
        const Finding *finding = comparison->findings->pdata[i];
        if (finding->kind == FINDING_DISTURBED && standing_is_disturbed(&finding->new) &&
            !standing_is_disturbed(&finding->base))
            g_ptr_array_add(open, (void *)finding->new.first);
    }
    return open;
}

static gboolean is_imprecise(const GPtrArray *observations, const Subject *subject)
{
    Change change = {subject, .phase = method_main_phase(subject->spec.method)};
    const RuleOptions options = {.threshold = DEFAULT_THRESHOLD_PERCENT / 100};
    if (!change_measure(&change, observations, observations, &options) || !change.by_run)
        return FALSE;
    const Side *side = &change.base;
    return side->replicates.count < BASELINE_RUNS ||
           (sqrt(moments_variance(&side->replicates) / side->replicates.count) > BASELINE_ERROR &&
            sqrt(moments_variance(&side->launches)) < HOPELESS_DEVIATION);
}

/* Without a progression, those that are too disturbed. */
static GPtrArray *list_wanting(const GPtrArray *sittings, const Progression *progression)
{
    GPtrArray *wanting = g_ptr_array_new();
    g_autoptr(GPtrArray) places = sittings_by_place(sittings);
    for (guint i = 0; i < places->len; i++) {
        g_autoptr(GHashTable) by_subject = sittings_by_subject(places->pdata[i]);
        g_autoptr(GPtrArray) subjects = subjects_sorted(by_subject);
        for (guint j = 0; j < subjects->len; j++) {
            const Subject *subject = subjects->pdata[j];
            const GPtrArray *observations = g_hash_table_lookup(by_subject, subject);
            const Standing standing = standing_of(observations);
            if (subject->probe || standing.status != STATUS_OK)
                continue;
            if (standing_is_disturbed(&standing)
                    ? !progression || progression->rounds < MOST_ROUNDS_WHILE_DISTURBED
                    : progression && progression->in_time && is_imprecise(observations, subject))
                g_ptr_array_add(wanting, observations->pdata[0]);
        }
    }
    return wanting;
}

GPtrArray *sequence_open_in_baseline(const GPtrArray *sittings, const Progression *progression)
{
    return progression->rounds < MOST_ROUNDS ? list_wanting(sittings, progression) : g_ptr_array_new();
}

guint sequence_count_disturbed(const GPtrArray *sittings)
{
    g_autoptr(GPtrArray) disturbed = list_wanting(sittings, NULL);
    return disturbed->len;
}

gboolean coverage_is_short(const Coverage *coverage)
{
    const guint unchecked = coverage->cases - coverage->checked;
    return unchecked && 10 * unchecked >= coverage->cases;
}
