#include <math.h>
#include <string.h>

#include "base/spelling.h"

static void test_numbers(void)
{
    static const struct {
        const char *text;
        char mark;
        double value;
    } good[] = {
        {"1234.5", ',', 1234.5},
        {"1234,5", '.', 1234.5},
        {"1,234.5", ',', 1234.5},
        {"1.234,5", '.', 1234.5},
        {"1 234,5", '.', 1234.5},
        {"1'234.5", '.', 1234.5},
        {"1,234", '.', 1234},
        {"1,234", ',', 1.234},
        {"0,234", '.', 0.234},
        {"3,7772E-05", '.', 3.7772e-5},
        {"1.048.576", '.', 1048576},
        {"1\u00A0024", '.', 1024},
        {".5", '.', 0.5},
        {"-2", '.', -2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        g_assert_cmpfloat(spelling_read_number(good[i].text, good[i].mark), ==, good[i].value);

    static const char *const bad[] = {"",    "inf",   "0x10", "1.2.3",   "1,2,3",
                                      "1 2", "1e999", "2 ms", "1.5 000", "-"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_true(isnan(spelling_read_number(bad[i], '.')));
}

static void test_any_double_comes_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int i = 0; i < 10000; i++) {
        const double value = pow(10, g_rand_double_range(random, -20, 12));
        spelling_write_number(value, text);
        g_assert_cmpfloat(spelling_read_number(text, '.'), ==, value);
        g_assert_cmpfloat(spelling_read_number(g_strdelimit(text, ".", ','), ','), ==, value);
    }
    g_assert_cmpstr(spelling_write_number(0.003114, text), ==, "0.003114");
}

static void test_lost_digits(void)
{
    g_assert_true(spelling_is_rounded("1.05E+06", 1050000));
    g_assert_false(spelling_is_rounded("1.048576E+06", 1048576));
    g_assert_false(spelling_is_rounded("1e+05", 100000));
}

static void test_dates(void)
{
    static const char *const dates[][2] = {
        {"2026-03-01", "2026-03-01T00:00:00.000000Z"},
        {"01.03.2026 10:20", "2026-03-01T10:20:00.000000Z"},
        {"2026-03-01T00:20:30.000001+01:00", "2026-02-28T23:20:30.000001Z"},
        {"1.3.2026 9:05", "2026-03-01T09:05:00.000000Z"},
        {"2026/3/1", "2026-03-01T00:00:00.000000Z"},
        {"2026-03-01 09:05:07 UTC", "2026-03-01T09:05:07.000000Z"},
        {"2026-03-01T09:05:07.5", "2026-03-01T09:05:07.500000Z"},
        {"2026-03-01T09:05:07.5-01:00", "2026-03-01T10:05:07.500000Z"},
        {"3/1/2026", NULL},
        {"2026-02-30", NULL},
        {"01/03/2026", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(dates); i++) {
        g_autofree char *time = spelling_read_date(dates[i][0]);
        g_assert_cmpstr(time, ==, dates[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spelling/numbers", test_numbers);
    g_test_add_func("/spelling/any-double-comes-back", test_any_double_comes_back);
    g_test_add_func("/spelling/lost-digits", test_lost_digits);
    g_test_add_func("/spelling/dates", test_dates);
    return g_test_run();
}
