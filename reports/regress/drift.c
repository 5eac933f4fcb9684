#include "reports/regress/drift.h"

#include <math.h>

/* Runs that are this close, as a share of the whole span, share the machine's mood, and count once. */
#define OCCASION_SHARE 0.01

enum { LEAST_OCCASIONS = 5, MOST_CUTS = 20 };

/* The standard errors from which a series plainly steps: where it has a reason to, anywhere else, and by the
 * noise between neighbours, which further steps do not inflate. */
#define EXPLAINED_ERRORS 2.5
#define UNEXPLAINED_ERRORS 4.0
#define NEIGHBOUR_ERRORS 8.0

/* What a model leaves may be noise up to this many times that between neighbours. */
#define NOISE_DEVIATIONS 2.5

/* Neighbours that stray from the line together raise the variance of the slope, by up to this factor. */
#define MOST_INFLATION 4.0

/* No series repeats to better than 0.01%. */
#define LEAST_DEVIATION 1e-4

static GArray *merge_occasions(const Spot *spots, guint count)
{
    GArray *occasions = g_array_new(FALSE, FALSE, sizeof(Spot));
    const double near = OCCASION_SHARE * (spots[count - 1].x - spots[0].x);
    for (guint start = 0, end; start < count; start = end) {
        Spot mean = spots[start];
        for (end = start + 1;
             end < count && !spots[end].cut && !spots[end].explained && spots[end].x - spots[start].x <= near;
             end++) {
            mean.x += (spots[end].x - mean.x) / (end - start + 1);
            mean.y += (spots[end].y - mean.y) / (end - start + 1);
        }
        g_array_append_val(occasions, mean);
    }
    return occasions;
}

/* Sums of squares and products about the means. */
typedef struct {
    double count, x, y;
    double xx, xy, yy;
} Sums;

static void sums_add(Sums *sums, const Spot *spot)
{
    const double dx = spot->x - sums->x, dy = spot->y - sums->y;
    sums->count++;
    sums->x += dx / sums->count;
    sums->y += dy / sums->count;
    sums->xx += dx * (spot->x - sums->x);
    sums->xy += dx * (spot->y - sums->y);
    sums->yy += dy * (spot->y - sums->y);
}

static Sums sums_pool(Sums total, const Sums *part, double sign)
{
    total.xx += sign * part->xx;
    total.xy += sign * part->xy;
    total.yy += sign * part->yy;
    return total;
}

static double left_by_slope(const Sums *sums)
{
    return fmax(sums->yy - (sums->xx > 0 ? sums->xy * sums->xy / sums->xx : 0), 0);
}

typedef struct {
    Spot *spots;
    guint count;
    Sums *behind; /* of each spot and those before it in its stretch */
    Sums *ahead;  /* likewise with those after it */
    Sums total;
    double freedom;
} Fit;

static void sum_up(Fit *fit)
{
    fit->total = (Sums){0};
    fit->freedom = fit->count - 1.0;
    for (guint i = 0; i < fit->count; i++) {
        fit->behind[i] = i && !fit->spots[i].cut ? fit->behind[i - 1] : (Sums){0};
        sums_add(&fit->behind[i], &fit->spots[i]);
    }
    for (guint i = fit->count; i-- > 0;) {
        fit->ahead[i] = i + 1 < fit->count && !fit->spots[i + 1].cut ? fit->ahead[i + 1] : (Sums){0};
        sums_add(&fit->ahead[i], &fit->spots[i]);
        if (!i || fit->spots[i].cut) {
            fit->total = sums_pool(fit->total, &fit->ahead[i], 1);
            fit->freedom--;
        }
    }
}

/* The total with one more cut, before the spot `at`. */
static Sums total_if_cut(const Fit *fit, guint at)
{
    const Sums *whole = &fit->ahead[at - (guint)fit->behind[at - 1].count];
    return sums_pool(sums_pool(sums_pool(fit->total, whole, -1), &fit->behind[at - 1], 1), &fit->ahead[at],
                     1);
}

static double neighbour_deviation(const Fit *fit)
{
    const guint count = fit->count - 1;
    g_autofree double *jumps = g_new(double, count);
    for (guint i = 0; i < count; i++)
        jumps[i] = fit->spots[i + 1].y - fit->spots[i].y;
    return fmax(stats_scatter(jumps, count, stats_lower_median(jumps, count), jumps) / G_SQRT2,
                LEAST_DEVIATION);
}

static gboolean add_plainest_cut(Fit *fit, double deviation)
{
    guint best = 0;
    double plainest = 1;
    for (guint at = 1; fit->freedom > 2 && at < fit->count; at++) {
        if (fit->spots[at].cut)
            continue;
        const Sums total = total_if_cut(fit, at);
        const double left = left_by_slope(&total), gain = sqrt(fmax(left_by_slope(&fit->total) - left, 0));
        const double errors = gain / fmax(sqrt(left / (fit->freedom - 1)), LEAST_DEVIATION);
        const double plainness =
            fmax(errors / (fit->spots[at].explained ? EXPLAINED_ERRORS : UNEXPLAINED_ERRORS),
                 gain / deviation / NEIGHBOUR_ERRORS);
        if (plainness > plainest) {
            plainest = plainness;
            best = at;
        }
    }
    if (!best)
        return FALSE;
    fit->spots[best].cut = TRUE;
    sum_up(fit);
    return TRUE;
}

/* A bent line also looks more like a step than a slope, but then the step leaves far more than noise. */
static gboolean a_step_explains_more(const Fit *fit, double deviation)
{
    const double most = fmin(left_by_slope(&fit->total), fit->freedom * pow(NOISE_DEVIATIONS * deviation, 2));
    for (guint at = 1; at < fit->count; at++)
        if (!fit->spots[at].cut && total_if_cut(fit, at).yy <= most)
            return TRUE;
    return FALSE;
}

/* (1 + r) / (1 - r) for the correlation r of neighbouring residuals, from the Durbin-Watson statistic. */
static double inflation(const Fit *fit, double slope)
{
    double squares = 0;
    for (guint i = 1; i < fit->count; i++) {
        const Spot *spot = &fit->spots[i], *last = spot - 1;
        squares += spot->cut ? 0 : pow(spot->y - last->y - slope * (spot->x - last->x), 2);
    }
    return squares > 0 ? CLAMP(4 * left_by_slope(&fit->total) / squares - 1, 1, MOST_INFLATION) : 1;
}

gboolean line_fit(const Spot *spots, guint count, gboolean find_cuts, Line *line)
{
    if (count < LEAST_OCCASIONS)
        return FALSE;
    g_autoptr(GArray) occasions = merge_occasions(spots, count);
    if (occasions->len < LEAST_OCCASIONS)
        return FALSE;
    g_autofree Sums *sums = g_new0(Sums, 2 * (gsize)occasions->len);
    Fit fit = {&g_array_index(occasions, Spot, 0), occasions->len, sums, .ahead = sums + occasions->len};
    sum_up(&fit);
    const double deviation = neighbour_deviation(&fit);
    for (int cuts = 0; find_cuts && cuts < MOST_CUTS && add_plainest_cut(&fit, deviation);)
        cuts++;
    if (fit.freedom < 2 || !(fit.total.xx > 0) || a_step_explains_more(&fit, deviation))
        return FALSE;

    const double slope = fit.total.xy / fit.total.xx;
    const double variance = fmax(left_by_slope(&fit.total) / fit.freedom, LEAST_DEVIATION * LEAST_DEVIATION);
    line->slope = (Estimate){slope, variance * inflation(&fit, slope), 1 / fit.total.xx, 0, fit.freedom};
    line->start = fit.ahead[0].y + slope * (spots[0].x - fit.ahead[0].x);
    return TRUE;
}
