/* Sorts sittings into cards, and cards into cohorts: those whose times ought to agree. */
#pragma once

#include "reports/regress/dataset.h"

/* One model with one back end, library and driver. A slice of a card is not of the whole card's model. */
typedef struct {
    GPtrArray *sittings; /* in the order given */
    GPtrArray *cards;    /* of arrays of Sitting, by host and card */
} Cohort;

/* The facts that part cohorts whose names and versions agree. NULL-terminated. */
extern const char *const cohort_facts[];

GPtrArray *cohorts_make(const GPtrArray *sittings); /* of Cohort, in the order of their first sittings */

const Sitting *cohort_sitting(const Cohort *cohort); /* one that stands for all */
gboolean cohort_is_of_cpus(const Cohort *cohort);    /* known to be: a file need not say */
gboolean cohort_is_of_slices(const Cohort *cohort);  /* likewise */

/* Those of a subject's Observations that were ok, and were timed like the latest of them: tuned or not, and
 * gated or not. */
GPtrArray *observations_like_latest(const GPtrArray *observations);
