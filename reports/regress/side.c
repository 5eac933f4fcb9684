#include "reports/regress/side.h"

#include <math.h>

/* A side's own scatter may be small by luck, so it is taken to be no less than that of the other side, or of
 * the launches in a run. Those may scatter for reasons of their own, and so count up to this much only. */
#define MOST_BORROWED_SCATTER 0.10

/* A side that is slower throughout may scatter for that very reason, so it lends the faster side no more than
 * this many times that one's own scatter. */
#define MOST_LENT_BY_SLOWER 3.0

/* Most of a side's runs are set aside only if they are at least this much slower than the rest. */
#define BAD_RUN_RATIO 1.15

typedef struct {
    double *values; /* sorted, and signed so that higher is worse */
    size_t count;
    double sign;
    double usual;
    double scatter;
    double launch_scatter; /* as in Side */
} Replicates;

gboolean sides_have_runs(const GPtrArray *const observations[2], Phase phase)
{
    for (int side = 0; side < 2; side++) {
        int usable = 0, lost = 0;
        for (guint i = 0; i < observations[side]->len; i++) {
            const Observation *observation = observations[side]->pdata[i];
            if (observation_figure(observation, phase))
                usable++;
            else if (observation->disturbed)
                lost++;
        }
        if (usable < 2 || usable + lost < ENOUGH_RUNS)
            return FALSE;
    }
    return TRUE;
}

static double offset_of(const Observation *observation, Trend trend)
{
    return trend.slope * (observation->sitting->moment - trend.origin);
}

static Replicates collect(const GPtrArray *observations, Phase phase, gboolean by_run, Trend trend)
{
    size_t room = 0, runs = 0;
    for (guint i = 0; i < observations->len; i++)
        room += by_run ? 1 : ((const Observation *)observations->pdata[i])->launches;
    Replicates replicates = {.values = g_new(double, 2 * room)};
    double *scratch = replicates.values + room;
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const Figure *figure = observation_figure(observation, phase);
        if (!figure)
            continue;
        replicates.sign = observation->subject->better == BETTER_HIGHER ? -1 : 1;
        const double *values = by_run ? &figure->level : figure->logs;
        for (int j = 0; j < (by_run ? 1 : figure->launches.count); j++)
            replicates.values[replicates.count++] =
                replicates.sign * (values[j] - offset_of(observation, trend));
        if (by_run && figure->launches.count > 1)
            scratch[runs++] = sqrt(moments_variance(&figure->launches));
    }
    if (!replicates.count)
        return replicates;
    replicates.launch_scatter = runs ? stats_lower_median(scratch, runs) : 0;
    replicates.usual = stats_lower_median(replicates.values, replicates.count);
    replicates.scatter = stats_scatter(replicates.values, replicates.count, replicates.usual, scratch);
    return replicates;
}

/* Whether two of three runs are bad ones: both far slower than the third, and unlike the other side. */
static gboolean has_one_sound(const Replicates *own, const Replicates *other, double band)
{
    return own->count == ENOUGH_RUNS && own->usual - own->values[0] > fmax(band, log(BAD_RUN_RATIO)) &&
           fabs(own->usual - other->usual) > band;
}

static double borrowed_scatter(const Replicates *own, const Replicates *other, double least)
{
    double lent = other->scatter;
    if (other->values[0] > own->usual + least)
        lent = fmin(lent, MOST_LENT_BY_SLOWER * fmax(own->scatter, own->launch_scatter));
    return fmin(fmax(lent, own->launch_scatter), MOST_BORROWED_SCATTER);
}

/* A disturbance only ever slows things down. So up to half of a side, or two runs, may be set aside as too
 * slow, but only a quarter as too fast: more than that may be the only sound ones. */
static void sift(Side *side, const Replicates *own, const Replicates *other, gboolean by_run, double least)
{
    double usual = own->usual, band = least + FAR_DEVIATIONS * borrowed_scatter(own, other, least);
    if (by_run && has_one_sound(own, other, band))
        usual = own->values[0];
    else
        band = own->count < ENOUGH_RUNS ? INFINITY : fmax(least + FAR_DEVIATIONS * own->scatter, band);
    const gboolean many_fast = own->values[own->count / 4] < usual - band;
    const double best = own->sign * (many_fast ? -INFINITY : usual - band);
    const double worst = own->sign * (usual + band);
    *side = (Side){.lowest = INFINITY, .highest = -INFINITY, fmin(best, worst), fmax(best, worst)};
    for (size_t i = 0; i < own->count; i++) {
        const double value = own->sign * own->values[i];
        if (!side_keeps(side, value))
            continue;
        moments_add(&side->replicates, value);
        side->lowest = fmin(side->lowest, value);
        side->highest = fmax(side->highest, value);
    }
    side->launch_scatter = own->launch_scatter;
    side->set_aside = (int)own->count - side->replicates.count;
}

static void sum_up_runs(Side *side, const GPtrArray *observations, Phase phase, Trend trend)
{
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const Figure *figure = observation_figure(observation, phase);
        if (!figure || !side_keeps(side, figure->level - offset_of(observation, trend)))
            continue;
        moments_add(&side->levels, figure->level - offset_of(observation, trend));
        Moments launches = figure->launches;
        launches.mean -= offset_of(observation, trend);
        moments_merge(&side->launches, &launches);
        if (!isnan(observation->control))
            moments_add(&side->controls, observation->control);
        side->busy += (int)observation->busy;
    }
}

gboolean sides_gather(Side *const sides[2], const GPtrArray *const observations[2], Phase phase,
                      gboolean by_run, double least, Trend trend)
{
    const Replicates both[] = {collect(observations[0], phase, by_run, trend),
                               collect(observations[1], phase, by_run, trend)};
    const gboolean measured = both[0].count && both[1].count;
    for (int i = 0; measured && i < 2; i++) {
        sift(sides[i], &both[i], &both[!i], by_run, least);
        sum_up_runs(sides[i], observations[i], phase, trend);
    }
    g_free(both[0].values);
    g_free(both[1].values);
    return measured;
}

gboolean side_keeps(const Side *side, double value)
{
    return value >= side->floor && value <= side->ceiling;
}
