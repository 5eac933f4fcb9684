/* JUnit's XML: a test for each figure that gates. A regression fails, and what stayed open is skipped. */
#include "reports/pages/formats.h"
#include "reports/pages/wording.h"

typedef enum { RESULT_PASSED, RESULT_FAILED, RESULT_SKIPPED, RESULT_COUNT } Result;

typedef struct {
    GString *body;
    guint counts[RESULT_COUNT];
} TestSuite;

static void add_test(TestSuite *suite, const Pair *pair, const Subject *subject, const char *aspect,
                     Result result, const char *message)
{
    g_autofree char *title = pair_title(pair);
    g_autofree char *open =
        g_markup_printf_escaped("<testcase classname=\"%s\" name=\"%s: %s\">", title, subject->text, aspect);
    g_autofree char *inner =
        result == RESULT_FAILED    ? g_markup_printf_escaped("<failure message=\"%s\"/>", message)
        : result == RESULT_SKIPPED ? g_markup_printf_escaped("<skipped message=\"%s\"/>", message)
                                   : g_markup_printf_escaped("<system-out>%s</system-out>", message);
    g_string_append_printf(suite->body, "    %s%s</testcase>\n", open, inner);
    suite->counts[result]++;
}

static void add_row(TestSuite *suite, const Row *row, const Comparison *comparison)
{
    const Change *change = &row->change;
    g_autofree char *interval = wording_interval(change);
    g_autofree char *remark = wording_remark(row, comparison);
    g_autofree char *message =
        g_strdup_printf("%s: ratio %.3f%s%s%s%s", change_verdict_name(change), change_ratio(change),
                        *interval ? ", interval " : "", interval, *remark ? ", " : "", remark);
    const Result result = row_is_regression(row, comparison)        ? RESULT_FAILED
                          : change->verdict == VERDICT_INCONCLUSIVE ? RESULT_SKIPPED
                                                                    : RESULT_PASSED;
    add_test(suite, row->pair, change->subject, rule_phase_name(change->phase), result, message);
}

void comparison_print_junit(const Comparison *comparison, FILE *stream)
{
    g_autoptr(GString) body = g_string_new(NULL);
    TestSuite suite = {body, {0}};
    for (guint i = 0; i < comparison->findings->len; i++) {
        const Finding *finding = comparison->findings->pdata[i];
        const Result result = finding->kind == FINDING_BROKEN  ? RESULT_FAILED
                              : finding->kind == FINDING_FIXED ? RESULT_PASSED
                                                               : RESULT_SKIPPED;
        g_autofree char *text = finding_text(finding);
        add_test(&suite, finding->pair, finding->subject, finding_names[finding->kind], result, text);
    }
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        if (change_gates(&row->change, &comparison->options) || change_is_called(&row->change))
            add_row(&suite, row, comparison);
    }

    g_autofree char *name =
        g_markup_printf_escaped("fftlab: %s against %s", comparison->new_name, comparison->base_name);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n"
            "%s  </testsuite>\n</testsuites>\n",
            name, suite.counts[RESULT_PASSED] + suite.counts[RESULT_FAILED] + suite.counts[RESULT_SKIPPED],
            suite.counts[RESULT_FAILED], suite.counts[RESULT_SKIPPED], body->str);
}
