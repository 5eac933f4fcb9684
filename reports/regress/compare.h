/* A comparison of two selections of runs. It holds results; reports/pages presents them. */
#pragma once

#include "reports/regress/pairing.h"
#include "reports/regress/rule.h"

/* A check measures its open cases again in at most this many rounds, and judges them after each. */
enum { MOST_ROUNDS = 4 };

/* Which runs of a check a row's new side holds. */
typedef enum {
    STAGE_FIRST, /* those of every case; so it is in any other comparison */
    STAGE_BOTH,  /* its later ones too */
    STAGE_LATER, /* only those: it was a suspect */
    STAGE_COUNT,
} Stage;

typedef struct {
    const Pair *pair;
    Change change;
    GPtrArray *base; /* of Observation: what the change is measured from */
    GPtrArray *new;
    gboolean plan_changed;
    double reach;       /* the slowdown, as a fraction, that would have been called nine times in ten */
    double first_ratio; /* what made it a suspect, if `new` is its recheck; else NAN */
    Stage stage;
    gboolean machine;     /* it would have been called, but the machine may account for it */
    gboolean disturbed;   /* it is inconclusive, because the machine was too busy to tell */
    gboolean unsteady;    /* more of its launches are slow than before, if perhaps by chance */
    const char *accepted; /* the reason why it is no regression; set and owned by the caller */
} Row;

/* What a comparison finds besides times, most serious first. The first two are regressions. */
typedef enum {
    FINDING_BROKEN,    /* it worked, and now fails, is wrong or is refused; or clearly more often */
    FINDING_ERRATIC,   /* its launches now often run far slower than its usual time */
    FINDING_ACCURACY,  /* its error grew */
    FINDING_WORKSPACE, /* its plan takes more memory */
    FINDING_FAILING,   /* it fails, but did not work before either */
    FINDING_UNLIKE,    /* only one side is tuned or gated, so the times are not compared */
    FINDING_MISSING,   /* the new side did not measure it, or a side skipped it or lacks its phase */
    FINDING_DISTURBED, /* the machine was too busy on a side to judge it */
    FINDING_FIXED,     /* it failed, and now works */
    FINDING_COUNT,
} FindingKind;

extern const char *const finding_names[];

/* How a subject fared on one side. */
typedef struct {
    guint runs;               /* 0 where the side does not have it */
    guint working;            /* the runs in which it was ok */
    Status status;            /* the highest of any run */
    guint runs_affected;      /* the runs with that status */
    const char *message;      /* of the first of those, or NULL */
    const Observation *first; /* or NULL */
    guint launches;           /* the next four count some of them */
    guint failed;
    guint wrong;
    guint disturbed;
    guint slow;              /* only in a FINDING_ERRATIC */
    guint quiet_runs;        /* those with an undisturbed launch */
    const char *disturbance; /* the first that was recorded, or NULL */
} Standing;

typedef enum { UNLIKE_TUNING, UNLIKE_GATING } Unlike;

typedef struct {
    const Pair *pair;
    const Subject *subject;
    FindingKind kind;
    Standing base;
    Standing new;
    Phase phase;      /* the one that is erratic, or that a case which was ok lacks */
    gboolean in_base; /* it is the base that lacks the phase */
    Unlike unlike;    /* of FINDING_UNLIKE */
    /* The errors; the workspaces in bytes; the usual and the slow time in ms; 1 on the side that is tuned or
     * gated; or 1 and the control workload's ratio, where that alone shows a disturbance. Else NAN. */
    double before;
    double after;
    double ratio;         /* after / before, but NAN for FINDING_UNLIKE */
    const char *accepted; /* as in Row */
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
    /* The caller sets and owns these. */
    const GPtrArray *acceptances; /* see accept.h; or NULL */
    const char *shortfall;        /* why too little was checked for a pass, or NULL */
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
gboolean finding_is_regression(const Finding *finding);
gboolean comparison_has_regression(const Comparison *comparison);

/* Whether a case broke, or any change was called: in either direction, and in any phase. */
gboolean comparison_has_alarm(const Comparison *comparison);

/* How many cases were judged, and why the others were not. An inconclusive or a broken one was judged. */
typedef struct {
    guint cases; /* as in Pair */
    guint checked;
    guint missing;
    guint skipped;
    guint disturbed;
    guint unlike;
} Coverage;

Coverage comparison_coverage(const Comparison *comparison, const Pair *pair); /* NULL for all pairs */

/* The changes that were called one way in a phase that does not gate. */
typedef struct {
    Phase phase;
    Verdict verdict;
    guint rows;
    guint of;
    double ratio; /* their geometric mean */
} SideEffect;

GArray *comparison_side_effects(const Comparison *comparison); /* of SideEffect, the worst first */

/* Whether a row is worth measuring again: it was called, or it gates and would have been on its own. */
gboolean row_is_suspect(const Row *row, const Comparison *comparison);

/* The reach that a row would have with this many replicates a side. */
double row_reach_with(const Row *row, const Comparison *comparison, int replicates);

/* Sets every row's change and reach from its observations. comparison_new() has done so. */
void comparison_judge(Comparison *comparison);
