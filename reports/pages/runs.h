/* The pages of runs as they were measured. */
#pragma once

#include "db/model/quantity.h"
#include "db/select.h"
#include "reports/pages/case_names.h"
#include "reports/print/printer.h"

/* A row for each pick. */
Page *runs_list(Archive *archive, const GPtrArray *picks, GError **error);

typedef struct {
    QuantitySet quantities; /* none for the main phase of each case */
    gboolean facts;         /* all that was recorded of the machine, and the suite's text */
} ShowOptions;

/* Where and when it ran, its notes, and tables for each device. */
void runs_add_details(Page *page, const Run *run, const ShowOptions *options);

/* What `fftlab run` ends with: a row for each case, or in a long run its findings, unless `all` are wanted.
 */
void runs_add_results(Page *page, const Run *run, gboolean all);

Common runs_find_common(const Target *target);

/* What differs between a stored run and one that is planned. `counterparts` has a Target of `then`, or NULL,
 * for each of `now`. */
Page *runs_contrast(const Run *then, const Run *now, const GPtrArray *counterparts);

/* A row for each quantity: its median over the launches and their spread, or why it has no value. One launch
 * that is not ok takes the value away. */
Table *runs_add_readings(Page *page, const Target *target);

/* As runs_add_results(), for a run that has only probes. */
void runs_add_probes(Page *page, const Run *run, gboolean all);

/* These fill a table of two columns without titles. A NULL value adds nothing. */
void runs_add_field(Table *table, const char *label, const char *value);
void runs_add_facts(Table *table, const Facts *facts);
