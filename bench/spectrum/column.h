/* A column of numbers from a text file, as people and instruments save it. */
#pragma once

#include <glib.h>

enum { COLUMN_MAX_BYTES = 1 << 28 };

typedef struct {
    GArray *values; /* of double, all finite */
    char *heading;  /* names the column that was read; NULL where there is nothing to tell */
    guint gap_line; /* the first blank line between samples, which may be a missing one; or 0 */
} SignalColumn;

void column_clear(SignalColumn *column);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SignalColumn, column_clear)

/* `path` may be "-". `name` is a name, a number from 1, or NULL to
 * take the only column that is not a time or an index. `decimal` is the mark, or 0 to find it. */
gboolean column_read(const char *path, const char *name, char decimal, SignalColumn *column, GError **error);
