/* A comparison of two selections of runs. It holds results; wording.h and formats.h present them. */
#pragma once

#include "reports/regress/pairing.h"
#include "reports/regress/rule.h"

typedef struct {
    const Pair *pair;
    Change change;
    GPtrArray *base; /* of Observation: what the change is measured from */
    GPtrArray *new;
    gboolean plan_changed;
    double reach;       /* the slowdown, as a fraction, that would have been called nine times in ten */
    double first_ratio; /* what made it a suspect, if `new` is its recheck; else NAN */
} Row;

/* What a comparison finds besides times, most serious first. Only the first is a regression. */
typedef enum {
    FINDING_BROKEN,    /* it worked, and now fails, is wrong or is refused */
    FINDING_ACCURACY,  /* its error grew */
    FINDING_WORKSPACE, /* its plan takes more memory */
    FINDING_FAILING,   /* it fails, but did not work before either */
    FINDING_UNLIKE,    /* only one side has a tuned plan, so the times are not compared */
    FINDING_MISSING,   /* it worked, and the new side did not measure it */
    FINDING_FIXED,     /* it failed, and now works */
    FINDING_COUNT,
} FindingKind;

extern const char *const finding_names[];

/* How a subject fared on one side. */
typedef struct {
    guint runs;          /* 0 where the side does not have it */
    guint working;       /* the runs in which it was ok */
    Status status;       /* the highest of any run */
    guint runs_affected; /* the runs with that status */
    const char *message; /* of the first of those, or NULL */
} Standing;

typedef struct {
    const Pair *pair;
    const Subject *subject;
    FindingKind kind;
    Standing base;
    Standing new;
    double before; /* the errors, or the workspaces in bytes; for FINDING_UNLIKE, 1 on the tuned side */
    double after;
    double ratio; /* of errors or workspaces; else NAN */
} Finding;

typedef struct {
    char *base_name; /* the selections as they were given */
    char *new_name;
    RuleOptions options;
    Dataset *dataset;
    GPtrArray *pairs;        /* of Pair */
    GPtrArray *rows;         /* of Row: by pair, subject and phase */
    GPtrArray *findings;     /* of Finding: by kind, pair and subject */
    guint added;             /* subjects that only the new side has */
    guint tests[TIER_COUNT]; /* the size of each family */
} Comparison;

/* `base` and `new` are selectors, as in db/select.h. Having nothing in common is an ERROR_INPUT. */
Comparison *comparison_new(Archive *archive, const char *base, const char *new, const RuleOptions *options,
                           GError **error);

/* The same for two arrays of Pick, with names for people. */
Comparison *comparison_of_picks(Archive *archive, const char *base_name, const GPtrArray *base,
                                const char *new_name, const GPtrArray *new, const RuleOptions *options,
                                GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Whether a row is among those that the summary counts: steady times and probes, or the phases that were
 * named. */
gboolean row_is_principal(const Row *row, const Comparison *comparison);

gboolean row_is_regression(const Row *row, const Comparison *comparison);
gboolean comparison_has_regression(const Comparison *comparison);

/* Whether a case broke, or any change was called: in either direction, and in any phase. */
gboolean comparison_has_alarm(const Comparison *comparison);

/* Whether a row is worth measuring again: it was called, or it gates and would have been on its own. */
gboolean row_is_suspect(const Row *row, const Comparison *comparison);

/* The reach that a row would have with this many replicates a side. */
double row_reach_with(const Row *row, const Comparison *comparison, int replicates);

/* Sets every row's change and reach from its observations. comparison_new() has done so. */
void comparison_judge(Comparison *comparison);
