/* The page that CI takes: one table, with a row for each test and the name of the suite as its caption. */
#pragma once

#include "reports/print/page.h"

typedef enum { TEST_PASSED, TEST_FAILED, TEST_SKIPPED, TEST_ERROR, TEST_RESULT_COUNT } TestResult;

Table *page_add_tests(Page *page);

/* `message` is one line. `body` has any number, and may be empty. */
void tests_add(Table *tests, const char *group, const char *name, TestResult result, const char *message,
               const char *body);
