#include "reports/regress/machine.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The runs of one side are close in time, so they share some of the machine's state, and their mean is less
 * certain than their number suggests. This much of the variance that moves all cases together is therefore
 * never averaged away. On a busy virtual machine less lets false alarms through, and more only costs power.
 */
#define DRIFT_SHARE 0.5

/* Between two sittings, a host moves all of its times together by up to this many standard deviations of a
 * launch. So a quiet host is allowed next to nothing. */
#define WANDER_DEVIATIONS 3.0

/* Planning is steadier within a sitting than a transform is, and moves more between two. */
#define SETUP_WANDER_DEVIATIONS 10.0

/* A host was too slow to check anything from this ratio of the control workload on, if that is also this many
 * standard deviations of the base's runs. */
#define SLOW_CONTROL 1.5
#define SLOW_CONTROL_DEVIATIONS 2.0

/* A side was the busier one if the host was busy in this much more of its launches. */
#define BUSIER_SHARE (1 / 3.0)

/* How far the cases of one sitting are from the mean of their side. */
static void add_distances(GHashTable *by_sitting, const GPtrArray *observations, Phase phase,
                          const Side *side)
{
    const int count = side->replicates.count;
    for (guint i = 0; count > 1 && i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const double level = observation_level(observation, phase);
        if (!side_keeps(side, level))
            continue;
        Moments *distances = g_hash_table_lookup(by_sitting, observation->sitting);
        if (!distances)
            g_hash_table_insert(by_sitting, (void *)observation->sitting, distances = g_new0(Moments, 1));
        moments_add(distances, (level - side->replicates.mean) * sqrt(count / (count - 1.0)));
    }
}

static double shared_variance(const GPtrArray *rows)
{
    g_autoptr(GHashTable) by_sitting = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row->change.evidence != EVIDENCE_RUNS)
            continue;
        add_distances(by_sitting, row->base, row->change.phase, &row->change.base);
        add_distances(by_sitting, row->new, row->change.phase, &row->change.new);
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

static double control_shift(const Change *change)
{
    return isnan(change->control) ? 0 : log(change->control);
}

double machine_deviation(const Change *change)
{
    const Moments *base = &change->base.launches, *new = &change->new.launches;
    return sqrt((base->squares + new->squares) / MAX(base->count + new->count - 2, 1));
}

static double typical_deviation(const GPtrArray *rows)
{
    g_autofree double *deviations = g_new(double, rows->len);
    for (guint i = 0; i < rows->len; i++)
        deviations[i] = machine_deviation(&((const Row *)rows->pdata[i])->change);
    return gsl_stats_median(deviations, 1, rows->len);
}

/* What the rows of one stage of a check have in common, beyond what their controls show. */
static double shared_shift(const GPtrArray *rows, Stage stage)
{
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        const double shift = row->change.estimate.difference - control_shift(&row->change);
        if (row->stage == stage)
            g_array_append_val(shifts, shift);
        else if (stage == STAGE_FIRST && row->stage == STAGE_LATER && isnan(row->change.control))
            g_array_append_vals(shifts, &(double){log(row->first_ratio)}, 1);
    }
    return shifts->len ? gsl_stats_median(&g_array_index(shifts, double, 0), 1, shifts->len) : 0;
}

static double busy_share(const Side *side)
{
    return side->busy / (double)MAX(side->launches.count, 1);
}

static gboolean is_timed_on_host(const Sitting *sitting, const Change *change)
{
    return sitting_is_on_host(sitting) || (!change->subject->probe && change->phase != PHASE_EXECUTE_COLD &&
                                           rule_tier(change->subject, change->phase) != TIER_STEADY);
}

double machine_wander(const Sitting *sitting, const Change *change, double deviation)
{
    if (change->interleaved || !is_timed_on_host(sitting, change))
        return 0;
    const Tier tier = rule_tier(change->subject, change->phase);
    const double most = log1p(tier_rules[tier].wander) / (isnan(change->control) ? 1 : 2);
    return fmin((tier == TIER_SETUP ? SETUP_WANDER_DEVIATIONS : WANDER_DEVIATIONS) * deviation, most);
}

gboolean machine_was_slow(const Change *change)
{
    const Moments *base = &change->base.controls;
    return change->control > SLOW_CONTROL &&
           (base->count < 2 || log(change->control) > SLOW_CONTROL_DEVIATIONS * sqrt(moments_variance(base)));
}

/* How much slower the host ran the control workload on the new side, as a logarithm. A base that has none may
 * have had the host at its best. */
static double host_shift(const Pair *pair)
{
    Moments sides[2] = {0};
    double best = NAN;
    for (guint i = 0; i < pair->base->len + pair->new->len; i++) {
        const gboolean is_new = i >= pair->base->len;
        const Sitting *sitting = is_new ? pair->new->pdata[i - pair->base->len] : pair->base->pdata[i];
        if (sitting->controls.count)
            moments_merge(&sides[is_new], &sitting->controls);
        best = fmin(best, sitting->best_control);
    }
    return sides[1].count ? sides[1].mean - (sides[0].count ? sides[0].mean : best) : 0;
}

/* What the machine did to one phase of a pair. */
typedef struct {
    double deviation; /* of a launch */
    double host;      /* by host_shift() */
    double shared[STAGE_COUNT];
} Mood;

/* The later runs of a check may have a single case, which shares all of its change with itself. So they are
 * granted only so much more than the first runs showed. */
static void allow_for_host(Row *row, const Mood *mood)
{
    const Sitting *sitting = pair_sitting(row->pair);
    Change *change = &row->change;
    const double sign = copysign(1, change->estimate.difference);
    change->wander = machine_wander(sitting, change, mood->deviation);
    if (row->stage != STAGE_FIRST)
        change->wander = fmin(change->wander, fmax(sign * mood->shared[STAGE_FIRST], 0) +
                                                  WANDER_DEVIATIONS * mood->deviation);
    const gboolean uncontrolled = isnan(change->control) && is_timed_on_host(sitting, change);
    const double most =
        change->wander + (uncontrolled ? CONTROL_SENSITIVITY * fmax(sign * mood->host, 0) : 0);
    change->excused += CLAMP(sign * mood->shared[row->stage], 0, most);

    /* Load on the host disturbs no launch of a GPU's transform, but it does slow its plans and copies. */
    if (sign * (busy_share(&change->new) - busy_share(&change->base)) > BUSIER_SHARE &&
        is_timed_on_host(sitting, change) && rule_tier(change->subject, change->phase) != TIER_STEADY)
        change->excused = INFINITY;
}

void machine_allow(const GPtrArray *rows)
{
    const Pair *pair = ((const Row *)rows->pdata[0])->pair;
    if (pair->interleaved)
        return;
    const double variance = shared_variance(rows);
    Mood mood = {typical_deviation(rows), .host = host_shift(pair)};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        mood.shared[stage] = shared_shift(rows, stage);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        Change *change = &row->change;
        if (change->evidence == EVIDENCE_RUNS)
            change->estimate.drift = DRIFT_SHARE * fmin(variance, change->estimate.spread);
        allow_for_host(row, &mood);
    }
}
