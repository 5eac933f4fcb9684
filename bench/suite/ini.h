/* The lines of an INI file, however it was saved. GKeyFile would do, but it has no line numbers, no `;` and
 * no comments after a value. */
#pragma once

#include <glib.h>

typedef struct {
    int line;
    char *section; /* "" before the first header */
    char *key;     /* NULL for the header itself */
    char *value;   /* without its comment; a line that ends in a comma goes on in the next */
    char *glued;   /* a comment that follows the value as ";text", with no space before it; or NULL */
} IniEntry;

/* IniEntries in the order of the text. `name` is for messages. */
GPtrArray *ini_parse(const char *text, const char *name, GError **error);

/* Drops the spaces and quotes round `text`, in place. */
char *ini_trim(char *text);
