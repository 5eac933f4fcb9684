/* The reader of each format, for import.c. Each gives an array of Run. A run from a CSV file has no UUID yet,
 * and may lack a device. */
#pragma once

#include "db/exchange/csv_table.h"
#include "db/model/run.h"

#define FACT_IMPORT_NAME "import.name"     /* what the file called the run */
#define FACT_IMPORT_DIGEST "import.digest" /* see digest.h */

/* A year, in milliseconds. No phase takes that long, and sums of such times stay finite. */
#define LONGEST_TIME_MS 3.2e10

enum { JSON_EXPORT_VERSION = 1, MOST_THREADS = 1 << 20 };

GPtrArray *read_json(const char *text, const char *name, GError **error);

/* These two leave a fault in the table, and what they give is then of no use. */
const char *const *samples_columns(void);
GPtrArray *read_samples(CsvTable *table);

extern const char *const gearshifft_columns[];
GPtrArray *read_gearshifft(CsvTable *table, gboolean inverse);
