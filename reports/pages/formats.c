#include "reports/pages/formats.h"

#include "base/text.h"
#include "reports/pages/page.h"
#include "reports/pages/records.h"
#include "reports/pages/wording.h"

/* What fits on a screen, for each device. An aside is a change in another phase that is no regression. */
enum { MOST_ROWS = 15, MOST_ASIDES = 3, MOST_FINDINGS_OF_A_KIND = 5 };

gboolean format_parse(const char *text, Format last, Format *format, GError **error)
{
    const char *names[] = {"text", "markdown", "csv", "json", "junit", NULL};
    names[last + 1] = NULL;
    const int index = text ? text_choose(text, names, "a format", error) : FORMAT_TEXT;
    *format = (Format)MAX(index, 0);
    return index >= 0;
}

static void add_cells(GPtrArray *cells, const Row *row, const Comparison *comparison)
{
    const Change *change = &row->change;
    strings_add(cells, "%s", change->subject->text);
    strings_add(cells, "%s", rule_phase_name(change->phase));
    g_ptr_array_add(cells, wording_value(change->base_value, change->subject->unit));
    g_ptr_array_add(cells, wording_value(change->new_value, change->subject->unit));
    strings_add(cells, "%.3f", change_ratio(change));
    g_ptr_array_add(cells, wording_interval(change));
    strings_add(cells, "%s", change_verdict_name(change));
    g_ptr_array_add(cells, wording_remark(row, comparison));
}

static void print_rows(Page *page, const Comparison *comparison, const Pair *pair, const GPtrArray *rows,
                       gboolean all)
{
    g_autoptr(GPtrArray) cells = strings_new((const char *const[]){"case", "phase", "base", "new", "ratio",
                                                                   "95% interval", "verdict", "note", NULL});
    guint shown = 0, hidden = 0, asides = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row->pair != pair)
            continue;
        const gboolean aside = !row_is_principal(row, comparison) && !row_is_regression(row, comparison);
        if (!all && (shown == MOST_ROWS || (aside && asides++ >= MOST_ASIDES))) {
            hidden++;
        } else {
            add_cells(cells, row, comparison);
            shown++;
        }
    }
    page_table(page, "llrrrrll", cells);
    if (hidden) {
        g_autofree char *more = g_strdup_printf("... and %u more; --all lists everything.", hidden);
        page_paragraph(page, more);
    }
}

static void print_findings(Page *page, const Comparison *comparison, const Pair *pair, guint most)
{
    static const char *const headings[FINDING_COUNT] = {
        "No longer working", "Less accurate", "More workspace", "Failing, but no regression",
        "Not compared",      "Missing",       "Working again"};
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        g_autoptr(GPtrArray) items = strings_new(NULL);
        guint count = 0;
        for (guint i = 0; i < comparison->findings->len; i++) {
            const Finding *finding = comparison->findings->pdata[i];
            if (finding->pair == pair && finding->kind == kind && count++ < most) {
                g_autofree char *text = finding_text(finding);
                strings_add(items, "%s: %s", finding->subject->text, text);
            }
        }
        if (count > most)
            strings_add(items, "... and %u more", count - most);
        page_list(page, headings[kind], items);
    }
}

static void print_pair(Page *page, const Comparison *comparison, const Pair *pair, const GPtrArray *rows,
                       gboolean all)
{
    g_autofree char *base = wording_side(pair->base);
    g_autofree char *new = wording_side(pair->new);
    g_autoptr(GPtrArray) sides = strings_new(NULL);
    strings_add(sides, "base: %s", base);
    strings_add(sides, "new:  %s", new);
    g_autofree char *title = pair_title(pair);
    page_list(page, title, sides);

    print_rows(page, comparison, pair, rows, all);
    print_findings(page, comparison, pair, all ? G_MAXUINT : MOST_FINDINGS_OF_A_KIND);

    g_autoptr(GPtrArray) differences = wording_differences(pair);
    if (!differences->len && pair->base->len && pair->new->len)
        strings_add(differences, "nothing that was recorded");
    page_list(page, "What differs between the sides", differences);
}

static void print_page(Page *page, const Comparison *comparison, gboolean all)
{
    g_autofree char *heading = g_strdup_printf("%s: %s against %s", wording_outcome(comparison),
                                               comparison->new_name, comparison->base_name);
    g_autofree char *counts = wording_counts(comparison);
    page_heading(page, heading);
    page_paragraph(page, counts);

    g_autoptr(GPtrArray) rows = all ? g_ptr_array_ref(comparison->rows) : comparison_ranking(comparison);
    for (guint i = 0; i < comparison->pairs->len; i++)
        print_pair(page, comparison, comparison->pairs->pdata[i], rows, all);

    g_autoptr(GPtrArray) notes = wording_notes(comparison);
    page_list(page, "How far to trust this", notes);
}

void comparison_print(const Comparison *comparison, Format format, gboolean all, FILE *stream)
{
    if (format == FORMAT_CSV)
        comparison_print_csv(comparison, stream);
    else if (format == FORMAT_JSON)
        comparison_print_json(comparison, stream);
    else if (format == FORMAT_JUNIT)
        comparison_print_junit(comparison, stream);
    else
        print_page(&(Page){.stream = stream, .markdown = format == FORMAT_MARKDOWN}, comparison, all);
}
