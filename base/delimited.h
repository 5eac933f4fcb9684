/* Delimited text, cut into rows of cells by libcsv, and written. A row is a GPtrArray that owns its strings.
 */
#pragma once

#include <glib.h>

enum { DELIMITED_LONGEST_ROW = 1 << 16 };

/* A place in text that text_decode() gave. A copy goes on from the same place. */
typedef struct {
    const char *next;
    guint line;     /* of `next`, from 1 */
    char delimiter; /* ' ' means any run of white space, and '\0' none */
} Place;

/* Replaces the cells of `row` with the next row's, unquoted and trimmed. FALSE if a quote is still open after
 * `most_lines`, or the row is too long. */
gboolean delimited_read(Place *place, guint most_lines, GPtrArray *row);

/* A new row with the cells of one line, without empty ones at the end. The line's end closes a quote. */
GPtrArray *delimited_split(const char *line, char delimiter);

const char *delimited_cell(const GPtrArray *row, guint index); /* "" past the row's end */
guint delimited_width(const GPtrArray *row);                   /* up to the last cell that is not empty */

/* Adds one cell of CSV; NULL is empty. Text that a spreadsheet could take for a formula gets an apostrophe in
 * front, which delimited_unguard() takes off. */
void delimited_append(GString *line, const char *text);
const char *delimited_unguard(const char *cell);
