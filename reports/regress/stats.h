/* The statistics of a change, on plain numbers. Values are logarithms, so a difference is a ratio. */
#pragma once

#include <glib.h>

typedef struct {
    int count;
    double mean;
    double squares; /* the sum of squared distances from the mean */
} Moments;

void moments_add(Moments *moments, double value);
void moments_merge(Moments *moments, const Moments *other);
double moments_variance(const Moments *moments); /* of two values or more */

/* A value is far from the others beyond this many of their standard deviations. */
#define FAR_DEVIATIONS 5.0

void stats_sort(double *values, size_t count);

/* Sorts the values, and gives the middle one, or the lower of two. It stays put while up to half run high. */
double stats_lower_median(double *values, size_t count);

/* A standard deviation about `centre` that half of the values cannot inflate. `scratch` has room for as many,
 * and may be the values themselves. */
double stats_scatter(const double *values, size_t count, double centre, double *scratch);

/* Fisher's one-sided p-value of "`after` of `after_total` is no greater a share than `before` of its total".
 */
double stats_more_often(guint before, guint before_total, guint after, guint after_total);

/* A difference of two means. Its variance is spread * weight + drift. */
typedef struct {
    double difference;
    double spread;  /* the variance of one replicate; NAN where neither side has two */
    double weight;  /* 1/m + 1/n, for m and n replicates */
    double drift;   /* variance that more replicates would not remove */
    double freedom; /* degrees of freedom of the spread */
} Estimate;

/* Welch's estimate of after - before. A side with one replicate borrows the spread of the other. */
Estimate estimate_welch(const Moments *before, const Moments *after);

double estimate_error(const Estimate *estimate); /* the standard error, or NAN */

/* The two-sided p-value of "the true difference is within `margin` of zero". 1 without a spread. */
double estimate_p_value(const Estimate *estimate, double margin);

/* Half the width of the 95% interval, or NAN. */
double estimate_half_width(const Estimate *estimate);

/* The true difference that is called nine times in ten, by a rule that wants a p-value under `level` against
 * `margin` and an estimate beyond `least`. */
double estimate_reach(const Estimate *estimate, double level, double margin, double least);

/* The same for a rule that wants `t` standard errors. */
double estimate_reach_at(const Estimate *estimate, double t, double margin, double least);

/* A spread from three or five replicates is often far too small by luck. This raises each of the Estimates
 * towards what is usual among them, never lowers one, and credits it with the degrees of freedom that their
 * likeness is worth (Smyth's empirical Bayes, one-sided). Where spreads differ widely it does next to
 * nothing. */
void estimates_moderate(GPtrArray *estimates);

/* Holm's step-down procedure: the p-values up to the result are significant at the family's `level`. Negative
 * if none is. Overwrites the GArray of double. */
double stats_holm_cutoff(GArray *p_values, double level);
