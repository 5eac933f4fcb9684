/* The archive's present format, and the two ways from an older one to it. A fault is left in the archive. */
#pragma once

#include "db/sql.h"

enum { SCHEMA_FORMAT = 2, SCHEMA_APPLICATION_ID = 0x4646544C /* "FFTL" */ };

/* Gives a connection the SQL functions that work out keys. All else here needs them. */
void schema_add_functions(Archive *archive);

gboolean schema_is_current(Archive *archive, int64_t format);

/* Rewrites the file, which may be empty. Call it inside a write job. */
void schema_migrate(Archive *archive, int64_t format);

/* Leaves the file alone, and puts temporary views in front of it that read like the present format. */
void schema_overlay(Archive *archive);

/* Sets the keys of a run and its targets from what is stored of them. */
void schema_set_keys(Archive *archive, int64_t run_id);
