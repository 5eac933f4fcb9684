#include <string.h>

#include "reports/print/escape.h"

static void assert_tex(const char *text, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    escape_tex(out, text);
    g_assert_cmpstr(out->str, ==, expected);
}

static void test_known_answers(void)
{
    assert_tex("a_b 5% $#&{}", "a\\_b 5\\% \\$\\#\\&\\{\\}");
    assert_tex("\\input", "\\textbackslash{}input");
    assert_tex("a\n\nb\t--", "a  b -{}-{}");
    assert_tex("2²⁰×10⁻⁷", "2\\textsuperscript{20}×10\\textsuperscript{\\textminus7}");
    assert_tex("Zoë e\u0301", "Zoë é");
    assert_tex("Ая", "\\Letter{0410}{\\Cyrillic{65}}\\Letter{044F}{\\Cyrillic{31}}");
    assert_tex("ъ", "\\Letter{044A}{\\Cyrillic{127}}");
    assert_tex("ế", "\\Letter{1EBF}{\\Acute{ê}}");
    assert_tex("中", "\\CodePoint{4E2D}");
    assert_tex("\xff", "\\CodePoint{FFFD}");
}

static char *random_text(GRand *dice)
{
    static const char *const pieces[] = {"\\", "{",  "}",   "%",  "$",  "#",    "^^",   "`",
                                         "'",  "\"", "\n",  "\r", "\t", "\x01", "\xc3", "Я",
                                         "中", "²",  "1.5", "a",  " ",  "@",    "~",    "\u2028"};
    GString *text = g_string_new(NULL);
    for (int count = g_rand_int_range(dice, 0, 40); count > 0; count--)
        g_string_append(text, pieces[g_rand_int_range(dice, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

static void test_tex_holds_only_our_commands(void)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autofree char *text = random_text(dice);
        g_autoptr(GString) out = g_string_new(NULL);
        escape_tex(out, text);
        g_assert_true(g_regex_match_simple("^(\\\\[{}%$#]|\\\\(text[a-z]+|Break|CodePoint)\\{[0-9A-F]*\\}|"
                                           "\\\\Letter\\{042F\\}\\{\\\\Cyrillic\\{23\\}\\}|[a @.15])*\\z",
                                           out->str, 0, 0));
    }
}

static void test_gnuplot_strings_stay_closed(void)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autofree char *text = random_text(dice);
        g_autoptr(GString) string = g_string_new(NULL);
        escape_gnuplot(string, text);
        g_assert_true(g_regex_match_simple("^'[^'\\n\\r]*'\\z", string->str, G_REGEX_RAW, 0));
    }
}

static void test_long_text_is_cut(void)
{
    g_autofree char *text = g_strnfill(100000, ' ');
    g_autoptr(GString) out = g_string_new(NULL);
    escape_tex(out, text);
    g_assert_cmpint(g_utf8_strlen(out->str, -1), ==, ESCAPE_MAX_CHARACTERS + 1);
    g_assert_true(g_str_has_suffix(out->str, "…"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/escape/known-answers", test_known_answers);
    g_test_add_func("/escape/tex-holds-only-our-commands", test_tex_holds_only_our_commands);
    g_test_add_func("/escape/gnuplot-strings-stay-closed", test_gnuplot_strings_stay_closed);
    g_test_add_func("/escape/long-text-is-cut", test_long_text_is_cut);
    return g_test_run();
}
