/* A comparison in words, for the terminal, Markdown and the PDF alike. Every result is the caller's to free.
 */
#pragma once

#include "reports/pages/naming.h"

typedef struct {
    guint verdicts[VERDICT_COUNT]; /* of steady times and probes */
    guint steady;                  /* their sum */
    guint regressions;             /* rows of any phase that fail the gate */
    guint confirmed;               /* those of them that are confirmed */
    guint findings[FINDING_COUNT];
} Tally;

Tally comparison_tally(const Comparison *comparison);

/* "Regression" or "No regression found", with a reservation where one is due. Not to be freed. */
const char *wording_outcome(const Comparison *comparison);

/* "Of 30 cases, 3 are slower, 1 is faster and 26 are the same." */
char *wording_counts(const Comparison *comparison);

/* "5 runs of 3 launches, library 12.0.0, driver 580.65, 2026-12-25" for a side of a pair. */
char *wording_side(const GPtrArray *sittings);

/* Sentences on what the verdicts rest on, what the data could have shown, and what to run to see more. */
GPtrArray *wording_notes(const Comparison *comparison);

/* "Library: 11.0.0 -> 12.0.0", and the like. */
GPtrArray *wording_differences(const Pair *pair);

/* The rows that were called, then suspects, most serious first. Holds Rows, and does not own them. */
GPtrArray *comparison_ranking(const Comparison *comparison);

char *wording_remark(const Row *row,
                     const Comparison *comparison);  /* "unconfirmed, new plan"; may be empty */
char *wording_interval(const Change *change);        /* "1.074-1.077"; empty if there is none */
char *wording_value(double value, const char *unit); /* "611.7 us", "2998 GB/s" */
char *wording_percent(double fraction);              /* "2.4%", "31%" */

static inline const char *plural(guint count, const char *one, const char *several)
{
    return count == 1 ? one : several;
}
