/* The SQL functions that templates use; docs/report-sections.md lists them. Each gives NULL where it has no
 * answer. */
#pragma once

#include <sqlite3.h>

/* Arithmetic, medians and fits. */
void functions_add_statistics(sqlite3 *db);

/* Numbers, sizes and lists as people read them. */
void functions_add_wording(sqlite3 *db);
