/* GitHub's Markdown. */
#include <string.h>

#include "base/text.h"
#include "reports/print/printer.h"

static void put_escaped(FILE *stream, const char *text)
{
    g_autofree char *shown = text_printable(text);
    for (const char *at = shown; *at; at++) {
        if (strchr("\\`*_[]<>|&~$#@", *at))
            fputc('\\', stream);
        fputc(*at, stream);
    }
}

static void put_span(FILE *stream, SpanStyle style, const char *text)
{
    const gboolean code = style == SPAN_CODE && !strpbrk(text, "`|\n\r");
    const char *mark = !*text ? "" : style == SPAN_STRONG ? "**" : style == SPAN_EMPHASIS ? "*" : "";
    if (code) {
        g_autofree char *shown = text_printable(text);
        fprintf(stream, "`%s`", shown);
        return;
    }
    fputs(style == SPAN_BREAK ? "<br>" : mark, stream);
    put_escaped(stream, text);
    fputs(mark, stream);
}

static void put_prose(FILE *stream, const char *before, const Prose *prose, const char *after)
{
    fputs(before, stream);
    for (guint i = 0; i < prose->len; i++)
        put_span(stream, g_array_index(prose, Span, i).style, g_array_index(prose, Span, i).text);
    fputs(after, stream);
}

static void put_code(FILE *stream, const Prose *prose)
{
    g_autofree char *text = prose_to_text(prose);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *shown = text_printable(*line);
        fprintf(stream, "    %s\n", shown);
    }
}

static void put_head(FILE *stream, const Table *table, const GArray *shown)
{
    g_autoptr(GString) rule = g_string_new(NULL);
    for (guint i = 0; i < shown->len; i++) {
        const Column *column = table_column(table, g_array_index(shown, guint, i));
        g_autofree char *title = g_strconcat(column->group ? column->group : "", ": ", column->title, NULL);
        fputs("| ", stream);
        put_escaped(stream, column->group ? title : column->title);
        fputc(' ', stream);
        const gboolean right = column->alignment == ALIGN_RIGHT || column->alignment == ALIGN_POINT;
        g_string_append(rule, right ? "| ---: " : "| --- ");
    }
    fprintf(stream, "|\n%s|\n", rule->str);
}

static void put_cell(FILE *stream, const Cell *cell)
{
    g_autofree char *text = cell_to_text(*cell);
    fputs("| ", stream);
    put_span(stream, cell->strong ? SPAN_STRONG : SPAN_PLAIN, cell->type == CELL_ABSENT ? "–" : text);
    fputs(cell->note ? " " : "", stream);
    put_escaped(stream, cell->note ? cell->note : "");
    fputc(' ', stream);
}

static void put_table(FILE *stream, const Table *table)
{
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < table->columns->len; i++)
        if (!table_column_is_empty(table, i))
            g_array_append_val(shown, i);
    if (table->caption->len)
        put_prose(stream, "", table->caption, "\n\n");
    put_head(stream, table, shown);
    for (guint row = 0; row < table_count_rows(table); row++) {
        const Prose *divider = table_divider_at(table, row);
        if (divider && divider->len)
            put_prose(stream, "| ", divider, " |\n");
        for (guint i = 0; i < shown->len; i++)
            put_cell(stream, table_cell(table, row, g_array_index(shown, guint, i)));
        fputs("|\n", stream);
    }
}

static gboolean print(const Page *page, const Destination *destination, GError **error G_GNUC_UNUSED)
{
    static const char *const levels[] = {"", "## ", "### ", "### ", "#### "};
    FILE *stream = destination->stream;
    guint printed = 0;
    for (guint i = 0; i < page->blocks->len; i++) {
        const Block *block = page->blocks->pdata[i];
        if (!page_shows(page, i) || block->type == BLOCK_PLOT)
            continue;
        fputs(printed++ ? "\n" : "", stream);
        if (block->type == BLOCK_HEADING || block->type == BLOCK_PARAGRAPH)
            put_prose(stream, levels[block->level], block->prose, "\n");
        else if (block->type == BLOCK_CODE)
            put_code(stream, block->prose);
        else if (block->table)
            put_table(stream, block->table);
        for (guint j = 0; j < block->items->len; j++)
            put_prose(stream, "- ", block->items->pdata[j], "\n");
    }
    return TRUE;
}

const Printer printer_markdown = {"markdown", FOR_PEOPLE, print};
