/* The output formats of compare and history. A failed write shows in ferror(stream). */
#pragma once

#include <stdio.h>

#include "reports/regress/compare.h"
#include "reports/regress/history.h"

typedef enum { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_JSON, FORMAT_JUNIT } Format;

/* Reads the text of --format, which may be NULL. `last` is the last format that the command offers. */
gboolean format_parse(const char *text, Format last, Format *format, GError **error);

/* Text and Markdown are short unless `all` is set. The other formats always hold everything. */
void comparison_print(const Comparison *comparison, Format format, gboolean all, FILE *stream);
void history_print(const History *history, Format format, gboolean all, FILE *stream);

void comparison_print_junit(const Comparison *comparison, FILE *stream);

/* For two sides that are the same: each case's noise, and the least change that it can show. */
void comparison_print_noise(const Comparison *comparison, FILE *stream);
