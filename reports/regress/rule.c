#include "reports/regress/rule.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

/* The levels add up to 4%. H100s of one model differ by up to 4% in steady time, while planning and copies
 * run on the host, and hosts differ far more. */
const TierRule tier_rules[TIER_COUNT] = {
    [TIER_STEADY] = {.level = 0.03, .allowance = 0.04, .wander = 0.25},
    [TIER_SETUP] = {.level = 0.005, .least = 0.10, .least_ms = 0.01, .allowance = 0.25, .wander = 1.0},
    [TIER_NOISY] = {.level = 0.005, .least = 0.25, .least_ms = 0.01, .allowance = 0.75, .wander = 0.75},
};

/* Between two sound releases of cuFFT, destroying a plan moves by up to this much either way. A smaller loss
 * in what happens once for a plan is reported, but blocks no upgrade. */
#define TRIFLING_MS 0.25

/* From one launch, the phases that run on the host are called only when they take twice as long, or half. */
#define SINGLE_LAUNCH_LEAST_ON_HOST 1.0

/* Two launches leave so few degrees of freedom that the test would miss a doubling, which one launch shows.
 * From this change of a steady time on, it is not asked. */
#define TWO_LAUNCHES_LEAST 0.5

/* The ratios between the nearest runs of two sides from which they lie apart, by the number of orders in
 * which their runs could have fallen: 20 for three a side, and 252 for five. */
#define FEW_ORDERS 19.5
#define FEW_RUNS_APART 1.5
#define MANY_ORDERS 200.0
#define MANY_RUNS_APART 1.15

/* A side scatters widely if the other has less than this share of the variance of both. */
#define APART_SHRINK 0.1

const char *const evidence_names[] = {"one-launch", "unconfirmed", "runs", "interleaved", NULL};
const char *const time_verdict_names[] = {"slower", "faster", "inconclusive", "same"};

static gboolean parse_threshold(const char *text, double *threshold, GError **error)
{
    char *end = NULL;
    const double percent = g_ascii_strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent > 0 && percent <= 1000))
        return error_set(error, ERROR_INPUT,
                         "--threshold: '%s' is not a percentage above 0 and up to 1000; write 2 or 0.5",
                         text);
    *threshold = percent / 100;
    return TRUE;
}

static gboolean parse_phases(const char *text, PhaseSet *phases, GError **error)
{
    const char *names[PHASE_READING + 2] = {[PHASE_READING] = "reading"};
    memcpy(names, phase_names, PHASE_COUNT * sizeof *names);
    g_auto(GStrv) words = g_strsplit(*text ? text : " ", ",", -1);
    for (char **word = words; *word; word++) {
        const int phase = text_choose(g_strstrip(*word), names, "a phase", error);
        if (phase < 0) {
            g_prefix_error(error, "--phase: ");
            return FALSE;
        }
        *phases |= PHASE_BIT(phase);
    }
    return TRUE;
}

gboolean rule_options_parse(const char *threshold, const char *phases, RuleOptions *options, GError **error)
{
    *options = (RuleOptions){.threshold = DEFAULT_THRESHOLD_PERCENT / 100};
    return (!threshold || parse_threshold(threshold, &options->threshold, error)) &&
           (!phases || parse_phases(phases, &options->phases, error));
}

Tier rule_tier(const Subject *subject, Phase phase)
{
    if (subject->probe || phase == PHASE_READING)
        return subject_is_ceiling(subject) ? TIER_NOISY : TIER_STEADY;
    static const Tier tiers[] = {
        [GATE_NONE] = TIER_NOISY, [GATE_COARSE] = TIER_SETUP, [GATE_FINE] = TIER_STEADY};
    return tiers[phase_gate(phase, subject->spec.method)];
}

double rule_least_distance(const Subject *subject, Phase phase, const RuleOptions *options)
{
    return log1p(fmin(options->threshold, DEFAULT_THRESHOLD_PERCENT / 100)) +
           log1p(tier_rules[rule_tier(subject, phase)].least);
}

PhaseSet rule_gating_phases(void)
{
    PhaseSet phases = PHASE_BIT(PHASE_READING);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (phase_gate(phase, METHOD_SINGLE_CALL) != GATE_NONE)
            phases |= PHASE_BIT(phase);
    return phases;
}

/* Too few runs to be the replicates may still show that runs differ by more than their launches suggest. */
static double drift_between_few_runs(const Side *base, const Side *new, const Estimate *by_launch)
{
    const int freedom = base->levels.count + new->levels.count - 2;
    if (freedom < 2 || !base->levels.count || !new->levels.count)
        return 0;
    const double spread = (base->levels.squares + new->levels.squares) / freedom;
    const double variance = spread / base->levels.count + spread / new->levels.count;
    return fmax(variance - by_launch->spread * by_launch->weight, 0);
}

/* Where bad runs have left fewer degrees of freedom than ENOUGH_RUNS a side would give, the launches of the
 * rest help to say how far runs scatter. */
static void make_up_for_bad_runs(Change *change)
{
    Estimate *estimate = &change->estimate;
    const int runs = change->base_count + change->new_count;
    const int launches = change->base.launches.count + change->new.launches.count;
    const int freedom = MIN(launches - 2, 2 * ENOUGH_RUNS - 2);
    if (MIN(change->base_count, change->new_count) >= ENOUGH_RUNS || estimate->freedom >= freedom)
        return;
    const double scatter = fmin(change->base.launch_scatter, change->new.launch_scatter);
    if (isnan(estimate->spread) && scatter == 0)
        return;
    estimate->spread = fmax(estimate->spread, scatter * scatter * runs / launches);
    estimate->freedom = freedom;
}

gboolean change_measure(Change *change, const GPtrArray *base, const GPtrArray *new,
                        const RuleOptions *options)
{
    const GPtrArray *const observations[] = {base, new};
    change->by_run = sides_have_runs(observations, change->phase);
    const double least =
        rule_least_distance(change->subject, change->phase, options) + (change->by_run ? 0 : log(SLOW_RATIO));
    if (!sides_gather((Side *const[]){&change->base, &change->new}, observations, change->phase,
                      change->by_run, least, change->trend))
        return FALSE;
    const Moments *a = &change->base.replicates, *b = &change->new.replicates;
    const Moments *before = &change->base.controls, *after = &change->new.controls;
    change->control = before->count && after->count ? exp(after->mean - before->mean) : NAN;
    change->set_aside = change->base.set_aside + change->new.set_aside;
    change->base_count = a->count;
    change->new_count = b->count;
    change->base_value = exp(a->mean);
    change->new_value = exp(b->mean);
    change->estimate = estimate_welch(a, b);
    change->wander = 0;
    change->excused =
        CONTROL_SENSITIVITY * fmax(copysign(1, change->estimate.difference) * log(change->control), 0);
    if (change->by_run)
        make_up_for_bad_runs(change);
    change->evidence = (change->by_run ? isnan(change->estimate.spread) : MIN(a->count, b->count) == 1)
                           ? EVIDENCE_SINGLE
                       : change->interleaved ? EVIDENCE_INTERLEAVED
                       : change->by_run      ? EVIDENCE_RUNS
                                             : EVIDENCE_LAUNCHES;
    if (!change->by_run && !change->interleaved)
        change->estimate.drift = drift_between_few_runs(&change->base, &change->new, &change->estimate);
    return TRUE;
}

/* A slow side that scatters widely drowns its own change in Welch's test. But if nothing had changed, it
 * would scatter like the fast side. So where every replicate of one side is slower than every one of the
 * other, by more than the least effect, the fast side's spread is the yardstick too. */
static void test_apart(Change *change)
{
    const gboolean rose = change->estimate.difference > 0;
    const Side *low = rose ? &change->base : &change->new, *high = rose ? &change->new : &change->base;
    const Moments *fast = &(change->subject->better == BETTER_HIGHER ? high : low)->replicates;
    const double gap = high->lowest - low->highest;
    change->gap = gap - change->margin - change->excused;
    if (fast->count < 2 || gap - change->excused <= log1p(change->least))
        return;
    Estimate estimate = change->estimate;
    const double shrink = moments_variance(fast) / estimate.spread;
    if (shrink > APART_SHRINK)
        return;
    estimate.spread *= shrink;
    estimate.drift *= shrink;
    estimate.freedom = fast->count - 1;
    const double p_value = 2 * estimate_p_value(&estimate, change->margin + change->excused);
    if (p_value >= change->p_value)
        return;
    change->p_value = p_value;
    if (rose && change->low < 1)
        change->low = exp(gap);
    if (!rose && change->high > 1)
        change->high = exp(-gap);
}

void change_test(Change *change, const RuleOptions *options)
{
    const Tier tier = rule_tier(change->subject, change->phase);
    const TierRule *rule = &tier_rules[tier];
    const double allowance = change->other_card ? rule->allowance : 0;
    double least = fmax(options->threshold, rule->least);
    if (change->evidence == EVIDENCE_SINGLE)
        least = fmax(least, tier == TIER_STEADY ? SINGLE_LAUNCH_LEAST : SINGLE_LAUNCH_LEAST_ON_HOST);
    if (!change->subject->probe)
        least = fmax(least, rule->least_ms / change->base_value);
    change->least = least + allowance;
    change->margin = log1p(allowance);

    const Estimate *estimate = &change->estimate;
    const double half_width = estimate_half_width(estimate);
    change->p_value = estimate_p_value(estimate, change->margin + change->excused);
    change->low = exp(estimate->difference - half_width);
    change->high = exp(estimate->difference + half_width);
    test_apart(change);
}

/* 10% means below 0.9 or above 1.1. No time can fall by 100%, so from 50% on the lower bound is gentler. */
static gboolean is_beyond(double ratio, double least)
{
    const double rounding = 1e-12;
    return ratio > 1 + least + rounding || ratio < fmax(1 - least, fmin(0.5, 1 / (1 + least))) - rounding;
}

double change_glaring(const Change *change)
{
    if (change->evidence == EVIDENCE_SINGLE)
        return change->least;
    if (change->by_run || MIN(change->base_count, change->new_count) > 2)
        return INFINITY;
    const gboolean steady = rule_tier(change->subject, change->phase) == TIER_STEADY;
    return fmax(change->least,
                (steady ? TWO_LAUNCHES_LEAST : SINGLE_LAUNCH_LEAST_ON_HOST) + expm1(change->margin));
}

/* Whether runs lie so far apart that no test is asked. Few runs on a noisy host leave too few degrees of
 * freedom to show even a doubling. */
static gboolean lie_apart(const Change *change)
{
    if (!change->by_run || change->gap <= log1p(change->least) ||
        rule_tier(change->subject, change->phase) != TIER_STEADY)
        return FALSE;
    const double orders = exp(
        gsl_sf_lnchoose((unsigned)(change->base_count + change->new_count), (unsigned)change->base_count));
    return (orders >= FEW_ORDERS && change->gap > log(FEW_RUNS_APART)) ||
           (orders >= MANY_ORDERS && change->gap > log(MANY_RUNS_APART));
}

Verdict change_verdict(const Change *change, gboolean significant)
{
    const double ratio = change_ratio(change);
    const gboolean untestable = isnan(change->low);
    const double excess = fabs(change->estimate.difference) - change->margin - change->excused;
    const double clearance = excess / estimate_error(&change->estimate);
    const double glaring = change_glaring(change);
    const gboolean stands_out = isfinite(glaring) && is_beyond(ratio, glaring) && clearance > GLARING_ERRORS;
    if (is_beyond(ratio, change->least) && excess > 0 &&
        (significant || untestable || stands_out || lie_apart(change)))
        return (ratio > 1) == (change->subject->better == BETTER_LOWER) ? VERDICT_WORSE : VERDICT_BETTER;
    if (untestable || is_beyond(change->low, change->least) || is_beyond(change->high, change->least))
        return VERDICT_INCONCLUSIVE;
    return VERDICT_SAME;
}

double change_ratio(const Change *change)
{
    return exp(change->estimate.difference);
}

gboolean change_is_called(const Change *change)
{
    return change->verdict == VERDICT_WORSE || change->verdict == VERDICT_BETTER;
}

gboolean change_is_confirmed(const Change *change)
{
    return change->evidence >= EVIDENCE_RUNS;
}

gboolean change_gates(const Change *change, const RuleOptions *options)
{
    return options->phases || rule_tier(change->subject, change->phase) != TIER_NOISY;
}

gboolean change_is_regression(const Change *change, const RuleOptions *options)
{
    const gboolean once_a_plan = !change->subject->probe && phase_traits[change->phase].work == WORK_PLAN;
    const gboolean trifling =
        once_a_plan && !options->phases && change->new_value - change->base_value < TRIFLING_MS;
    return change->verdict == VERDICT_WORSE && change_gates(change, options) && !trifling;
}

const char *change_verdict_name(const Change *change)
{
    static const char *const of_readings[] = {"worse", "better", "inconclusive", "same"};
    return (change->subject->probe ? of_readings : time_verdict_names)[change->verdict];
}

const char *rule_phase_name(Phase phase)
{
    return phase == PHASE_READING ? "reading" : phase_names[phase];
}
