#include "reports/print/junit.h"

#include <string.h>

#include "base/text.h"
#include "reports/print/printer.h"

enum { GROUP, NAME, RESULT, MESSAGE };

Table *page_add_tests(Page *page)
{
    static const Column columns[] = {
        {.title = "group"}, {.title = "name"}, {.title = "result"}, {.title = "message"}, {0}};
    return page_add_table(page, columns);
}

void tests_add(Table *tests, const char *group, const char *name, TestResult result, const char *message)
{
    table_add(tests, cell_text(group));
    table_add(tests, cell_text(name));
    table_add(tests, cell_integer(result));
    table_add(tests, cell_text(message));
}

/* XML has no way to write most control characters, U+FFFE or U+FFFF: those two become U+FFFD. */
static void put(FILE *stream, const char *before, const char *text, const char *after)
{
    g_autofree char *shown = text_printable(text);
    for (char *at = shown; (at = strstr(at, "\xEF\xBF")); at++)
        if (at[2] == '\xBE' || at[2] == '\xBF')
            at[2] = '\xBD';
    g_autofree char *escaped = g_markup_escape_text(shown, -1);
    fprintf(stream, "%s%s%s", before, escaped, after);
}

static void put_test(FILE *stream, const Cell *cells)
{
    put(stream, "    <testcase classname=\"", cells[GROUP].text, "\"");
    put(stream, " name=\"", cells[NAME].text, "\">");
    const TestResult result = (TestResult)cells[RESULT].number;
    if (result == TEST_PASSED)
        put(stream, "<system-out>", cells[MESSAGE].text, "</system-out>");
    else
        put(stream, result == TEST_FAILED ? "<failure message=\"" : "<skipped message=\"",
            cells[MESSAGE].text, "\"/>");
    fputs("</testcase>\n", stream);
}

static gboolean print(const Page *page, const Destination *destination, GError **error G_GNUC_UNUSED)
{
    FILE *stream = destination->stream;
    const Table *tests = ((const Block *)page->blocks->pdata[0])->table;
    guint counts[TEST_RESULT_COUNT] = {0};
    for (guint row = 0; row < table_count_rows(tests); row++)
        counts[(TestResult)table_cell(tests, row, RESULT)->number]++;

    g_autofree char *name = prose_to_text(tests->caption);
    put(stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", name, "\"");
    fprintf(stream, " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n", table_count_rows(tests),
            counts[TEST_FAILED], counts[TEST_SKIPPED]);
    for (guint row = 0; row < table_count_rows(tests); row++)
        put_test(stream, table_cell(tests, row, 0));
    fputs("  </testsuite>\n</testsuites>\n", stream);
    return TRUE;
}

const Printer printer_junit = {"junit", FOR_CI, print};
