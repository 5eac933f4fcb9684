/* A column of numbers from a text file, as people and instruments save it. */
#pragma once

#include <glib.h>

enum { COLUMN_MAX_BYTES = 1 << 28 };

typedef struct {
    GArray *values;      /* of double, all finite */
    char *heading;       /* names the column that was read; NULL where there is nothing to tell */
    GPtrArray *warnings; /* of text, each naming the file */
} SignalColumn;

void column_clear(SignalColumn *column);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SignalColumn, column_clear)

typedef struct {
    const char *name;     /* a name, a number from 1, name:NAME, or NULL for the one signal */
    char decimal;         /* the mark, or 0 to find it */
    const char *encoding; /* or NULL; see base/text_file.h */
} ColumnChoice;

/* `path` may be "-". */
gboolean column_read(const char *path, const ColumnChoice *choice, SignalColumn *column, GError **error);
