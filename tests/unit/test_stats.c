#include <math.h>

#include "reports/regress/stats.h"

#define assert_near(value, expected, within) g_assert_cmpfloat(fabs((value) - (expected)), <=, (within))

static Moments moments_of(const double *values, int count)
{
    Moments moments = {0};
    for (int i = 0; i < count; i++)
        moments_add(&moments, values[i]);
    return moments;
}

/* The expected figures are SciPy's: ttest_ind(b, a, equal_var=False). */
static void test_welch(void)
{
    const Moments a = moments_of((double[]){1, 2, 3, 4, 5}, 5), b = moments_of((double[]){4, 7, 10}, 3);
    const Estimate estimate = estimate_welch(&a, &b);
    assert_near(estimate.difference, 4, 1e-12);
    assert_near(estimate.freedom, 2.684932, 1e-5);
    assert_near(estimate_p_value(&estimate, 0), 0.1326045, 1e-6);
    g_assert_cmpfloat(estimate_p_value(&estimate, 4.5), ==, 1);

    const Estimate equal = estimate_welch(&a, &a);
    assert_near(estimate_half_width(&equal), 2.306004, 1e-4); /* t for 8 degrees, times an error of 1 */
}

static void test_few_replicates(void)
{
    const Moments one = moments_of((double[]){9}, 1), five = moments_of((double[]){1, 2, 3, 4, 5}, 5);
    const Estimate none = estimate_welch(&one, &one), borrowed = estimate_welch(&five, &one);
    g_assert_true(isnan(estimate_half_width(&none)));
    g_assert_cmpfloat(estimate_p_value(&none, 0), ==, 1);
    assert_near(estimate_error(&borrowed), sqrt(2.5 * 1.2), 1e-12);
    g_assert_cmpfloat(borrowed.freedom, ==, 4);
}

static void test_merge(void)
{
    const double values[] = {3, 1, 4, 1, 5, 9, 2};
    Moments parts = moments_of(values, 3);
    const Moments rest = moments_of(values + 3, 4);
    moments_merge(&parts, &rest);
    g_assert_cmpint(parts.count, ==, 7);
    assert_near(parts.mean, 25.0 / 7, 1e-12);
    assert_near(parts.squares, 137 - 625.0 / 7, 1e-12);
}

static double holm(const double *values, guint count)
{
    g_autoptr(GArray) p_values = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(p_values, values, count);
    return stats_holm_cutoff(p_values, 0.05);
}

static void test_holm(void)
{
    g_assert_cmpfloat(holm((double[]){0.04, 0.015, 0.005, 0.03}, 4), ==, 0.015);
    g_assert_cmpfloat(holm((double[]){0.04, 0.015, 0.005, 0.02}, 4), ==, 0.04);
    g_assert_cmpfloat(holm((double[]){0.02, 0.02, 0.02}, 3), <, 0);
}

/* Moderates twenty spreads, the first of them `first` and the others growing by `step`. */
static Estimate moderate_first(double first, double step)
{
    Estimate estimates[20];
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (int i = 0; i < 20; i++) {
        estimates[i] = (Estimate){.spread = i ? 1e-4 * pow(step, i) : first, .weight = 0.4, .freedom = 4};
        g_ptr_array_add(list, &estimates[i]);
    }
    estimates_moderate(list);
    return estimates[0];
}

static void test_moderation(void)
{
    g_assert_cmpfloat(moderate_first(1e-6, 1).spread, >, 3e-5);
    g_assert_cmpfloat(moderate_first(1e-2, 1).spread, ==, 1e-2);
    assert_near(moderate_first(1e-4, 1).freedom, 10, 1e-9);
    g_assert_cmpfloat(moderate_first(1e-4, 2).freedom, <, 4.2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stats/welch", test_welch);
    g_test_add_func("/stats/few-replicates", test_few_replicates);
    g_test_add_func("/stats/merge", test_merge);
    g_test_add_func("/stats/holm", test_holm);
    g_test_add_func("/stats/moderation", test_moderation);
    return g_test_run();
}
