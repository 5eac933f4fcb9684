/* The reader of `fftlab spectrum`: a column of text, as people save it. */
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "bench/spectrum/column.h"

static gboolean read_text(const char *text, const char *name, char decimal, SignalColumn *column,
                          GError **error)
{
    g_autofree char *path = NULL;
    const int fd = g_file_open_tmp(NULL, &path, NULL);
    g_assert_cmpint(write(fd, text, strlen(text)), ==, (gssize)strlen(text));
    close(fd);
    const gboolean read = column_read(path, &(ColumnChoice){name, decimal}, column, error);
    g_unlink(path);
    return read;
}

static void test_every_form_gives_the_same_samples(void)
{
    static const double expected[] = {0.5, -1234.25, 3, 0.05};
    static const struct {
        const char *text, *name;
    } forms[] = {
        {"0.5\n-1234.25\n3\n0.05"},
        {"\xEF\xBB\xBFvolts\r\n0.5\r\n\r\n-1234.25\r\n3\r\n0.05\r\n"},
        {"0,5\n-1234,25\n3\n0,05\n"},
        {"Run 7, second try\n\nvolts\n\"0,5\"\n\"-1.234,25\"\n\"3\"\n\"0,05\"\n"},
        {"  5.0D-01\n \u22121.23425E+03\n +3.\n\uFF10\uFF0E\uFF10\uFF15\n"},
        {"t,v\n0,0.5\n1,-1234.25\n2,3\n3,0.05\n"},
        {"v,t\n0.5,0\n\"-1,234.25\",1\n3,2\n0.05,3\n,\n"},
        {",0\n0,0.5\n1,-1234.25\n2,3\n3,0.05\n"},
        {"sep=;\nZeit;Wert\n0,1;0,5\n0,2;-1\u00A0234,25\n0,3;3\n0,4;0,05\n"},
        {"# t v\n0   0.5\n1\t -1234.25\n# a pause\n2 3\n3 0.05\n", "V"},
        {"0,1 0,5\n0,2 -1234,25\n0,3 3\n0,4 0,05\n"},
        {"Rate,1000\ntime,CH1,CH2\ns,V,V\n0,9,0.5\n1,7,-1234.25\n2,,3\n3,8,0.05\n", "ch2"},
        {"when\ta\tb\n1 May\t1\t0.5\n2 May\t\t-1234.25\n3 May\t0\t3\n4 May\t1\t0.05\n", "3"},
        {"Samples\t4\t4\nX_Dimension\tTime\tTime\nX0\t0\t0\n***End_of_Header***\nX_Value\t1\t2\tComment\n"
         "\t9\t0.5\n\t7\t-1234.25\n\t8\t3\n\t1\t0.05\n",
         "name:2"},
        {"2026-01-01 10:00,0.5\n2026-01-01 10:01,-1234.25\n2026-01-01 10:02,3\n2026-01-01 10:03,0.05\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_test_message("form %zu", i);
        g_auto(SignalColumn) column = {0};
        g_autoptr(GError) error = NULL;
        read_text(forms[i].text, forms[i].name, 0, &column, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(column.values->data, column.values->len * sizeof(double), expected, sizeof expected);
    }
}

static void test_a_refusal_names_its_cause(void)
{
    static const struct {
        const char *text, *cause, *name;
    } cases[] = {
        {"", "no column of numbers"},
        {"1,5\n2,25\n3,5\n", "may be one number or two"},
        {"a;b\n1;1.234\n2;7.000\n3;2.500\n", "decimals or thousands"},
        {"a,b\n1.5,2\n0.5,1\n2.5,3\n", "numbers in 1 (a), 2 (b)"},
        {"t,v\n0,(1)\n1,(2)\n2,3\n3,(1)\n", "with --column"},
        {"a,b\n1.5,2\n0.5,1\n", "--column 'c' does not name", "c"},
        {"a,a\n1.5,2\n0.5,1\n", "--column 'a' does not name", "a"},
        {"v\nN/A\n1\n2\n", "line 2: 'N/A' is no finite"},
        {"1\n#DIV/0!\n2\n", "line 2: '#DIV/0!' is no finite"},
        {"1\n1e999\n2\n", "line 2: '1e999' is no finite"},
        {"v\nabout 1.5\n1\n2\n", "line 2: 'about 1.5' is not a number"},
        {"t,v\nx,5.5\n1,1\n2,3\n3,2\n", "line 2: 'x' is not a number"},
        {"t,v\n0,1.5\n1,\n2,3\n3,2\n", "line 3: a cell is empty"},
        {"t,v\n0,1.5\n1,1,234.5\n2,3\n3,2\n", "line 3: the table has 2 columns"},
        {"0.5\n1.5\n2,5\n", "line 3: '2,5' is not written like"},
        {"day,v\nMon,1.5\nTue,1\nWed,2\nTotal,4.5\n", "line 5: 'Total'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(SignalColumn) column = {0};
        g_autoptr(GError) error = NULL;
        read_text(cases[i].text, cases[i].name, 0, &column, &error);
        g_test_message("case %zu: %s", i, error ? error->message : "read");
        g_assert_true(g_error_matches(error, FFTLAB_ERROR, ERROR_INPUT));
        g_assert_true(error && strstr(error->message, cases[i].cause));
    }
}

static void test_a_doubtful_reading_brings_a_warning(void)
{
    static const struct {
        const char *text, *name;
        double first;
        const char *warning;
    } cases[] = {
        {"\"a\" \"b\"\n\"1\" 0.5 7\n\"2\" 1.5 6\n", "b", 0.5,
         "*line 1 has 2 names for 3 columns, so 'b' may not be column 2;*"},
        {"a;b\nr1;0,5;7\nr2;1,5;6\n", "b", 0.5, "*line 1 has 2 names for 3 columns*"},
        {"Time (s) a b\n0 0.5 7\n1 1.5 6\n", "a", 7, "*line 1 has 4 names for 3 columns*"},
        {"# Columns: t a b\n0 0.5 7\n1 1.5 6\n", "a", 7, "*'a' may not be column 3;*"},
        {"a b (V)\n0.5 7\n1.5 6\n", "a", 0.5},
        {"t,a,remark\n0,0.5\n1,1.5\n", "a", 0.5},
        {"t,a\n0,0.5,late\n1,1.5\n", "a", 0.5},
        {"Trace,CH1\nBlockSize,3\n\n,0.5\n,1.5\n,-1\n", "CH1", 3,
         "*line 2, 'BlockSize', is read as a sample;*"},
        {"Trace,CH1\n# BlockSize,3\n\n,0.5\n,1.5\n,-1\n", "CH1", 0.5},
        {"Length,3,,0,0.5\n,,,1,1.5\n,,,2,-1\n", "5", 0.5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("case %zu", i);
        g_auto(SignalColumn) column = {0};
        g_assert_true(read_text(cases[i].text, cases[i].name, 0, &column, NULL));
        g_assert_cmpfloat(g_array_index(column.values, double, 0), ==, cases[i].first);
        g_assert_cmpuint(column.warnings->len, ==, cases[i].warning != NULL);
        g_assert_true(!cases[i].warning ||
                      g_pattern_match_simple(cases[i].warning, column.warnings->pdata[0]));
    }
}

static void test_the_decimal_mark_settles_a_doubt(void)
{
    g_auto(SignalColumn) one = {0}, two = {0};
    g_assert_true(read_text("1,5\n2,25\n3,5\n", NULL, ',', &one, NULL));
    g_assert_true(read_text("1,5\n2,25\n3,5\n", NULL, '.', &two, NULL));
    g_assert_cmpfloat(g_array_index(one.values, double, 1), ==, 2.25);
    g_assert_cmpfloat(g_array_index(two.values, double, 1), ==, 25);
}

/* Under the sanitizers, this also shows that no text leads the reader astray in memory. */
static void test_any_text_is_read_or_refused(void)
{
    static const char *const pieces[] = {"1",  "0",  "234", ",", ".", ";", "\t", " ",      "\n", "\n",
                                         "\n", "\"", "-",   "e", "#", "x", "|",  "\u2212", "NaN"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int left = g_rand_int_range(random, 0, 40); left > 0; left--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_auto(SignalColumn) column = {0};
        g_autoptr(GError) error = NULL;
        if (read_text(text->str, round % 2 ? "2" : NULL, "\0.,"[round % 3], &column, &error))
            g_assert_cmpuint(column.values->len, >, 0);
        else
            g_assert_error(error, FFTLAB_ERROR, ERROR_INPUT);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/column/forms", test_every_form_gives_the_same_samples);
    g_test_add_func("/column/refusals", test_a_refusal_names_its_cause);
    g_test_add_func("/column/doubts", test_a_doubtful_reading_brings_a_warning);
    g_test_add_func("/column/decimal", test_the_decimal_mark_settles_a_doubt);
    g_test_add_func("/column/any-text", test_any_text_is_read_or_refused);
    return g_test_run();
}
