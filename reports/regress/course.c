#include "reports/regress/course.h"

#include <math.h>

#include "reports/regress/machine.h"

/* A running median of this many follows steps and slopes, and passes over two bad runs in a row. */
enum { WINDOW = 2 * ENOUGH_RUNS - 1 };

static GArray *spots_of(const Timeline *timeline, const GPtrArray *observations, Phase phase)
{
    GArray *spots = g_array_sized_new(FALSE, FALSE, sizeof(Spot), observations->len);
    for (guint i = 0; i < observations->len; i++) {
        const Observation *now = observations->pdata[i], *last = observations->pdata[i ? i - 1 : 0];
        const Spot spot = {now->sitting->moment, observation_level(now, phase),
                           .explained = i && (timeline_causes(timeline, last->sitting, now->sitting)->len ||
                                              last->tuned != now->tuned)};
        g_array_append_val(spots, spot);
    }
    return spots;
}

double spots_deviation(const Spot *spots, guint count, double slope)
{
    if (count < 2)
        return 0;
    g_autofree double *jumps = g_new(double, count - 1);
    for (guint i = 1; i < count; i++)
        jumps[i - 1] = spots[i].y - spots[i - 1].y - slope * (spots[i].x - spots[i - 1].x);
    return stats_scatter(jumps, count - 1, 0, jumps) / G_SQRT2;
}

/* The usual level about the spot `at`, among `count` with the same machine and software. */
static double usual_level(const Spot *spots, guint count, guint at)
{
    if (count < ENOUGH_RUNS)
        return spots[at].y;
    const guint size = MIN(count, WINDOW), first = MIN(at - MIN(at, size / 2), count - size);
    double levels[WINDOW];
    for (guint i = 0; i < size; i++)
        levels[i] = spots[first + i].y;
    return stats_lower_median(levels, size);
}

static guint stretch_end(const Spot *spots, guint count, guint start)
{
    guint end = start + 1;
    while (end < count && !spots[end].explained)
        end++;
    return end;
}

/* Whether a spot is at the level of the stretch beside its own. */
static gboolean has_crossed(const Spot *spot, double own, double other, double band)
{
    return fabs(spot->y - own) > band && fabs(spot->y - other) <= band;
}

/* A step that comes a run or two before or after a change of the machine is not that change's doing. Those
 * runs would pass for bad ones, so the change is struck out, and the step is found like any other. */
static void clear_bystanders(Spot *spots, guint count, double band)
{
    for (guint start = 0, at; (at = stretch_end(spots, count, start)) < count;) {
        const guint end = stretch_end(spots, count, at);
        const double before = usual_level(spots + start, at - start, at - start - 1);
        const double after = usual_level(spots + at, end - at, 0);
        guint step = at;
        while (step < end && has_crossed(&spots[step], after, before, band))
            step++;
        while (step > start && step <= at && has_crossed(&spots[step - 1], before, after, band))
            step--;
        spots[at].explained = step == at || step - start < ENOUGH_RUNS;
        start = spots[at].explained ? at : start;
    }
}

Course course_start(Timeline *timeline, const Track *track, const RuleOptions *options, double level,
                    GHashTable *odd_runs)
{
    g_autoptr(GArray) all = spots_of(timeline, track->observations, track->phase);
    Spot *spots = &g_array_index(all, Spot, 0);
    const double band = fmax(FAR_DEVIATIONS * spots_deviation(spots, all->len, 0),
                             rule_least_distance(track->subject, track->phase, options));
    clear_bystanders(spots, all->len, band);
    GPtrArray *sound = g_ptr_array_sized_new(all->len);
    for (guint start = 0, end = 0, i = 0; i < all->len; i++) {
        if (i == end) {
            start = i;
            end = stretch_end(spots, all->len, start);
        }
        Observation *observation = track->observations->pdata[i];
        const double distance = spots[i].y - usual_level(spots + start, end - start, i - start);
        if (fabs(distance) <= band)
            g_ptr_array_add(sound, observation);
        if (odd_runs)
            odd_runs_count(odd_runs, observation->sitting, fabs(distance) <= band ? 0 : distance);
    }
    void *sound_spots = g_array_free(spots_of(timeline, sound, track->phase), FALSE);
    clear_bystanders(sound_spots, sound->len, band);
    return (Course){timeline, track, options, level, sound, sound_spots};
}

void course_clear(Course *course)
{
    g_ptr_array_unref(course->observations);
    g_free(course->spots);
}

void course_find_drift(const Course *course)
{
    const guint count = course->observations->len;
    Line line;
    if (!line_fit(course->spots, count, FALSE, &line))
        return;
    const double span = course->spots[count - 1].x - course->spots[0].x;
    Change change = {
        course->track->subject,
        course->track->phase,
        .control = NAN,
        .evidence = EVIDENCE_RUNS,
        .by_run = TRUE,
        .base_count = (int)count,
        .new_count = (int)count,
        .base_value = exp(line.start),
        .new_value = exp(line.start + span * line.slope.difference),
        .estimate = line.slope,
    };
    change.estimate.difference *= span;
    change.estimate.weight *= span * span;
    change.excused = machine_wander(course->timeline->sittings->pdata[0], &change, sqrt(line.slope.spread));
    change_test(&change, course->options);
    change.verdict = change_verdict(&change, change.p_value <= course->level);
    if (!change_is_called(&change))
        return;
    Drift *drift = g_new(Drift, 1);
    *drift = (Drift){course->track, course->observations->pdata[0], course->observations->pdata[count - 1],
                     change};
    g_ptr_array_add(course->timeline->drifts, drift);
}
