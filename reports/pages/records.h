/* Results as flat records, from which both CSV and JSON are written. A null is an empty field. */
#pragma once

#include <stdio.h>

#include "db/model/codec.h"
#include "reports/regress/compare.h"

/* A record that starts with the columns of a case or a reading. */
json_t *record_new(const Sitting *sitting, const Subject *subject);

void record_set_text(json_t *record, const char *key, const char *text); /* null for NULL */
void record_set_number(json_t *record, const char *key, double number);  /* null unless it is finite */

/* Sets phase, ratio, low, high and verdict, and what stands behind them. */
void record_set_change(json_t *record, const Change *change);

/* Writes the columns of the case, and then the NULL-terminated `columns`. A NULL record is the header. */
void record_print_csv(json_t *record, const char *const *columns, FILE *stream);
void records_print_json(json_t *document, FILE *stream);

json_t *differences_to_json(const GPtrArray *differences);

void comparison_print_csv(const Comparison *comparison, FILE *stream);
void comparison_print_json(const Comparison *comparison, FILE *stream);
