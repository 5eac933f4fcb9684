/* The pages for programs and for CI. */
#pragma once

#include "reports/pages/naming.h"

Page *records_of_comparison(const Comparison *comparison);
Page *records_of_history(const History *history);

/* A test for each figure that gates. A regression fails, and what stayed open or is accepted is skipped. */
Page *records_of_tests(const Comparison *comparison);

/* A table of records under the JSON key `name`. Its columns are those of a case, then `columns`, and then,
 * for JSON alone, `details`. Both are names between spaces. */
Table *records_new(Page *page, const char *name, const char *columns, const char *details);

/* Starts a record, for table_set(), with the columns of a case or a reading. */
void records_add(Table *records, const Sitting *sitting, const Subject *subject);
