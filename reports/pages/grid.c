#include "reports/pages/grid.h"

#include "base/text.h"
#include "reports/render/functions.h"

void grid_prepare(Archive *archive)
{
    functions_add_wording(archive_connection(archive));
}

/* A space that does not break is for paper, and would puzzle grep and awk. */
static char *to_cell(const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    g_auto(GStrv) words = g_strsplit(printable, "\u00A0", -1);
    return g_strjoinv(" ", words);
}

void grid_add_rows(Archive *archive, sqlite3_stmt *rows, GPtrArray *cells)
{
    const int columns = sqlite3_column_count(rows);
    if (cells->len == 0)
        for (int column = 0; column < columns; column++)
            g_ptr_array_add(cells, g_strdup(sqlite3_column_name(rows, column)));
    while (sql_step(archive, rows))
        for (int column = 0; column < columns; column++)
            g_ptr_array_add(cells, to_cell(sql_text(rows, column)));
}

void grid_print(Page *page, Archive *archive, sqlite3_stmt *rows, const char *alignments)
{
    g_autoptr(GPtrArray) cells = strings_new(NULL);
    grid_add_rows(archive, rows, cells);
    page_table(page, alignments, cells);
}
