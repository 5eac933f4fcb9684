#include "reports/regress/stats.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_sort.h>
#include <math.h>

/* No timer repeats to better than 0.01%, though rounded figures may seem to. */
#define LEAST_SPREAD 1e-8

#define INTERVAL_LEVEL 0.05

/* The standard normal's 90% point. */
#define POWER_QUANTILE 1.2816

/* Fewer estimates than this say too little of what is usual. */
enum { MODERATE_MIN_COUNT = 4 };

/* Timing noise has heavy tails, so the other cases never count for more than six replicates, nor for more
 * than one each. */
#define MODERATE_MAX_FREEDOM 6.0

void moments_add(Moments *moments, double value)
{
    moments_merge(moments, &(Moments){1, value, 0});
}

void moments_merge(Moments *moments, const Moments *other)
{
    const double distance = other->mean - moments->mean;
    const double share = (double)other->count / (moments->count + other->count);
    moments->squares += other->squares + distance * distance * moments->count * share;
    moments->mean += distance * share;
    moments->count += other->count;
}

double moments_variance(const Moments *moments)
{
    return fmax(moments->squares / (moments->count - 1), LEAST_SPREAD);
}

/* A large comparison sorts a handful of values a million times, where a heap costs several times as much. */
void stats_sort(double *values, size_t count)
{
    enum { HANDFUL = 16 };
    if (count > HANDFUL) {
        gsl_sort(values, 1, count);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

double stats_lower_median(double *values, size_t count)
{
    stats_sort(values, count);
    return values[(count - 1) / 2];
}

double stats_scatter(const double *values, size_t count, double centre, double *scratch)
{
    const double deviations_per_median = 1.4826;
    for (size_t i = 0; i < count; i++)
        scratch[i] = fabs(values[i] - centre);
    return deviations_per_median * stats_lower_median(scratch, count);
}

double stats_more_often(guint before, guint before_total, guint after, guint after_total)
{
    const guint events = before + after;
    double chance = 0;
    for (guint count = after; count <= MIN(events, after_total); count++)
        chance += gsl_ran_hypergeometric_pdf(count, events, before_total + after_total - events, after_total);
    return chance;
}

Estimate estimate_welch(const Moments *before, const Moments *after)
{
    Estimate estimate = {
        .difference = after->mean - before->mean,
        .spread = NAN,
        .weight = 1.0 / before->count + 1.0 / after->count,
    };
    if (before->count > 1 && after->count > 1) {
        const double a = moments_variance(before) / before->count;
        const double b = moments_variance(after) / after->count;
        estimate.spread = (a + b) / estimate.weight;
        estimate.freedom = (a + b) * (a + b) / (a * a / (before->count - 1) + b * b / (after->count - 1));
    } else if (before->count > 1 || after->count > 1) {
        const Moments *larger = before->count > 1 ? before : after;
        estimate.spread = moments_variance(larger);
        estimate.freedom = larger->count - 1;
    }
    return estimate;
}

double estimate_error(const Estimate *estimate)
{
    return sqrt(estimate->spread * estimate->weight + estimate->drift);
}

double estimate_p_value(const Estimate *estimate, double margin)
{
    const double t = (fabs(estimate->difference) - margin) / estimate_error(estimate);
    return t > 0 ? 2 * gsl_cdf_tdist_Q(t, estimate->freedom) : 1;
}

/* The t that is exceeded either way with probability `level`. A comparison asks for a few levels thousands of
 * times, so the last answer for each tenth of a degree of freedom is kept. */
static double critical_t(double level, double freedom)
{
    enum { SLOTS = 1024 };
    static _Thread_local struct {
        double level, t;
    } cache[2][SLOTS];
    const int slot = (int)CLAMP(freedom * 10 + 1e-6, 10, SLOTS - 1), usual = level == INTERVAL_LEVEL;
    if (cache[usual][slot].level != level) {
        cache[usual][slot].level = level;
        cache[usual][slot].t = gsl_cdf_tdist_Qinv(level / 2, slot / 10.0);
    }
    return cache[usual][slot].t;
}

double estimate_half_width(const Estimate *estimate)
{
    return critical_t(INTERVAL_LEVEL, estimate->freedom) * estimate_error(estimate);
}

double estimate_reach(const Estimate *estimate, double level, double margin, double least)
{
    return estimate_reach_at(estimate, critical_t(level, estimate->freedom), margin, least);
}

double estimate_reach_at(const Estimate *estimate, double t, double margin, double least)
{
    const double error = estimate_error(estimate);
    const double t_deviation =
        sqrt(1 + t * t / (2 * estimate->freedom)); /* the next spread is uncertain too */
    return fmax(least + POWER_QUANTILE * error, margin + (t + POWER_QUANTILE * t_deviation) * error);
}

/* By how much the logarithm of a variance with these degrees of freedom is too low, on average. */
static double log_bias(double freedom)
{
    return log(freedom / 2) - gsl_sf_psi(freedom / 2);
}

void estimates_moderate(GPtrArray *estimates)
{
    Moments logs = {0}, by_chance = {0};
    for (guint i = 0; i < estimates->len; i++) {
        const Estimate *estimate = estimates->pdata[i];
        if (isnan(estimate->spread))
            continue;
        moments_add(&logs, log(estimate->spread) + log_bias(estimate->freedom));
        moments_add(&by_chance, gsl_sf_psi_1(estimate->freedom / 2));
    }
    if (logs.count < MODERATE_MIN_COUNT)
        return;

    /* The spreads differ by more than chance as if drawn with `freedom` degrees: trigamma(f/2) is near 2/f.
     */
    const double excess = moments_variance(&logs) - by_chance.mean;
    const double freedom = 2 / fmax(excess, 2 / fmin(MODERATE_MAX_FREEDOM, logs.count - 1));
    const double usual = exp(logs.mean - log_bias(freedom));
    for (guint i = 0; i < estimates->len; i++) {
        Estimate *estimate = estimates->pdata[i];
        if (isnan(estimate->spread))
            continue;
        const double total = freedom + estimate->freedom;
        estimate->spread =
            fmax(estimate->spread, (freedom * usual + estimate->freedom * estimate->spread) / total);
        estimate->freedom = total;
    }
}

double stats_holm_cutoff(GArray *p_values, double level)
{
    double *sorted = (double *)(void *)p_values->data;
    const guint count = p_values->len;
    guint small = 0;
    for (guint i = 0; i < count; i++)
        if (sorted[i] <= level)
            sorted[small++] = sorted[i];
    stats_sort(sorted, small);
    double cutoff = -1;
    for (guint i = 0; i < small && sorted[i] <= level / (count - i); i++)
        cutoff = sorted[i];
    return cutoff;
}
