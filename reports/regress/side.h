/* One side of a change: its replicates, less those that stand far from the rest. Values are logarithms. */
#pragma once

#include "reports/regress/dataset.h"

/* With this many runs a side, the run is the replicate. */
enum { ENOUGH_RUNS = 3 };

/* Launches scatter unevenly, so one is not called far from the others short of this ratio. */
#define SLOW_RATIO 1.25

/* A drift to take out: each value is moved along the slope from its sitting's moment to the origin. */
typedef struct {
    double slope;
    double origin;
} Trend;

typedef struct {
    Moments replicates; /* those that are kept */
    double lowest;      /* of those */
    double highest;
    double floor; /* a replicate beyond these is set aside */
    double ceiling;
    int set_aside;
    double
        launch_scatter; /* the standard deviation in a typical run, where runs are the replicates; else 0 */
    /* Of the runs whose level lies between them. */
    Moments levels;
    Moments launches;
    Moments controls;
    int busy; /* launches */
} Side;

/* Whether two arrays of Observation have enough runs with this phase for the run to be the replicate. A run
 * that was disturbed throughout counts, as long as two others are left. */
gboolean sides_have_runs(const GPtrArray *const observations[2], Phase phase);

/* Fills two sides from two such arrays. Nothing nearer than `least` to a side's usual level is set aside.
 * FALSE if a side has no replicate. */
gboolean sides_gather(Side *const sides[2], const GPtrArray *const observations[2], Phase phase,
                      gboolean by_run, double least, Trend trend);

gboolean side_keeps(const Side *side, double value); /* FALSE for NAN */
