/* A comparison as tests for CI. */
#include "reports/pages/reasons.h"
#include "reports/pages/records.h"
#include "reports/print/junit.h"

/* Takes `line`, which may be NULL. */
static void add_line(Prose *lines, const char *lead, char *line)
{
    if (line)
        prose_add(lines, "%s: %s", lead, line);
    g_free(line);
}

/* What every failure of a pair ends with. */
static void describe_pair(Prose *lines, const Pair *pair)
{
    for (guint i = 0; i < pair->odd_runs->len; i++)
        if (g_array_index(pair->odd_runs, OddRun, i).bad)
            add_line(lines, "set aside", reason_of_odd_run(&g_array_index(pair->odd_runs, OddRun, i)));
    prose_add(lines, "what differs:%s", pair->differences->len ? "" : " nothing that was recorded");
    for (guint i = 0; i < pair->differences->len; i++) {
        const Difference *difference = pair->differences->pdata[i];
        prose_add(lines, "  %s: %s -> %s", difference->label, difference->base, difference->new);
    }
}

static void add_test(Table *tests, const Pair *pair, const Subject *subject, const char *aspect,
                     TestResult result, const char *message, Prose *lines)
{
    if (result == TEST_FAILED)
        describe_pair(lines, pair);
    g_autofree char *title = pair_title(pair);
    g_autofree char *name = g_strconcat(subject->text, ": ", aspect, NULL);
    g_autofree char *body = prose_join(lines, "\n", "\n");
    tests_add(tests, title, name, result, message, body);
}

static void add_row(Table *tests, const Row *row, const Comparison *comparison)
{
    const Change *change = &row->change;
    g_autofree char *interval = cell_to_text(cell_interval(change->low, change->high));
    g_autofree char *remark = row_remark(row, comparison);
    g_autofree char *message =
        g_strdup_printf("%s: ratio %.3f%s%s%s%s", change_verdict_name(change), change_ratio(change),
                        *interval ? ", interval " : "", interval, *remark ? ", " : "", remark);
    g_autoptr(Prose) lines = prose_new();
    if (change_is_called(change)) {
        add_line(lines, "base", cell_to_text(cell_quantity(change->base_value, change->subject->unit)));
        add_line(lines, "new", cell_to_text(cell_quantity(change->new_value, change->subject->unit)));
        add_line(lines, "why", reason_of_kernels(row));
        add_line(lines, "known", reason_of_acceptance(row, comparison));
    }
    const gboolean open = row->accepted || change->verdict == VERDICT_INCONCLUSIVE;
    const TestResult result = row_is_regression(row, comparison) ? TEST_FAILED
                              : open                             ? TEST_SKIPPED
                                                                 : TEST_PASSED;
    add_test(tests, row->pair, change->subject, rule_phase_name(change->phase), result, message, lines);
}

static void add_finding(Table *tests, const Finding *finding)
{
    const TestResult result = finding_is_regression(finding)   ? TEST_FAILED
                              : finding->kind == FINDING_FIXED ? TEST_PASSED
                                                               : TEST_SKIPPED;
    g_autofree char *message = finding_text(finding);
    g_autoptr(Prose) lines = prose_new();
    if (result == TEST_FAILED)
        prose_add(lines, "%s", message);
    add_test(tests, finding->pair, finding->subject, finding_names[finding->kind], result, message, lines);
}

Page *records_of_tests(const Comparison *comparison)
{
    Page *page = page_new();
    Table *tests = page_add_tests(page);
    prose_add(tests->caption, "fftlab: %s against %s", comparison->new_name, comparison->base_name);
    if (comparison->shortfall)
        tests_add(tests, "fftlab", "enough cases were checked", TEST_ERROR, comparison->shortfall, "");
    for (guint i = 0; i < comparison->findings->len; i++)
        add_finding(tests, comparison->findings->pdata[i]);
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        if (change_gates(&row->change, &comparison->options) || change_is_called(&row->change))
            add_row(tests, row, comparison);
    }
    return page;
}
