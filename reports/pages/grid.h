/* A query on the archive as a table of text. Its column names are the header. */
#pragma once

#include "db/sql.h"
#include "reports/pages/page.h"

/* Gives the archive's connection the SQL functions of the report, so that figures read the same in both. */
void grid_prepare(Archive *archive);

/* Appends the rows to `cells`, after the header if it is empty. A fault is left in the archive. */
void grid_add_rows(Archive *archive, sqlite3_stmt *rows, GPtrArray *cells);

/* Prints the rows as page_table() does. */
void grid_print(Page *page, Archive *archive, sqlite3_stmt *rows, const char *alignments);
