#include <glib/gstdio.h>
#include <string.h>

#include "reports/render/functions.h"
#include "reports/render/template.h"

static sqlite3 *db;

/* The expansion, or the error's message. */
static char *expand(const char *sql, const char *template)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *sql_path = g_build_filename(folder, "t.sql", NULL);
    g_autofree char *tex_path = g_build_filename(folder, "t.tex", NULL);
    g_file_set_contents(sql_path, sql, -1, NULL);
    g_file_set_contents(tex_path, template, -1, NULL);

    g_autoptr(Queries) queries = queries_new(db, NULL);
    g_autoptr(Workspace) workspace = workspace_new(NULL, NULL);
    const Templates templates = {folder, queries, workspace, NULL, TRUE};
    GString *out = g_string_new(NULL);
    if (!queries_load(queries, sql_path, &error) || !template_expand(&templates, "t.tex", out, &error))
        g_string_assign(out,
                        strstr(error->message, "/t.") ? strstr(error->message, "/t.") + 1 : error->message);
    g_unlink(sql_path);
    g_unlink(tex_path);
    g_rmdir(folder);
    return g_string_free(out, FALSE);
}

static void assert_expands(const char *template, const char *expected)
{
    g_autofree char *text = expand("-- name: outer\nSELECT 1 AS n, 'a_b' AS s UNION SELECT 2, NULL;\n"
                                   "-- A comment.\n-- name: inner\nSELECT :n * 10 AS m WHERE :n > 1;\n"
                                   "-- name: word\nSELECT 'put' AS text;\n",
                                   template);
    g_assert_cmpstr(text, ==, expected);
}

static void test_tags(void)
{
    assert_expands("<<for outer>><<n>>:<<s>><<unless last>>, <<end>><<end>>", "1:a\\_b, 2:\\Missing{}");
    assert_expands("<<for outer>><<for inner>><<n>>-<<m>><<else>>none <<end>><<end>>", "none 2-20");
    assert_expands("<<for outer>><<if s>>S<<else>>s<<end>><<if inner>>I<<end>><<end>>", "SsI");
    assert_expands("a\n<<for outer>>\n  <<if first>>\nb\n  <<end>>\n<<end>>\nc\n", "a\nb\nc\n");
    assert_expands("a<<into list>>b<<end>>c <<outer.n>>", "ac 1");
}

static void test_a_value_cannot_extend_a_command(void)
{
    assert_expands("\\in<<word.text>>", "\\in put");
}

static void test_errors_name_their_place(void)
{
    assert_expands("\n<<for outer>><<x>><<end>>", "t.tex:2: there is no column 'x' here");
    assert_expands("<<if other>><<end>>", "t.tex:1: there is no query or column 'other'");
    assert_expands("<<inner.m>>", "t.tex:1: no enclosing loop has a column for the parameter :n");
    assert_expands("\n\n<<for outer>>", "t.tex:3: this block has no <<end>>");
    assert_expands("<<end>>", "t.tex:1: this <<else>> or <<end>> closes nothing");
    g_autofree char *message = expand("SELECT 1;\n\nSELECT x;", "");
    g_assert_cmpstr(message, ==, "t.sql:3: no such column: x");
}

/* Over four points near the line y = 1 + 2x, and a row of NULLs. */
static void assert_sql(const char *expression, const char *expected)
{
    g_autofree char *sql = g_strdup_printf(
        "WITH t(x, y) AS (VALUES (1, 3.1), (2, 4.9), (3, 6.9), (4, 9.1), (NULL, NULL)) SELECT %s FROM t",
        expression);
    sqlite3_stmt *statement = NULL;
    g_assert_cmpint(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), ==, SQLITE_OK);
    g_assert_cmpint(sqlite3_step(statement), ==, SQLITE_ROW);
    g_assert_cmpstr((const char *)sqlite3_column_text(statement, 0), ==, expected);
    sqlite3_finalize(statement);
}

static void test_statistics(void)
{
    assert_sql("median(x)", "2.5");
    assert_sql("sig(geomean(x), 5)", "2.2134");
    assert_sql("geomean(x - 1)", NULL);
    assert_sql("sig(stdev(x), 4)", "1.291");
    assert_sql("sig(fit_intercept(x, y)) || ' ' || sig(fit_slope(x, y))", "1.00 2.00");
    assert_sql("sig(fit_slope_margin(x, y))", "0.272"); /* 4.303 * sqrt(0.04 / 2 / 5) */
    assert_sql("sig(fit_r2(x, y))", "0.998");
    assert_sql("sig(relative_intercept(x, 3 + 5 * x)) || ' ' || sig(relative_slope(x, 3 + 5 * x))",
               "3.00 5.00");
    assert_sql("fit_slope(1, y)", NULL);
    assert_sql("median(NULL)", NULL);
    assert_sql("ln(0)", NULL);
}

static void test_digits_follow_the_noise(void)
{
    assert_sql("digits(1.23456, 0.2)", "1.2");
    assert_sql("digits(1.23456, 0.02)", "1.23");
    assert_sql("digits(1.23456, 0.00001)", "1.235");
    assert_sql("digits(1.23456, NULL)", "1.23");
    assert_sql("digits(4635.2, 0.1)", "4600");
    assert_sql("digits(NULL, 0.1)", NULL);
    assert_sql("sig(9.996)", "10.0");
    assert_sql("sig(-2.5e-7, 2)", "−2.5×10⁻⁷");
    assert_sql("fixed(-0.001, 2)", "0.00");
    assert_sql("duration(0.01742)", "17.4\u00A0µs");
    assert_sql("duration(999.9)", "1.00\u00A0s");
}

static void test_wording(void)
{
    assert_sql("size_label(1048576) || ' ' || size_label('64x151')", "2²⁰ 64×151");
    assert_sql("part_of(3, 8, 'case') || '; ' || part_of(8, 8, 'case') || '; ' || part_of(0, 8, 'case')",
               "3 of the 8\u00A0cases; all 8\u00A0cases; none of the 8\u00A0cases");
    assert_sql("part_of(1, 1, 'case') || '; ' || part_of(0, 1, 'case')", "the one case; no case");
    assert_sql("plural(1, 'case') || plural(2, 'launch', 'launches')", "1\u00A0case2\u00A0launches");
    assert_sql("clip('Привет', 4)", "При…");
    assert_sql("listing(x)", "1, 2, 3 and 4");
    assert_sql("listing(coalesce(x, 5))", "1, 2, 3 and 2 more");
    assert_sql("'580.9' < '580.65.06' COLLATE version", "1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    sqlite3_open(":memory:", &db);
    functions_add_statistics(db);
    functions_add_wording(db);
    g_test_add_func("/template/tags", test_tags);
    g_test_add_func("/template/a-value-cannot-extend-a-command", test_a_value_cannot_extend_a_command);
    g_test_add_func("/template/errors-name-their-place", test_errors_name_their_place);
    g_test_add_func("/template/statistics", test_statistics);
    g_test_add_func("/template/digits-follow-the-noise", test_digits_follow_the_noise);
    g_test_add_func("/template/wording", test_wording);
    const int status = g_test_run();
    sqlite3_close(db);
    return status;
}
