/* One object: the page's members, and an array of records for each table. The records follow a line at a
 * time, since tens of thousands of them in one tree would double the time. */
#include <string.h>

#include "reports/print/printer.h"

#define FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(7))

static json_t *to_value(const Cell *cell)
{
    json_t *value = cell->type == CELL_TEXT      ? json_string(cell->text)
                    : cell->type == CELL_JSON    ? json_loads(cell->text, JSON_DECODE_ANY, NULL)
                    : cell->type == CELL_FLAG    ? json_boolean(cell->number > 0)
                    : cell->type == CELL_INTEGER ? json_integer((json_int_t)cell->number)
                    : cell->type == CELL_ABSENT  ? NULL
                                                 : json_real(cell->number);
    return value ? value : json_null();
}

static void put_records(FILE *stream, const Table *table)
{
    fprintf(stream, " \"%s\": [", table->name);
    for (guint row = 0; row < table_count_rows(table); row++) {
        json_t *record = json_object();
        for (guint i = 0; i < table->columns->len; i++)
            if (table_cell(table, row, i)->type != CELL_BLANK)
                json_object_set_new_nocheck(record, table_column(table, i)->title,
                                            to_value(table_cell(table, row, i)));
        g_autofree char *line = json_dumps(record, FLAGS);
        fprintf(stream, "%s\n  %s", row ? "," : "", line);
        json_decref(record);
    }
    fputs("\n ]", stream);
}

static gboolean print(const Page *page, const Destination *destination, GError **error G_GNUC_UNUSED)
{
    const gboolean members = json_object_size(page->members) > 0;
    g_autofree char *head = members ? json_dumps(page->members, FLAGS | JSON_INDENT(1)) : g_strdup("{\n}");
    fprintf(destination->stream, "%.*s", (int)(strlen(head) - strlen("\n}")), head);
    for (guint i = 0; i < page->blocks->len; i++) {
        fputs(i || members ? ",\n" : "\n", destination->stream);
        put_records(destination->stream, ((const Block *)page->blocks->pdata[i])->table);
    }
    fputs("\n}\n", destination->stream);
    return TRUE;
}

const Printer printer_json = {"json", FOR_PROGRAMS, print};
