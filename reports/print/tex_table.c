/* Sets a table in TeX. Widths are in ems of its type, and are estimates: TeX spreads or shrinks the result.
 */
#include "reports/print/tex_table.h"

#include <math.h>
#include <string.h>

#include "reports/print/escape.h"

static const double line_em = 51, gap_em = 0.87, narrowest_em = 6, most_shrinking = 1.16;
enum { MOST_LINES_KEPT_TOGETHER = 22, MOST_ROWS_SHRUNK = 34 };

typedef struct {
    guint index; /* in the table */
    const Column *column;
    char *title; /* with its line breaks */
    double body; /* the width of its cells */
    double tail; /* in a column of numbers, that from the decimal point on */
    gboolean wraps;
} Layout;

static void clear_layout(void *layout)
{
    g_free(((Layout *)layout)->title);
}

static double prose_width(const Prose *prose)
{
    double width = 0;
    for (guint i = 0; i < prose->len; i++) {
        const Span *span = &g_array_index(prose, Span, i);
        width += escape_width_em(span->text) * (span->style == SPAN_STRONG  ? 1.15
                                                : span->style == SPAN_QUIET ? 0.86
                                                                            : 1);
    }
    return width;
}

static double title_width(const char *title)
{
    g_auto(GStrv) lines = g_strsplit(title, "\n", -1);
    double width = 0;
    for (char **line = lines; *line; line++)
        width = fmax(width, escape_width_em(*line));
    return width;
}

static Prose *split_cell(const Table *table, guint row, const Layout *layout, Prose *tail)
{
    const Cell *cell = table_cell(table, row, layout->index);
    return layout->column->alignment == ALIGN_POINT ? cell_split_number(cell, tail) : cell_to_prose(cell);
}

static Layout measure(const Table *table, guint index)
{
    Layout layout = {.index = index, .column = table_column(table, index)};
    layout.title = g_strdup(layout.column->title);
    double widest_whole = 0;
    for (guint row = 0; row < table_count_rows(table); row++) {
        g_autoptr(Prose) tail = prose_new();
        g_autoptr(Prose) whole = split_cell(table, row, &layout, tail);
        widest_whole = fmax(widest_whole, tail->len ? prose_width(whole) : 0);
        layout.tail = fmax(layout.tail, prose_width(tail));
        layout.body = fmax(layout.body, fmax(prose_width(whole), widest_whole + layout.tail));
    }
    return layout;
}

static gboolean is_text(const Layout *layout)
{
    return layout->column->alignment == ALIGN_LEFT || layout->column->alignment == ALIGN_WRAP;
}

static double column_width(const Layout *layout)
{
    return fmax(layout->body, title_width(layout->title) * (layout->column->strong ? 1.15 : 1));
}

/* With no column of text wider than `limit`. */
static double total_width(const GArray *layouts, double limit)
{
    double width = 0;
    for (guint i = 0; i < layouts->len; i++) {
        const Layout *layout = &g_array_index(layouts, Layout, i);
        width += gap_em + fmin(column_width(layout), is_text(layout) ? limit : INFINITY);
    }
    return width;
}

/* A title that is wider than its cells breaks at the space nearest to its middle. */
static void break_title(Layout *layout)
{
    char *title = layout->title, *best = NULL;
    const char *middle = title + strlen(title) / 2;
    for (char *space = strchr(title, ' '); space; space = strchr(space + 1, ' '))
        best = !best || labs(space - middle) < labs(best - middle) ? space : best;
    if (best && !strchr(title, '\n') && title_width(title) > layout->body)
        *best = '\n';
}

/* A table that is too wide first breaks the titles of its numbers. If it is then short and a little too wide,
 * and has a caption, it is shrunk, and otherwise its widest columns of text wrap. Gives whether it is to stay
 * on one page. */
static gboolean fit(const Table *table, GArray *layouts)
{
    const gboolean crowded = total_width(layouts, INFINITY) > line_em;
    gboolean numbers = FALSE;
    for (guint i = 0; crowded && i < layouts->len; i++) {
        Layout *layout = &g_array_index(layouts, Layout, i);
        numbers |= !is_text(layout);
        if (!is_text(layout))
            break_title(layout);
    }
    const double natural = total_width(layouts, INFINITY);
    double limit = line_em;
    while (limit > narrowest_em && total_width(layouts, limit) > line_em - 0.5)
        limit -= 0.1;
    double lines = table_count_rows(table) + table->dividers->len;
    if (table->caption->len && numbers && natural > line_em && lines <= MOST_ROWS_SHRUNK &&
        natural < most_shrinking * fmax(line_em, total_width(layouts, limit)))
        return TRUE;

    double most_lines = 1;
    for (guint i = 0; i < layouts->len; i++) {
        Layout *layout = &g_array_index(layouts, Layout, i);
        layout->wraps = is_text(layout) && column_width(layout) > limit;
        most_lines = fmax(most_lines, layout->wraps ? layout->body / limit : 1);
        layout->body = layout->wraps ? limit : layout->body;
    }
    return lines * most_lines <= MOST_LINES_KEPT_TOGETHER;
}

/* The titles over several columns, and a rule under each. */
static void append_groups(GString *out, const GArray *layouts)
{
    g_autoptr(GString) row = g_string_new(NULL);
    g_autoptr(GString) rules = g_string_new(NULL);
    for (guint start = 0, end = 0; start < layouts->len; start = end) {
        const char *group = g_array_index(layouts, Layout, start).column->group;
        while (end < layouts->len && g_strcmp0(group, g_array_index(layouts, Layout, end).column->group) == 0)
            end++;
        g_string_append_printf(row, "%s\\multicolumn{%u}{c}{", start ? " & " : "", end - start);
        escape_tex(row, group ? group : "");
        g_string_append_c(row, '}');
        if (group)
            g_string_append_printf(rules, "\\cmidrule(lr){%u-%u}", start + 1, end);
    }
    if (rules->len)
        g_string_append_printf(out, "%s \\\\ %s\n", row->str, rules->str);
}

static void append_head(GString *out, const GArray *layouts)
{
    gboolean titled = FALSE;
    for (guint i = 0; i < layouts->len; i++)
        titled |= *g_array_index(layouts, Layout, i).title != '\0';
    append_groups(out, layouts);
    for (guint i = 0; titled && i < layouts->len; i++) {
        const Layout *layout = &g_array_index(layouts, Layout, i);
        g_auto(GStrv) lines = g_strsplit(layout->title, "\n", -1);
        if (layout->wraps)
            g_string_append_printf(out, "\\parbox[b]{%.2fem}{\\raggedright ", layout->body);
        else
            g_string_append_printf(out, "\\Head{%c}{", "lrcl"[layout->column->alignment]);
        for (char **line = lines; *line; line++) {
            g_string_append(out, layout->column->strong ? "\\bfseries " : "");
            escape_tex(out, *line);
            g_string_append(out, line[1] ? "\\\\" : "");
        }
        g_string_append(out, i + 1 < layouts->len ? "} & " : "} \\\\ \\midrule");
    }
}

static void append_row(GString *out, const Table *table, guint row, const GArray *layouts)
{
    const Prose *divider = table_divider_at(table, row);
    if (divider && divider->len) {
        const gboolean plain = g_array_index(divider, Span, 0).style == SPAN_PLAIN;
        g_string_append_printf(out, "%s\\Group{%u}{%s", row ? "\\addlinespace" : "", layouts->len,
                               plain ? "\\itshape " : "");
        escape_tex_prose(out, divider);
        g_string_append(out, "} \\\\*\n");
    } else if (divider && row) {
        g_string_append(out, "\\midrule\n");
    }
    for (guint i = 0; i < layouts->len; i++) {
        const Layout *layout = &g_array_index(layouts, Layout, i);
        g_autoptr(Prose) tail = prose_new();
        g_autoptr(Prose) whole = split_cell(table, row, layout, tail);
        escape_tex_prose(out, whole);
        if (tail->len) {
            g_string_append_printf(out, "\\Tail{%.2fem}{", layout->tail);
            escape_tex_prose(out, tail);
            g_string_append_c(out, '}');
        }
        g_string_append(out, i + 1 < layouts->len ? " & " : " \\\\\n");
    }
}

static GArray *measure_all(const Table *table)
{
    GArray *layouts = g_array_new(FALSE, FALSE, sizeof(Layout));
    g_array_set_clear_func(layouts, clear_layout);
    for (guint i = 0; i < table->columns->len; i++)
        if (!table_column_is_empty(table, i))
            g_array_append_vals(layouts, (Layout[]){measure(table, i)}, 1);
    return layouts;
}

/* `wrapping` is the type of a column that wraps. */
static void append_columns(GString *out, const GArray *layouts, char wrapping)
{
    for (guint i = 0; i < layouts->len; i++) {
        const Layout *layout = &g_array_index(layouts, Layout, i);
        if (layout->wraps)
            g_string_append_printf(out, "%c{%.2fem}", wrapping, layout->body);
        else
            g_string_append_c(out, is_text(layout) ? 'l' : 'r');
    }
}

void tex_append_table(GString *out, const Table *table)
{
    g_autoptr(GArray) layouts = measure_all(table);
    const gboolean whole = fit(table, layouts);
    g_string_append(out, !table->caption->len ? "\\PlainTable{" : whole ? "\\Table{" : "\\LongTable{");
    append_columns(out, layouts, 'L');
    g_string_append(out, "}{");
    append_head(out, layouts);
    g_string_append(out, "}{\n");
    for (guint row = 0; row < table_count_rows(table); row++)
        append_row(out, table, row, layouts);
    g_string_append(out, "}\n");
}

static void append_used_macros(GString *out, const char *macros, const char *body)
{
    g_auto(GStrv) lines = g_strsplit(macros, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *name = g_str_has_prefix(*line, "\\def") ? *line + strlen("\\def") : NULL;
        g_autofree char *macro = name ? g_strndup(name, strcspn(name, "#{")) : NULL;
        if (macro && strstr(body, macro))
            g_string_append_printf(out, "%s\n", *line);
    }
}

char *tex_table_to_fragment(const Table *table, const char *macros, const char *letters)
{
    g_autoptr(GArray) layouts = measure_all(table);
    g_autoptr(GString) body = g_string_new("\\setbox8\\hbox{\\begin{tabular}{");
    fit(table, layouts);
    append_columns(body, layouts, 'p');
    g_string_append(body, "}\n\\toprule\n");
    append_head(body, layouts);
    g_string_append_c(body, '\n');
    for (guint row = 0; row < table_count_rows(table); row++)
        append_row(body, table, row, layouts);

    GString *out = g_string_new(
        "% Needs the package booktabs. With graphicx it shrinks to the width of the text.\n% \\caption{");
    escape_tex_prose(out, table->caption);
    g_string_append(out, "}\n\\begingroup\\small\\tabcolsep4pt\\relax\n");
    if (strstr(body->str, "\\Letter") || strstr(body->str, "\\CodePoint"))
        g_string_append_printf(out, "\\makeatletter\\endlinechar-1\\relax\n%s\\endlinechar13\\relax\n",
                               letters);
    append_used_macros(out, macros, body->str);
    g_string_append_printf(out, "%s\\bottomrule\n\\end{tabular}}%%\n", body->str);
    g_string_append(out, "\\ifdefined\\resizebox\\ifdim\\wd8>\\textwidth\\sbox8{\\resizebox{\\textwidth}{!}{"
                         "\\usebox8}}\\fi\\fi\n"
                         "\\usebox8\\endgroup\n");
    return g_string_free(out, FALSE);
}
