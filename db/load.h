/* Parts of loading a run, for the files of db/. A fault is left in the archive. */
#pragma once

#include "db/sql.h"

/* The row of a run. A fault if there is no such run. */
int64_t load_run_id(Archive *archive, const char *uuid);

/* With the targets in `target_ids`, or all for NULL. */
Run *load_run(Archive *archive, const char *uuid, const GArray *target_ids, GError **error);

/* Adds the attempts of a case with their samples, but without facts or spectra. */
void load_attempts(Archive *archive, int64_t case_id, Case *item);

/* Adds one fact of a run, if it has it. */
void load_run_fact(Archive *archive, int64_t run_id, const char *name, Facts *facts);

/* From the columns that {case} stands for, which start at `first`. */
void load_spec(Archive *archive, sqlite3_stmt *rows, int first, CaseSpec *spec);

/* With its facts and readings, but no cases. Never NULL. */
Target *load_bare_target(Archive *archive, int64_t id);
