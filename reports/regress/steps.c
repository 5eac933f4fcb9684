/* Finds the steps of a track, with its drift taken out. It cuts wherever the machine changed or the level
 * seems to jump, and then takes back the weakest cut until each that is left is abrupt, and would be called
 * by the rule of compare. */
#include <math.h>

#include "reports/regress/course.h"
#include "reports/regress/machine.h"

/* A slope is taken out once chance would give it this rarely. */
#define SLOPE_LEVEL 0.02

/* A change is gradual if the jump at its cut is under half of it, and short by this many deviations of a run.
 */
#define GRADUAL_DEVIATIONS 4.0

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
    const Course *course;
    guint count;
    Estimate slope; /* zero where there is none */
    GArray *cuts;
    guint boundaries; /* explained cuts at the start */
} Search;

static const Observation *observation_at(const Search *search, guint index)
{
    return search->course->observations->pdata[index];
}

static Cut *cut_at(const Search *search, guint index)
{
    return &g_array_index(search->cuts, Cut, index);
}

static double level_at(const Search *search, guint index)
{
    const Spot *spot = &search->course->spots[index];
    return spot->y - search->slope.difference * spot->x;
}

static double run_deviation(const Search *search, guint start, guint end)
{
    return spots_deviation(search->course->spots + start, end - start, search->slope.difference);
}

static double jump_at(const Search *search, guint at)
{
    double sum = 0;
    for (guint i = 0; i < ENOUGH_RUNS; i++)
        sum += level_at(search, at + i) - level_at(search, at - 1 - i);
    return fabs(sum) / ENOUGH_RUNS;
}

/* Between two changes of the machine, cuts at each jump that is the highest of its neighbourhood. */
static void propose_jumps(Search *search, guint start, guint end)
{
    if (end - start < 2 * ENOUGH_RUNS)
        return;
    const double noise = run_deviation(search, start, end);
    const double least = fmax(JUMP_DEVIATIONS * noise, search->course->options->threshold / 2);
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
        if (!search->course->spots[at].explained)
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
    return (GPtrArray){search->course->observations->pdata + start, end - start};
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

static double median_level(const Search *search, guint start, guint count)
{
    double levels[ENOUGH_RUNS];
    for (guint i = 0; i < count; i++)
        levels[i] = level_at(search, start + i);
    return stats_lower_median(levels, count);
}

/* Whether the runs beside a cut show little of the change between its whole sides, once their own slope is
 * taken out. So it is where a drift is not a straight line. */
static gboolean is_gradual(const Search *search, guint start, guint at, guint end, double difference)
{
    enum { REACH = 2 * ENOUGH_RUNS };
    if (MIN(at - start, end - at) < ENOUGH_RUNS)
        return FALSE;
    double jumps[2 * REACH];
    size_t count = 0;
    for (guint i = at - MIN(at - start, REACH) + 1; i < MIN(end, at + REACH); i++)
        if (i != at)
            jumps[count++] = level_at(search, i) - level_at(search, i - 1);
    const double slope = stats_lower_median(jumps, count);
    const double jump =
        median_level(search, at, ENOUGH_RUNS) - median_level(search, at - ENOUGH_RUNS, ENOUGH_RUNS);
    const double abrupt = copysign(1, difference) * (jump - ENOUGH_RUNS * slope), size = fabs(difference);
    const double deviation = stats_scatter(jumps, count, slope, jumps) / G_SQRT2;
    return abrupt < fmin(size / 2, size - GRADUAL_DEVIATIONS * deviation);
}

static void test_cut(const Search *search, guint index)
{
    Cut *cut = cut_at(search, index);
    const guint start = index ? cut_at(search, index - 1)->at : 0;
    const guint end = index + 1 < search->cuts->len ? cut_at(search, index + 1)->at : search->count;
    const GPtrArray before = slice(search, start, cut->at), after = slice(search, cut->at, end);
    const Spot *spots = search->course->spots;
    Change change = {search->course->track->subject, search->course->track->phase,
                     .interleaved = took_turns(&before, &after),
                     .trend = {search->slope.difference, spots[cut->at].x}};
    change_measure(&change, &before, &after, search->course->options);
    if (!cut->explained) { /* nothing changed, so both sides have the noise of the whole stretch */
        change.estimate.spread = fmax(change.estimate.spread, cut->noise * cut->noise);
        change.estimate.freedom = end - start - 2;
    }
    if (change.evidence == EVIDENCE_RUNS)
        change.estimate.drift = DRIFT_SHARE * change.estimate.spread;
    const double distance = (spots[cut->at].x + spots[end - 1].x - spots[start].x - spots[cut->at - 1].x) / 2;
    change.estimate.drift += pow(distance * estimate_error(&search->slope), 2);
    change.excused +=
        machine_wander(observation_at(search, cut->at)->sitting, &change, machine_deviation(&change));
    change_test(&change, search->course->options);

    /* An unexplained cut was picked from every place in the track, and pays for that. */
    const guint choices = cut->explained ? search->boundaries : search->count;
    change.verdict = change_verdict(&change, change.p_value * choices <= search->course->level);
    if (change_is_called(&change) && is_gradual(search, start, cut->at, end, change.estimate.difference))
        change.verdict = VERDICT_SAME;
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

/* A step is undone once the level is back within the least effect of where it was, or better, but for drift.
 */
static gboolean is_undone(const Change *worse, const Change *later)
{
    const double drift = later->trend.slope * (later->trend.origin - worse->trend.origin);
    const double left =
        (log(later->new_value / worse->base_value) - drift) * copysign(1, worse->estimate.difference);
    return later->verdict == VERDICT_BETTER &&
           left <= fmin(log1p(worse->least), fabs(worse->estimate.difference) / 2);
}

void course_find_steps(Course *course)
{
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
    Search search = {course, course->observations->len, .cuts = cuts};
    Line line;
    if (line_fit(course->spots, search.count, TRUE, &line) && estimate_p_value(&line.slope, 0) < SLOPE_LEVEL)
        search.slope = line.slope;
    settle_cuts(&search);

    GPtrArray *steps = course->timeline->steps;
    const guint first = steps->len;
    for (guint i = 0; i < cuts->len; i++) {
        const Cut *cut = cut_at(&search, i);
        const Observation *before = observation_at(&search, cut->at - 1),
                          *after = observation_at(&search, cut->at);
        Step *step = g_new(Step, 1);
        *step = (Step){course->track,
                       before,
                       after,
                       cut->change,
                       timeline_causes(course->timeline, before->sitting, after->sitting),
                       NULL};
        for (guint j = first; j < steps->len; j++) {
            Step *earlier = steps->pdata[j];
            if (earlier->change.verdict == VERDICT_WORSE && !earlier->undone_by &&
                is_undone(&earlier->change, &step->change))
                earlier->undone_by = step;
        }
        g_ptr_array_add(steps, step);
        course->spots[cut->at].cut = TRUE;
    }
}
