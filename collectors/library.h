/* Which file a loaded library really is. A version number can hide a different build. */
#pragma once

#include "db/model/facts.h"

/* The real path of the file that holds `symbol`, or NULL. */
char *library_path_of(const void *symbol);

/* Sets library_path, library_bytes and library_xxh64. `path` may be NULL. */
void library_collect(const char *path, Facts *facts);

/* If `library`, a handle of dlopen() or RTLD_DEFAULT, is MKL: sets library_build, and gives its version, such
 * as "2025.3". Else NULL. */
char *library_collect_mkl(void *library, Facts *facts);
