/* Builds runs out of rows that come in any order. */
#pragma once

#include "db/model/run.h"

enum { GATHER_MOST_TARGETS = 10000, GATHER_MOST_ATTEMPTS = 500000 };

enum {
    TARGET_BACKEND,
    TARGET_DEVICE,
    TARGET_DEVICE_UUID,
    TARGET_DRIVER,
    TARGET_LIBRARY_VERSION,
    TARGET_TEXTS
};

/* Where a row belongs. */
typedef struct {
    Run *run;
    const char *target[TARGET_TEXTS];
    CaseSpec spec;
    int launch; /* a run that counts from 0 is renumbered from 1 */
} RowKey;

typedef struct Gather Gather;

Gather *gather_new(const char *source);
void gather_free(Gather *gather);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gather, gather_free)

/* Finds or makes the run that has this name in the file, which is "" if it has none. */
Run *gather_run(Gather *gather, const char *name);

/* Finds or makes the row's attempt. It takes the highest `status` of its rows, and the first message with
 * that status. The texts are copied. */
Attempt *gather_attempt(Gather *gather, const RowKey *key, Status status, const char *message,
                        GError **error);

/* An array of guint, at first empty, for the caller to keep with the case of a row that has been gathered. */
GArray *gather_case_memory(Gather *gather, const RowKey *key);

/* The runs, with their targets, cases and attempts in an order that the rows' order does not change. */
GPtrArray *gather_finish(Gather *gather);
