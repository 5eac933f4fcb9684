#include "reports/regress/outliers.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "db/model/summary.h"
#include "reports/regress/findings.h"

/* A host's times have heavier tails than a device's, for which SLOW_RATIO holds. */
#define SLOW_RATIO_ON_HOST 1.5

/* A case is erratic if at least this share of its launches is slow, and this many times its share before. */
#define ERRATIC_SHARE 0.15
#define ERRATIC_GROWTH 3.0

/* The chance of calling any case of a pair erratic, where slow launches are as likely as they were. */
#define ERRATIC_LEVEL 0.01

enum { MOST_BAD_RUNS = ENOUGH_RUNS - 1 };

static void count_odd(GHashTable *by_sitting, const GPtrArray *observations, Phase phase, const Side *side)
{
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const double level = observation_level(observation, phase);
        if (!isnan(level) || observation->disturbed)
            odd_runs_count(by_sitting, observation->sitting,
                           side_keeps(side, level) ? 0 : level - side->replicates.mean);
    }
}

static void name_odd_runs(Pair *pair, GHashTable *by_sitting)
{
    const GPtrArray *const sides[] = {pair->base, pair->new, pair->rechecks};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++)
        odd_runs_list(by_sitting, sides[side], side > 0, pair->odd_runs);
}

typedef struct {
    guint launches;
    guint runs;
    Moments slow; /* the slow launches */
    guint slow_runs;
    gboolean slow_lately; /* in a recheck */
} Census;

typedef struct {
    Census base;
    Census new;
    double usual;
} Conduct;

/* A recheck may have no other case to show whether the run was at fault. */
static gboolean is_slow_throughout(const Observation *observation, Phase phase)
{
    const Figure *figure = observation_figure(observation, phase);
    return sitting_has_role(observation->sitting, ROLE_RECHECK) && figure->launches.count > 1 &&
           figure->level - figure->logs[0] < log(SLOW_RATIO);
}

/* Those whose runs say something of the case: not of a run that was bad for other cases too, nor of the one
 * or two that a side set aside, if that is given. */
static GPtrArray *telling(const GPtrArray *observations, Phase phase, GHashTable *odd_runs, const Side *side)
{
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < observations->len; i++) {
        Observation *observation = observations->pdata[i];
        const double level = observation_level(observation, phase);
        const OddRun *run = g_hash_table_lookup(odd_runs, observation->sitting);
        const gboolean set_aside = side && side->set_aside <= MOST_BAD_RUNS && !side_keeps(side, level);
        if (!isnan(level) && !set_aside &&
            !(run && run->bad && (run->of > 1 || is_slow_throughout(observation, phase))))
            g_ptr_array_add(kept, observation);
    }
    return kept;
}

static GArray *launches_of(const GPtrArray *observations, Phase phase)
{
    GArray *logs = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < observations->len; i++) {
        const Figure *figure = observation_figure(observations->pdata[i], phase);
        g_array_append_vals(logs, figure->logs, (guint)figure->launches.count);
    }
    return logs;
}

/* `control` is the usual level of the control workload, or NAN. */
static Census count_slow(const GPtrArray *observations, Phase phase, double limit, double control)
{
    Census census = {.runs = observations->len};
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const Figure *figure = observation_figure(observation, phase);
        const int before = census.slow.count;
        for (int j = 0; j < figure->launches.count; j++)
            if (figure->logs[j] > limit + fmax(observation->control - control, 0))
                moments_add(&census.slow, figure->logs[j]);
        census.launches += (guint)figure->launches.count;
        census.slow_runs += census.slow.count > before;
        census.slow_lately |=
            census.slow.count > before && sitting_has_role(observation->sitting, ROLE_RECHECK);
    }
    return census;
}

/* The usual time is the base's, unless even the fast launches of the new side are slower than that. */
static Conduct conduct_of(const Row *row, GHashTable *odd_runs)
{
    const Change *change = &row->change;
    g_autoptr(GPtrArray) base = telling(row->base, change->phase, odd_runs, &change->base);
    g_autoptr(GPtrArray) new = telling(row->new, change->phase, odd_runs, NULL);
    if (!base->len || !new->len)
        return (Conduct){0};
    g_autoptr(GArray) before = launches_of(base, change->phase);
    g_autoptr(GArray) after = launches_of(new, change->phase);
    double *logs = &g_array_index(before, double, 0);
    const double was = stats_lower_median(logs, before->len);
    const double usual = fmax(was, summary_quantile(after, 0.1));
    const double ratio = sitting_is_on_host(pair_sitting(row->pair)) ? SLOW_RATIO_ON_HOST : SLOW_RATIO;
    const double far = fmax(fmax(log(ratio), log1p(change->least)),
                            FAR_DEVIATIONS * stats_scatter(logs, before->len, was, logs));
    const double control = change->base.controls.count ? change->base.controls.mean : NAN;
    return (Conduct){count_slow(base, change->phase, was + far, control),
                     count_slow(new, change->phase, usual + far, control), usual};
}

static double slow_share(const Census *census)
{
    return census->slow.count / (double)MAX(census->launches, 1);
}

/* The share of slow launches in a typical other case on the new side. */
static double share_of_peers(const Conduct *conducts, guint count, guint own)
{
    g_autofree double *shares = g_new(double, count);
    size_t others = 0;
    for (guint i = 0; i < count; i++)
        if (i != own && conducts[i].new.launches)
            shares[others++] = slow_share(&conducts[i].new);
    return others ? stats_lower_median(shares, others) : 0;
}

static void add_erratic(GPtrArray *findings, const Row *row, const Conduct *conduct)
{
    Finding finding = finding_of(row->pair, row->base, row->new);
    finding.phase = row->change.phase;
    finding.base.launches = conduct->base.launches;
    finding.base.slow = (guint)conduct->base.slow.count;
    finding.new.launches = conduct->new.launches;
    finding.new.slow = (guint)conduct->new.slow.count;
    findings_add(findings, finding, FINDING_ERRATIC, exp(conduct->usual), exp(conduct->new.slow.mean));
}

static void find_erratic(const GPtrArray *rows, GHashTable *odd_runs, GPtrArray *findings)
{
    g_autofree Conduct *conducts = g_new0(Conduct, rows->len);
    double slow = 0.5, launches = 1; /* so that no base is taken to be perfect */
    for (guint i = 0; i < rows->len; i++) {
        const Change *change = &((const Row *)rows->pdata[i])->change;
        if (!change->subject->probe && rule_tier(change->subject, change->phase) == TIER_STEADY)
            conducts[i] = conduct_of(rows->pdata[i], odd_runs);
        slow += conducts[i].base.slow.count;
        launches += conducts[i].base.launches;
    }

    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        const Census *base = &conducts[i].base, *new = &conducts[i].new;
        if (new->slow.count < 2 || row->change.verdict == VERDICT_WORSE || row->disturbed)
            continue;
        /* Hiccups of a host strike every case, and in one or two runs they cannot be told by their run. */
        const gboolean on_host = sitting_is_on_host(pair_sitting(row->pair));
        const gboolean shared = on_host || new->runs < ENOUGH_RUNS;
        const double before = fmax(slow_share(base), shared ? share_of_peers(conducts, rows->len, i) : 0);
        row->unsteady = slow_share(new) >= fmax(ERRATIC_SHARE, ERRATIC_GROWTH * before) &&
                        (row->stage == STAGE_FIRST || new->slow_lately);
        const double chance =
            gsl_cdf_binomial_Q((unsigned)new->slow.count - 1, fmax(before, slow / launches), new->launches);
        const guint runs = MIN(row->new->len, ENOUGH_RUNS + (on_host ? 1U : 0));
        if (row->unsteady && new->slow.count > MOST_BAD_RUNS &&new->slow_runs >= runs &&
            chance * rows->len <= ERRATIC_LEVEL)
            add_erratic(findings, row, &conducts[i]);
    }
}

void outliers_examine(Pair *pair, const GPtrArray *rows, GPtrArray *findings)
{
    g_autoptr(GHashTable) odd_runs = odd_runs_new();
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row->base->len > 1)
            count_odd(odd_runs, row->base, row->change.phase, &row->change.base);
        if (row->new->len > 1)
            count_odd(odd_runs, row->new, row->change.phase, &row->change.new);
    }
    name_odd_runs(pair, odd_runs);
    find_erratic(rows, odd_runs, findings);
}
