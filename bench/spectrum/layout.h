/* Works out from the start of a text how its table is laid out, and says so where that is ambiguous. */
#pragma once

#include <glib.h>

typedef struct {
    char separator;   /* as in a Place */
    char decimal;     /* the mark, or 0 if no number shows it */
    guint first_line; /* of the samples, from 0; titles and headers come before it */
    guint width;      /* the most cells that a row may have */
    guint key;        /* the first column of numbers, which every row must fill */
    guint column;     /* of the samples, from 0 */
    char *heading;    /* names the column: "2 (volts)" or "2"; NULL where there is nothing to tell */
    char *doubt;      /* another way in which the file or the column may have been meant, or NULL */
} TextLayout;

/* `lines` is NULL-terminated. `column` is a name, a number from 1, name:NAME, or NULL. `decimal` may be 0.
 * Errors are ERROR_INPUT. */
gboolean layout_find(char *const *lines, const char *column, char decimal, TextLayout *layout,
                     GError **error);

/* A line that starts with #, % or //, or is the fence of a block of code. */
gboolean layout_is_comment(const char *line);
