/* Looks at one subject of a pair for all that is not a change of time. */
#pragma once

#include "reports/regress/compare.h"

/* Each side is an array of Observation, or NULL where the subject is absent. */
Standing standing_of(const GPtrArray *observations);
Finding finding_of(const Pair *pair, const GPtrArray *base, const GPtrArray *new);

/* Whether too little is left without the disturbed launches. */
gboolean standing_is_disturbed(const Standing *standing);

gboolean standing_is_skipped(const Standing *standing); /* in every run */

/* What the statuses of the two sides alone amount to; FINDING_COUNT where there is nothing to say. */
FindingKind finding_kind_by_status(const Finding *finding);

/* Adds what finding_of() began to `findings` for each thing that there is to say. */
void findings_examine(GPtrArray *findings, Finding finding, const GPtrArray *base, const GPtrArray *new);

void findings_add(GPtrArray *findings, Finding finding, FindingKind kind, double before, double after);
