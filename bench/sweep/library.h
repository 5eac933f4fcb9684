/* Makes sense of --library: which build of which back end each of the interleaved runs gets. */
#pragma once

#include "bench/suite/suite.h"

typedef struct {
    guint runs;           /* at least 1 */
    GHashTable *backends; /* each with a GPtrArray of absolute paths, in which NULL is the default build */
} Libraries;

Libraries *libraries_new(const Suite *suite, GError **error);
void libraries_free(Libraries *libraries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Libraries, libraries_free)

guint libraries_count(const Libraries *libraries, const char *backend);
const char *libraries_path(const Libraries *libraries, const char *backend,
                           guint run); /* NULL for the default */
