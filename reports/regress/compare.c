#include "reports/regress/compare.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "reports/regress/findings.h"
#include "reports/regress/machine.h"
#include "reports/regress/outliers.h"

static void row_free(void *data)
{
    Row *row = data;
    g_ptr_array_unref(row->base);
    g_ptr_array_unref(row->new);
    g_free(row);
}

void comparison_free(Comparison *comparison)
{
    g_free(comparison->base_name);
    g_free(comparison->new_name);
    g_ptr_array_unref(comparison->rows);
    g_ptr_array_unref(comparison->findings);
    g_clear_pointer(&comparison->pairs, g_ptr_array_unref);
    dataset_free(comparison->dataset);
    g_free(comparison);
}

static gboolean latest_is_tuned(const GPtrArray *observations)
{
    for (guint i = observations->len; i-- > 0;)
        if (((const Observation *)observations->pdata[i])->status == STATUS_OK)
            return ((const Observation *)observations->pdata[i])->tuned;
    return FALSE;
}

/* How the times that are compared were taken. */
typedef struct {
    gboolean tuned;
    Gating gating;
} Manner;

static Manner manner_of(const GPtrArray *base, const GPtrArray *new)
{
    const Gating before = observations_gating(base), after = observations_gating(new);
    return (Manner){latest_is_tuned(new), before && after ? MIN(before, after) : MAX(before, after)};
}

static GPtrArray *keep_working(const GPtrArray *observations, Manner manner)
{
    GPtrArray *kept = g_ptr_array_sized_new(observations->len);
    for (guint i = 0; i < observations->len; i++) {
        Observation *observation = observations->pdata[i];
        if (observation->status == STATUS_OK && observation->tuned == manner.tuned &&
            (!observation->gating || observation->gating == manner.gating))
            g_ptr_array_add(kept, observation);
    }
    return kept;
}

/* FFTW's measuring planners choose afresh each time, so a plan has changed only if no new one was seen
 * before. */
static gboolean plan_changed(const GPtrArray *base, const GPtrArray *new)
{
    for (guint i = 0; i < base->len; i++) {
        const guint before = ((const Observation *)base->pdata[i])->plan_hash;
        for (guint j = 0; j < new->len; j++) {
            const guint after = ((const Observation *)new->pdata[j])->plan_hash;
            if (!before || !after || before == after)
                return FALSE;
        }
    }
    return TRUE;
}

static PhaseSet phases_of(const GPtrArray *observations)
{
    PhaseSet phases = 0;
    for (guint i = 0; i < observations->len; i++)
        phases |= ((const Observation *)observations->pdata[i])->phases;
    return phases;
}

/* The verified runs of a case that is wrong now and then are compared too, unless it has broken anyway. */
static gboolean has_times(const Finding *finding)
{
    const Status base = finding->base.status, new = finding->new.status;
    return MIN(base, new) >= STATUS_OK && !((base == STATUS_WRONG || new == STATUS_WRONG) &&
                                            finding_kind_by_status(finding) == FINDING_BROKEN);
}

/* Whether a subject is among the cases that the comparison sets out to check. */
static gboolean is_due(const Finding *finding, const GPtrArray *base, const GPtrArray *new,
                       const RuleOptions *options)
{
    if (subject_is_ceiling(finding->subject))
        return FALSE;
    const FindingKind kind = finding_kind_by_status(finding);
    if (kind == FINDING_COUNT && options->phases && finding->base.working && new &&
        !(phases_of(base) | phases_of(new)))
        return FALSE;
    const gboolean flaky = finding->base.launches > finding->base.failed && finding->new.launches;
    return finding->base.working || flaky || kind == FINDING_MISSING;
}

/* The phases by which a subject counts as checked. */
static PhaseSet principal_phases(const Subject *subject, const RuleOptions *options)
{
    PhaseSet phases = options->phases;
    for (Phase phase = 0; !options->phases && phase <= PHASE_READING; phase++)
        phases |= rule_tier(subject, phase) == TIER_STEADY ? PHASE_BIT(phase) : 0;
    return phases;
}

/* Adds the finding that says why a subject which worked on both sides cannot be judged, if there is one. */
static gboolean is_comparable(Comparison *comparison, Finding finding, const GPtrArray *all_base,
                              const GPtrArray *all_new, const GPtrArray *base, const GPtrArray *new)
{
    if (!finding.base.working || !finding.new.working)
        return FALSE;
    if (!base->len || !new->len) {
        const Gating before = observations_gating(all_base), after = observations_gating(all_new);
        finding.unlike = before && after && before != after ? UNLIKE_GATING : UNLIKE_TUNING;
        const gboolean on_new =
            finding.unlike == UNLIKE_GATING ? after == GATING_ON : latest_is_tuned(all_new);
        findings_add(comparison->findings, finding, FINDING_UNLIKE, !on_new, on_new);
        return FALSE;
    }
    if (standing_is_disturbed(&finding.base) || standing_is_disturbed(&finding.new)) {
        findings_add(comparison->findings, finding, FINDING_DISTURBED, NAN, NAN);
        return FALSE;
    }
    const PhaseSet principal = principal_phases(finding.subject, &comparison->options);
    finding.in_base = !(principal & phases_of(base));
    const PhaseSet lost = principal & (finding.in_base ? phases_of(new) : phases_of(base) & ~phases_of(new));
    for (finding.phase = 0; lost && !(lost & PHASE_BIT(finding.phase));)
        finding.phase++;
    if (lost)
        findings_add(comparison->findings, finding, FINDING_MISSING, NAN, NAN);
    return TRUE;
}

static void add_rows(Comparison *comparison, Pair *pair, Finding finding, const GPtrArray *all_base,
                     const GPtrArray *all_new, const GPtrArray *first_stage)
{
    const Manner manner = manner_of(all_base, all_new);
    g_autoptr(GPtrArray) base = keep_working(all_base, manner);
    g_autoptr(GPtrArray) new = keep_working(all_new, manner);
    if (!is_comparable(comparison, finding, all_base, all_new, base, new))
        return;
    g_autoptr(GPtrArray) first = keep_working(first_stage, manner);
    const Standing at_first = standing_of(first);

    const gboolean changed = plan_changed(base, new);
    pair->plans_changed += changed ? 1 : 0;
    const PhaseSet phases = phases_of(base) & phases_of(new);
    const PhaseSet screened = standing_is_disturbed(&at_first) ? 0 : phases_of(first);
    for (Phase phase = 0; phase <= PHASE_READING; phase++) {
        if (!(phases & PHASE_BIT(phase)))
            continue;
        const gboolean staged = (screened & PHASE_BIT(phase)) || first->len == new->len;
        Row *row = g_new(Row, 1);
        *row = (Row){
            .pair = pair,
            .change = {finding.subject, phase, pair->interleaved, pair->other_card},
            .base = g_ptr_array_ref(base),
            .new = g_ptr_array_ref(staged ? first : new),
            .stage = staged ? STAGE_FIRST : STAGE_BOTH,
            .plan_changed = changed,
            .first_ratio = NAN,
        };
        g_ptr_array_add(comparison->rows, row);
    }
}

/* A probe that crashed leaves one reading named "all", which then stands for each of its readings. */
static const GPtrArray *find_crash(GHashTable *by_subject, const GPtrArray *subjects, const Subject *lost)
{
    for (guint i = 0; lost->probe && i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if (g_strcmp0(subject->probe, lost->probe) == 0 && strcmp(subject->name, "all") == 0)
            return g_hash_table_lookup(by_subject, subject);
    }
    return NULL;
}

static GPtrArray *join(const GPtrArray *first, const GPtrArray *second)
{
    GPtrArray *both = g_ptr_array_new();
    for (guint i = 0; i < first->len + second->len; i++)
        g_ptr_array_add(both, i < first->len ? first->pdata[i] : second->pdata[i - first->len]);
    return both;
}

static void examine_pair(Comparison *comparison, Pair *pair)
{
    g_autoptr(GPtrArray) both_stages = join(pair->new, pair->rechecks);
    g_autoptr(GHashTable) base = sittings_by_subject(pair->base);
    g_autoptr(GHashTable) first_stage = sittings_by_subject(pair->new);
    g_autoptr(GHashTable) new = sittings_by_subject(both_stages);
    g_autoptr(GPtrArray) base_subjects = subjects_sorted(base);
    g_autoptr(GPtrArray) new_subjects = subjects_sorted(new);
    g_autoptr(GHashTable) crashes = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < base_subjects->len; i++) {
        const Subject *subject = base_subjects->pdata[i];
        if (!subject_has_words(subject, comparison->options.words))
            continue;
        const GPtrArray *before = g_hash_table_lookup(base, subject);
        const GPtrArray *after = g_hash_table_lookup(new, subject);
        const GPtrArray *first = g_hash_table_lookup(first_stage, subject);
        const GPtrArray *crash = after ? NULL : find_crash(new, new_subjects, subject);
        const Finding finding = finding_of(pair, before, crash ? crash : after);
        pair->cases += is_due(&finding, before, crash ? crash : after, &comparison->options) ? 1 : 0;
        if (!crash || g_hash_table_add(crashes, (void *)crash))
            findings_examine(comparison->findings, finding, before, crash ? crash : after);
        if (after && first && subject->better != BETTER_NEITHER && has_times(&finding))
            add_rows(comparison, pair, finding, before, after, first);
    }
    for (guint i = 0; i < new_subjects->len; i++) {
        const GPtrArray *after = g_hash_table_lookup(new, new_subjects->pdata[i]);
        if (g_hash_table_contains(base, new_subjects->pdata[i]) || g_hash_table_contains(crashes, after) ||
            !subject_has_words(new_subjects->pdata[i], comparison->options.words))
            continue;
        comparison->added++;
        findings_examine(comparison->findings, finding_of(pair, NULL, after), NULL, after);
    }
}

/* A suspect was picked for looking bad, so its first figures overstate the change. It is judged on its later
 * runs alone, and stays unconfirmed if those were disturbed. Any other principal row takes them in addition.
 * The rest do not: what a worker allocates and frees depends on the cases before, and later runs have fewer.
 */
static void take_rechecks(Row *row, const Comparison *comparison, const GPtrArray *again)
{
    g_autoptr(GPtrArray) later = keep_working(again, manner_of(row->base, row->new));
    const Standing standing = standing_of(later);
    const gboolean suspect = row_is_suspect(row, comparison);
    row->disturbed = suspect && standing_is_disturbed(&standing);
    if (row->disturbed || !(suspect || row_is_principal(row, comparison)) ||
        !(phases_of(later) & PHASE_BIT(row->change.phase)))
        return;
    g_autoptr(GPtrArray) first = row->new;
    row->new = suspect ? g_ptr_array_ref(later) : join(first, later);
    row->stage = suspect ? STAGE_LATER : STAGE_BOTH;
    row->first_ratio = suspect ? change_ratio(&row->change) : NAN;
}

/* The baseline is the same in both stages, so the correction still counts every case. */
static gboolean switch_to_rechecks(Comparison *comparison, const Pair *pair)
{
    g_autoptr(GHashTable) rechecks = sittings_by_subject(pair->rechecks);
    for (guint i = 0; pair->rechecks->len && i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        const GPtrArray *again = g_hash_table_lookup(rechecks, row->change.subject);
        if (row->pair == pair && again && row->stage == STAGE_FIRST)
            take_rechecks(row, comparison, again);
    }
    return pair->rechecks->len > 0;
}

/* The findings that follow from the verdicts. */
static void conclude_pair(Comparison *comparison, Pair *pair)
{
    g_autoptr(GHashTable) rechecks = sittings_by_subject(pair->rechecks);
    g_autoptr(GPtrArray) principal = g_ptr_array_new();
    const Subject *last = NULL;
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        const Change *change = &row->change;
        if (row->pair != pair || !row_is_principal(row, comparison))
            continue;
        g_ptr_array_add(principal, row);
        const GPtrArray *new = row->disturbed ? g_hash_table_lookup(rechecks, change->subject) : row->new;
        const gboolean slowed = row->machine && machine_was_slow(change) && !row->disturbed;
        row->disturbed |= slowed;
        if (row->disturbed && change->subject != last) {
            findings_add(comparison->findings, finding_of(pair, row->base, new), FINDING_DISTURBED,
                         slowed ? 1 : NAN, slowed ? change->control : NAN);
            last = change->subject;
        }
    }
    outliers_examine(pair, principal, comparison->findings);
}

static int compare_kinds(const void *a, const void *b)
{
    return (int)(*(const Finding *const *)a)->kind - (int)(*(const Finding *const *)b)->kind;
}

static guint count_findings(const Comparison *comparison, FindingKind kind)
{
    guint count = 0;
    for (guint i = 0; i < comparison->findings->len; i++)
        count += ((const Finding *)comparison->findings->pdata[i])->kind == kind;
    return count;
}

/* "c2c 2^10 single out (steady) of cufft on NVIDIA H100" */
static char *describe_example(const GPtrArray *sittings)
{
    for (guint i = 0; i < sittings->len; i++) {
        const Sitting *sitting = sittings->pdata[i];
        if (!sitting->observations->len)
            continue;
        const Subject *subject = ((const Observation *)sitting->observations->pdata[0])->subject;
        g_autofree char *text =
            g_strdup_printf("%s on %s, such as %s (%s)", sitting->target->backend, sitting->target->device,
                            subject->text, subject->probe ? "a probe" : method_names[subject->spec.method]);
        return text_printable(text);
    }
    return g_strdup("no results");
}

static gboolean require_common(const Comparison *comparison, const GPtrArray *base, const GPtrArray *new,
                               GError **error)
{
    if (count_findings(comparison, FINDING_BROKEN) || count_findings(comparison, FINDING_FIXED) ||
        count_findings(comparison, FINDING_DISTURBED))
        return TRUE;
    for (guint i = 0; i < comparison->findings->len; i++) {
        const Finding *finding = comparison->findings->pdata[i];
        if (finding->kind == FINDING_UNLIKE
                ? finding->unlike == UNLIKE_GATING
                : finding->kind == FINDING_MISSING && comparison->options.strict && finding->new.runs)
            return TRUE;
    }
    for (guint i = 0; i < comparison->rows->len; i++)
        if (change_gates(&((const Row *)comparison->rows->pdata[i])->change, &comparison->options))
            return TRUE;

    if (comparison->options.words && !comparison->rows->len && !comparison->findings->len)
        return error_set(error, ERROR_INPUT, "--case: no case of the base has all of the words '%s'",
                         comparison->options.words);
    if (count_findings(comparison, FINDING_UNLIKE))
        return error_set(
            error, ERROR_INPUT,
            "the sides have nothing in common: only one has tuned plans; run 'fftlab tune' again, "
            "or measure both with --no-wisdom");
    const Coverage coverage = comparison_coverage(comparison, NULL);
    if (coverage.skipped && coverage.skipped == coverage.cases)
        return error_set(error, ERROR_INPUT,
                         "the sides have nothing in common: every case was skipped on one of them, for lack "
                         "of memory; 'fftlab show' gives the details");
    for (guint i = 0; i < comparison->rows->len; i++)
        if (!((const Row *)comparison->rows->pdata[i])->change.subject->probe)
            return error_set(
                error, ERROR_INPUT,
                "the sides have only noisy phases in common, which decide nothing unless they are "
                "named, as in --phase %s",
                rule_phase_name(((const Row *)comparison->rows->pdata[i])->change.phase));
    g_autofree char *before = describe_example(base);
    g_autofree char *after = describe_example(new);
    return error_set(
        error, ERROR_INPUT,
        "the sides have nothing in common%s. A case is compared only where it worked, with the same "
        "device model, back end, problem, settings and timing method.\n  BASE has %s\n  NEW has %s",
        comparison->options.phases ? " in those phases" : "", before, after);
}

Comparison *comparison_of_picks(Archive *archive, const char *base_name, const GPtrArray *base,
                                const char *new_name, const GPtrArray *new, const RuleOptions *options,
                                GError **error)
{
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .base_name = text_printable(base_name),
        .new_name = text_printable(new_name),
        .options = *options,
        .dataset = dataset_new(options->phases ? options->phases : PHASES_ALL),
        .rows = g_ptr_array_new_with_free_func(row_free),
        .findings = g_ptr_array_new_with_free_func(g_free),
    };
    g_autoptr(GPtrArray) before = dataset_load(comparison->dataset, archive, base, error);
    g_autoptr(GPtrArray) after = before ? dataset_load(comparison->dataset, archive, new, error) : NULL;
    comparison->pairs = after ? pairs_make(before, after, error) : NULL;
    if (!comparison->pairs)
        return NULL;

    for (guint i = 0; i < comparison->pairs->len; i++)
        examine_pair(comparison, comparison->pairs->pdata[i]);
    if (!require_common(comparison, before, after, error))
        return NULL;

    comparison_judge(comparison);
    gboolean rechecked = FALSE;
    for (guint i = 0; i < comparison->pairs->len; i++)
        rechecked |= switch_to_rechecks(comparison, comparison->pairs->pdata[i]);
    if (rechecked)
        comparison_judge(comparison);
    for (guint i = 0; i < comparison->pairs->len; i++)
        conclude_pair(comparison, comparison->pairs->pdata[i]);
    g_ptr_array_sort(comparison->findings, compare_kinds);
    return g_steal_pointer(&comparison);
}

Comparison *comparison_new(Archive *archive, const char *base, const char *new, const RuleOptions *options,
                           GError **error)
{
    g_autoptr(GPtrArray) before =
        select_runs(archive, (const char *const[]){base, NULL}, SELECT_INCLUDED, error);
    g_autoptr(GPtrArray) after =
        before ? select_runs(archive, (const char *const[]){new, NULL}, SELECT_INCLUDED, error) : NULL;
    return after ? comparison_of_picks(archive, base, before, new, after, options, error) : NULL;
}
