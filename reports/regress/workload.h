/* A recorded suite says how often a program did each case. A workload weighs the cases of a comparison so. */
#pragma once

#include "reports/regress/compare.h"

typedef struct {
    const Row *row;
    uint64_t count;
    double base_ms; /* in all of those calls */
    double new_ms;
} Weight;

typedef struct {
    GArray *weights; /* of Weight: the cases that were timed on both sides, the costliest in the base first */
    double base_ms;  /* their sums */
    double new_ms;
    double low, high;     /* an interval of new_ms / base_ms that holds 95% or more, or NAN */
    const Weight *leader; /* the one that moved the sum most in its own direction, or NULL */
    uint64_t weighed;     /* calls */
    uint64_t unweighed;   /* calls in cases that a side has no time for, or in no case at all */
    gboolean recounted;   /* the sides have different counts for some case; the base's are used */
} Workload;

/* How often the program executed a case, by the first of these Observations that has counts; else 0. This is
 * the weight for any mean over cases. */
uint64_t observations_executed(const GPtrArray *observations);

/* Of PHASE_EXECUTE, or of PHASE_PLAN. NULL if no case of the pair has such a count, or the phase was left out
 * of the comparison. */
Workload *workload_new(const Comparison *comparison, const Pair *pair, Phase phase);
void workload_free(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_free)
