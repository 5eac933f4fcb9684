/* The records of all the page's tables, under the first one's header. */
#include "base/delimited.h"
#include "reports/print/printer.h"

/* `row` is -1 for the header. */
static void put_row(FILE *stream, const Table *table, long row)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        const Cell cell = row < 0 ? cell_text(column->title) : *table_cell(table, (guint)row, i);
        if (column->json_only)
            continue;
        if (cell.type == CELL_TEXT)
            delimited_append(line, cell.text);
        else if (cell.type == CELL_INTEGER || cell.type == CELL_FLAG)
            g_string_append_printf(line, "%.0f", cell.number);
        else if (cell.type != CELL_BLANK && cell.type != CELL_ABSENT)
            g_string_append_printf(line, "%.6g", cell.number);
        g_string_append_c(line, ',');
    }
    fprintf(stream, "%.*s\n", (int)line->len - 1, line->str);
}

static gboolean print(const Page *page, const Destination *destination, GError **error G_GNUC_UNUSED)
{
    for (guint i = 0; i < page->blocks->len; i++) {
        const Table *table = ((const Block *)page->blocks->pdata[i])->table;
        for (long row = i ? 0 : -1; row < (long)table_count_rows(table); row++)
            put_row(destination->stream, table, row);
    }
    return TRUE;
}

const Printer printer_csv = {"csv", FOR_PROGRAMS, print};
