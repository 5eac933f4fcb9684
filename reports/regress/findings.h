/* Looks at one subject of a pair for all that is not a change of time. For compare.c. */
#pragma once

#include "reports/regress/compare.h"

void finding_free(void *finding);

/* Each side is an array of Observation, or NULL where the subject is absent. `new` includes any rechecks. */
void findings_examine(GPtrArray *findings, const Pair *pair, const GPtrArray *base, const GPtrArray *new);

void findings_add(GPtrArray *findings, const Pair *pair, const Subject *subject, FindingKind kind,
                  double ratio, const char *format, ...) G_GNUC_PRINTF(6, 7);

/* The first with the highest status, or NULL for a NULL array. */
const Observation *observations_worst(const GPtrArray *observations);
