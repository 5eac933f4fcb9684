#include "reports/pages/page.h"

#include <string.h>

enum { WRAP_COLUMNS = 100, MOST_COLUMNS = 12 };

GPtrArray *strings_new(const char *const *first)
{
    GPtrArray *strings = g_ptr_array_new_with_free_func(g_free);
    for (; first && *first; first++)
        g_ptr_array_add(strings, g_strdup(*first));
    return strings;
}

void strings_add(GPtrArray *strings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(strings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void put_markdown(const Page *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|&~$#@", *text))
            fputc('\\', page->stream);
        fputc(*text, page->stream);
    }
}

static void put_wrapped(const Page *page, const char *lead, const char *text)
{
    const int indent = (int)strlen(lead);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    long column = indent;
    fputs(lead, page->stream);
    for (char **word = words; *word; word++) {
        const long width = g_utf8_strlen(*word, -1);
        if (word != words && column + 1 + width > WRAP_COLUMNS)
            column = fprintf(page->stream, "\n%*s", indent, "") - 1;
        else if (word != words)
            column += fprintf(page->stream, " ");
        fputs(*word, page->stream);
        column += width;
    }
}

static void put_line(const Page *page, const char *markdown_lead, const char *text_lead, const char *text)
{
    if (page->markdown) {
        fputs(markdown_lead, page->stream);
        put_markdown(page, text);
    } else {
        put_wrapped(page, text_lead, text);
    }
    fputc('\n', page->stream);
}

static void begin_block(Page *page)
{
    if (page->started)
        fputc('\n', page->stream);
    page->started = TRUE;
}

void page_heading(Page *page, const char *text)
{
    begin_block(page);
    put_line(page, "### ", "", text);
}

void page_paragraph(Page *page, const char *text)
{
    begin_block(page);
    put_line(page, "", "", text);
}

void page_list(Page *page, const char *heading, const GPtrArray *items)
{
    if (!items->len)
        return;
    begin_block(page);
    if (heading) {
        put_line(page, "#### ", "", heading);
        fputs(page->markdown ? "\n" : "", page->stream);
    }
    for (guint i = 0; i < items->len; i++)
        put_line(page, "- ", "  - ", items->pdata[i]);
}

static void put_markdown_row(const Page *page, const char *alignments, const long *widths, char *const *cells)
{
    for (size_t column = 0; alignments[column]; column++) {
        if (!widths[column])
            continue;
        fputs("| ", page->stream);
        put_markdown(page, cells ? cells[column] : alignments[column] == 'r' ? "---:" : "---");
        fputc(' ', page->stream);
    }
    fputs("|\n", page->stream);
}

static void put_text_row(const Page *page, const char *alignments, const long *widths, char *const *cells)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t column = 0; alignments[column]; column++) {
        if (!widths[column])
            continue;
        const int padding = (int)(widths[column] - g_utf8_strlen(cells[column], -1));
        const gboolean right = alignments[column] == 'r';
        g_string_append_printf(line, "  %*s%s%*s", right ? padding : 0, "", cells[column],
                               right ? 0 : padding, "");
    }
    fprintf(page->stream, "%s\n", g_strchomp(line->str));
}

void page_table(Page *page, const char *alignments, const GPtrArray *cells)
{
    const guint columns = (guint)strlen(alignments);
    char *const *texts = (char *const *)cells->pdata;
    g_return_if_fail(columns > 0 && columns <= MOST_COLUMNS && cells->len % columns == 0);
    if (cells->len <= columns)
        return;

    long widths[MOST_COLUMNS] = {0};
    for (guint i = columns; i < cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(texts[i], -1));
    for (guint i = 0; i < columns; i++)
        widths[i] = widths[i] ? MAX(widths[i], g_utf8_strlen(texts[i], -1)) : 0;

    begin_block(page);
    for (guint i = 0; i < cells->len; i += columns) {
        (page->markdown ? put_markdown_row : put_text_row)(page, alignments, widths, texts + i);
        if (page->markdown && i == 0)
            put_markdown_row(page, alignments, widths, NULL);
    }
}
