/* The course of a track: its sound runs as a series, and the drift in them. For history.c and steps.c. */
#pragma once

#include "reports/regress/drift.h"
#include "reports/regress/history.h"

typedef struct {
    Timeline *timeline;
    const Track *track;
    const RuleOptions *options;
    double level; /* the chance of a false step or drift in this track */
    GPtrArray
        *observations; /* the track's, but for one or two at a time that stand far from their neighbours */
    Spot *spots;       /* one for each of them */
} Course;

/* Counts each of the track's runs in `odd_runs`, a tally of odd_runs.h, unless that is NULL. */
Course course_start(Timeline *timeline, const Track *track, const RuleOptions *options, double level,
                    GHashTable *odd_runs);
void course_clear(Course *course);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Course, course_clear)

/* The standard deviation of a run among some spots, from the differences of neighbours, which a few steps
 * hardly disturb. `slope` is taken out. */
double spots_deviation(const Spot *spots, guint count, double slope);

/* Adds the Steps beyond the drift to the timeline, and marks their spots as cut. */
void course_find_steps(Course *course);

/* Adds the Drift between the steps to the timeline, if there is one. */
void course_find_drift(const Course *course);
