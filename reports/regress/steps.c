/* Finds the steps of a track. It cuts wherever the machine changed or the level seems to jump, and then takes
 * back the weakest cut until each that is left would be called by the rule of compare. */
#include <math.h>

#include "db/model/summary.h"
#include "reports/regress/history.h"

/* A jump in the mean of ENOUGH_RUNS runs is looked into from this many standard deviations of one run. */
#define JUMP_DEVIATIONS 2.0

/* Neighbouring runs resemble each other, so this share of a run's variance is never averaged away. */
#define DRIFT_SHARE 0.25

typedef struct {
    guint at;           /* the index of the first observation after it */
    gboolean explained; /* the machine or the software changed here */
    gboolean stands;    /* it was called between the two versions alone, whatever else is merged into them */
    double noise;       /* of a run, around an unexplained cut */
    Change change;
} Cut;

typedef struct {
    Timeline *timeline;
    const Track *track;
    const RuleOptions *options;
    double level;
    guint count;
    double *levels; /* of each observation */
    GArray *cuts;
    guint boundaries; /* explained cuts at the start */
} Search;

static const Observation *observation_at(const Search *search, guint index)
{
    return search->track->observations->pdata[index];
}

static Cut *cut_at(const Search *search, guint index)
{
    return &g_array_index(search->cuts, Cut, index);
}

static const GPtrArray *causes_at(const Search *search, guint at)
{
    return timeline_causes(search->timeline, observation_at(search, at - 1)->sitting,
                           observation_at(search, at)->sitting);
}

/* From the differences of neighbours, which a few steps hardly disturb. */
static double run_deviation(const Search *search, guint start, guint end)
{
    const double median_per_deviation = 0.954;
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = start + 1; i < end; i++)
        g_array_append_vals(jumps, &(double){fabs(search->levels[i] - search->levels[i - 1])}, 1);
    return summary_quantile(jumps, 0.5) / median_per_deviation;
}

static double jump_at(const Search *search, guint at)
{
    double sum = 0;
    for (guint i = 0; i < ENOUGH_RUNS; i++)
        sum += search->levels[at + i] - search->levels[at - 1 - i];
    return fabs(sum) / ENOUGH_RUNS;
}

/* Between two changes of the machine, cuts at each jump that is the highest of its neighbourhood. */
static void propose_jumps(Search *search, guint start, guint end)
{
    if (end - start < 2 * ENOUGH_RUNS)
        return;
    const double noise = run_deviation(search, start, end);
    const double least = fmax(JUMP_DEVIATIONS * noise, search->options->threshold / 2);
    const guint first = start + ENOUGH_RUNS, last = end - ENOUGH_RUNS;
    for (guint at = first; at <= last; at++) {
        const double jump = jump_at(search, at);
        gboolean highest = jump > least;
        for (guint near = MAX(first, at - ENOUGH_RUNS + 1);
             highest && near < at + ENOUGH_RUNS && near <= last; near++)
            highest = jump_at(search, near) <= jump;
        if (highest) {
            g_array_append_vals(search->cuts, &(Cut){.at = at, .noise = noise}, 1);
            at += ENOUGH_RUNS - 1;
        }
    }
}

static void propose_cuts(Search *search)
{
    guint start = 0;
    for (guint at = 1; at < search->count; at++) {
        if (!causes_at(search, at)->len &&
            observation_at(search, at - 1)->tuned == observation_at(search, at)->tuned)
            continue;
        propose_jumps(search, start, at);
        g_array_append_vals(search->cuts, &(Cut){.at = at, .explained = TRUE}, 1);
        search->boundaries++;
        start = at;
    }
    propose_jumps(search, start, search->count);
}

/* A view of some of the track's observations. */
static GPtrArray slice(const Search *search, guint start, guint end)
{
    return (GPtrArray){search->track->observations->pdata + start, end - start};
}

static gboolean took_turns(const GPtrArray *before, const GPtrArray *after)
{
    g_autoptr(GPtrArray) base = g_ptr_array_new();
    g_autoptr(GPtrArray) new = g_ptr_array_new();
    for (guint i = 0; before->len == after->len && i < before->len; i++) {
        g_ptr_array_add(base, (void *)((const Observation *)before->pdata[i])->sitting);
        g_ptr_array_add(new, (void *)((const Observation *)after->pdata[i])->sitting);
    }
    return base->len && sittings_interleaved(base, new);
}

static void test_cut(const Search *search, guint index)
{
    Cut *cut = cut_at(search, index);
    const guint start = index ? cut_at(search, index - 1)->at : 0;
    const guint end = index + 1 < search->cuts->len ? cut_at(search, index + 1)->at : search->count;
    const GPtrArray before = slice(search, start, cut->at), after = slice(search, cut->at, end);
    Change change = {search->track->subject, search->track->phase,
                     .interleaved = took_turns(&before, &after)};
    change_measure(&change, &before, &after, search->options);
    if (!cut->explained) { /* nothing changed, so both sides have the noise of the whole stretch */
        change.estimate.spread = fmax(change.estimate.spread, cut->noise * cut->noise);
        change.estimate.freedom = end - start - 2;
    }
    if (change.evidence == EVIDENCE_RUNS)
        change.estimate.drift = DRIFT_SHARE * change.estimate.spread;
    change_test(&change, search->options);

    /* An unexplained cut was picked from every place in the track, and pays for that. */
    const guint choices = cut->explained ? search->boundaries : search->count;
    change.verdict = change_verdict(&change, change.p_value * choices <= search->level);
    if (!cut->stands || change_is_called(&change))
        cut->change = change;
}

static gboolean take_back_weakest(Search *search, gboolean explained_too)
{
    guint weakest = G_MAXUINT;
    for (guint i = 0; i < search->cuts->len; i++) {
        const Change *change = &cut_at(search, i)->change;
        const gboolean spared =
            !explained_too && cut_at(search, i)->explained && change->verdict != VERDICT_SAME;
        if (!change_is_called(change) && !spared &&
            (weakest == G_MAXUINT ||
             fabs(change->estimate.difference) < fabs(cut_at(search, weakest)->change.estimate.difference)))
            weakest = i;
    }
    if (weakest == G_MAXUINT)
        return FALSE;
    g_array_remove_index(search->cuts, weakest);
    if (weakest > 0)
        test_cut(search, weakest - 1);
    if (weakest < search->cuts->len)
        test_cut(search, weakest);
    return TRUE;
}

/* Chance jumps and plainly harmless versions go first, so that a version is judged on all of its runs and not
 * on a picked few. */
static void settle_cuts(Search *search)
{
    propose_cuts(search);
    for (guint i = 0; i < search->cuts->len; i++)
        test_cut(search, i);
    while (take_back_weakest(search, FALSE))
        continue;
    for (guint i = 0; i < search->cuts->len; i++) {
        Cut *cut = cut_at(search, i);
        cut->stands = cut->explained && change_is_called(&cut->change);
    }
    while (take_back_weakest(search, TRUE))
        continue;
}

/* A step is undone once the level is back within the least effect of where it was, or better. */
static gboolean is_undone(const Change *worse, const Change *later)
{
    const double left = log(later->new_value / worse->base_value) * copysign(1, worse->estimate.difference);
    return later->verdict == VERDICT_BETTER &&
           left <= fmin(log1p(worse->least), fabs(worse->estimate.difference) / 2);
}

void steps_find(Timeline *timeline, const Track *track, const RuleOptions *options, double level)
{
    g_autofree double *levels = g_new(double, track->observations->len);
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
    Search search = {timeline, track, options, level, track->observations->len, levels, cuts, 0};
    for (guint i = 0; i < search.count; i++)
        levels[i] = observation_level(observation_at(&search, i), track->phase);

    settle_cuts(&search);

    const guint first = timeline->steps->len;
    for (guint i = 0; i < cuts->len; i++) {
        const Cut *cut = cut_at(&search, i);
        Step *step = g_new(Step, 1);
        *step = (Step){track,       observation_at(&search, cut->at - 1), observation_at(&search, cut->at),
                       cut->change, causes_at(&search, cut->at),          NULL};
        for (guint j = first; j < timeline->steps->len; j++) {
            Step *earlier = timeline->steps->pdata[j];
            if (earlier->change.verdict == VERDICT_WORSE && !earlier->undone_by &&
                is_undone(&earlier->change, &step->change))
                earlier->undone_by = step;
        }
        g_ptr_array_add(timeline->steps, step);
    }
}
