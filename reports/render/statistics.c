#include "reports/render/functions.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "db/model/summary.h"

/* What an aggregate has collected: its first argument, and its second if it has one. */
typedef struct {
    GArray *x;
    GArray *y;
} Points;

typedef struct {
    double intercept, slope, slope_margin, r2;
} Line;

typedef struct {
    const char *name;
    double (*of)(double);
} Scalar;

typedef struct {
    const char *name;
    int arguments;
    double (*of)(const Points *);
} Aggregate;

static double number(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

static void give(sqlite3_context *context, double value)
{
    if (isfinite(value))
        sqlite3_result_double(context, value);
}

static const double *values(const GArray *array)
{
    return &g_array_index(array, double, 0);
}

/* Half the width of a 95% interval, in standard errors. */
static double t95(double degrees_of_freedom)
{
    return degrees_of_freedom >= 1 ? gsl_cdf_tdist_Pinv(0.975, degrees_of_freedom) : NAN;
}

static double median(const Points *points)
{
    return summary_quantile(points->x, 0.5);
}

static double quantile(const Points *points)
{
    return summary_quantile(points->x, CLAMP(values(points->y)[0], 0, 1));
}

static double geomean(const Points *points)
{
    double sum = 0;
    for (guint i = 0; i < points->x->len; i++)
        sum += values(points->x)[i] > 0 ? log(values(points->x)[i]) : NAN;
    return exp(sum / points->x->len);
}

static double stdev(const Points *points)
{
    return points->x->len > 1 ? gsl_stats_sd(values(points->x), 1, points->x->len) : NAN;
}

static Line fit(const Points *points)
{
    const guint n = points->x->len;
    Line line = {NAN, NAN, NAN, NAN};
    double covariance[3];
    double residual = 0;
    if (n < 2)
        return line;
    gsl_fit_linear(values(points->x), 1, values(points->y), 1, n, &line.intercept, &line.slope,
                   &covariance[0], &covariance[1], &covariance[2], &residual);
    line.slope_margin = t95(n - 2) * sqrt(covariance[2]);
    line.r2 = 1 - residual / gsl_stats_tss(values(points->y), 1, n);
    return line;
}

/* Weighs each point by 1 / y^2, so that a short time counts as much as a long one. */
static Line fit_relative(const Points *points)
{
    const guint n = points->x->len;
    Line line = {NAN, NAN, NAN, NAN};
    double unused[4];
    g_autofree double *weights = g_new(double, n);
    for (guint i = 0; i < n; i++)
        weights[i] = pow(values(points->y)[i], -2);
    if (n >= 2)
        gsl_fit_wlinear(values(points->x), 1, weights, 1, values(points->y), 1, n, &line.intercept,
                        &line.slope, &unused[0], &unused[1], &unused[2], &unused[3]);
    return line;
}

static double relative_intercept(const Points *points)
{
    return fit_relative(points).intercept;
}

static double relative_slope(const Points *points)
{
    return fit_relative(points).slope;
}

static double fit_intercept(const Points *points)
{
    return fit(points).intercept;
}

static double fit_slope(const Points *points)
{
    return fit(points).slope;
}

static double fit_slope_margin(const Points *points)
{
    return fit(points).slope_margin;
}

static double fit_r2(const Points *points)
{
    return fit(points).r2;
}

static void call_scalar(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    const Scalar *scalar = sqlite3_user_data(context);
    give(context, scalar->of(number(arguments[0])));
}

static void call_pow(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    const double base = number(arguments[0]);
    const double exponent = number(arguments[1]);
    give(context, isnan(base + exponent) ? NAN : pow(base, exponent));
}

static void collect(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const double x = number(arguments[0]);
    const double y = number(arguments[count - 1]);
    Points *points = isfinite(x + y) ? sqlite3_aggregate_context(context, sizeof *points) : NULL;
    if (!points)
        return;
    if (!points->x)
        *points = (Points){g_array_new(FALSE, FALSE, sizeof x), g_array_new(FALSE, FALSE, sizeof y)};
    g_array_append_val(points->x, x);
    g_array_append_val(points->y, y);
}

static void conclude(sqlite3_context *context)
{
    const Aggregate *aggregate = sqlite3_user_data(context);
    const Points *points = sqlite3_aggregate_context(context, 0);
    if (!points)
        return;
    give(context, aggregate->of(points));
    g_array_unref(points->x);
    g_array_unref(points->y);
}

void functions_add_statistics(sqlite3 *db)
{
    static const Scalar scalars[] = {
        {"ln", log},    {"log2", log2},   {"log10", log10}, {"exp", exp},
        {"sqrt", sqrt}, {"floor", floor}, {"ceil", ceil},   {"t95", t95},
    };
    static const Aggregate aggregates[] = {
        {"median", 1, median},
        {"relative_slope", 2, relative_slope},
        {"relative_intercept", 2, relative_intercept},
        {"quantile", 2, quantile},
        {"geomean", 1, geomean},
        {"stdev", 1, stdev},
        {"fit_slope", 2, fit_slope},
        {"fit_intercept", 2, fit_intercept},
        {"fit_r2", 2, fit_r2},
        {"fit_slope_margin", 2, fit_slope_margin},
    };
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
        sqlite3_create_function(db, scalars[i].name, 1, flags, (void *)&scalars[i], call_scalar, NULL, NULL);
    sqlite3_create_function(db, "pow", 2, flags, NULL, call_pow, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(aggregates); i++)
        sqlite3_create_function(db, aggregates[i].name, aggregates[i].arguments, flags,
                                (void *)&aggregates[i], NULL, collect, conclude);
}
