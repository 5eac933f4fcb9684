/* The rule that turns the observations of two sides into a verdict. compare and history share it. */
#pragma once

#include "reports/regress/side.h"

#define DEFAULT_THRESHOLD_PERCENT 2.0

/* A transform may feel a slow host this much more than the control workload does. */
#define CONTROL_SENSITIVITY 1.5

/* With one launch on a side, nothing smaller is called. */
#define SINGLE_LAUNCH_LEAST 0.10

typedef struct {
    double threshold;  /* the least effect on steady times, as a fraction */
    PhaseSet phases;   /* those that the user named, which then all gate; 0 for every phase */
    const char *words; /* keeps the subjects that subject_has_words(); NULL for all */
    gboolean strict;   /* cases that went unchecked matter, so it is no error if all of them did */
} RuleOptions;

/* Reads the texts of --threshold and --phase. Either may be NULL. */
gboolean rule_options_parse(const char *threshold, const char *phases, RuleOptions *options, GError **error);

/* Each tier is a family of tests with its own share of false alarms, so that the many noisy figures take no
 * power from the few that matter most. */
typedef enum {
    TIER_STEADY, /* the transform itself, and probes */
    TIER_SETUP,  /* plan, destroy, the cold execution */
    TIER_NOISY,  /* copies, allocation, the context, first calls, ceilings: reported, but no regression */
    TIER_COUNT,
} Tier;

typedef struct {
    double level;     /* the chance of any false alarm in the tier */
    double least;     /* the least effect, unless the threshold is higher */
    double least_ms;  /* a smaller change of time is not called, whatever its ratio */
    double allowance; /* by how much two cards or hosts of one model may differ */
    double wander;    /* the most by which a noisy host moves all of its times between two sittings */
} TierRule;

extern const TierRule tier_rules[TIER_COUNT];

Tier rule_tier(const Subject *subject, Phase phase);
PhaseSet rule_gating_phases(void); /* those that are outside TIER_NOISY for some subject */

/* No run is set aside that is nearer than this logarithm to the others. */
double rule_least_distance(const Subject *subject, Phase phase, const RuleOptions *options);

/* Weakest first. */
typedef enum {
    EVIDENCE_SINGLE,      /* one launch on a side */
    EVIDENCE_LAUNCHES,    /* fewer than ENOUGH_RUNS on a side, one side after the other */
    EVIDENCE_RUNS,        /* separate runs */
    EVIDENCE_INTERLEAVED, /* the sides took turns */
    EVIDENCE_COUNT,
} Evidence;

typedef enum { VERDICT_WORSE, VERDICT_BETTER, VERDICT_INCONCLUSIVE, VERDICT_SAME, VERDICT_COUNT } Verdict;

extern const char *const evidence_names[];
extern const char *const time_verdict_names[];

/* One phase of one subject, from a base side to a new side. */
typedef struct {
    /* The caller sets these. */
    const Subject *subject;
    Phase phase;
    gboolean interleaved;
    gboolean other_card;
    Trend trend;
    /* change_measure() sets these. */
    Side base;
    Side new;
    int set_aside;  /* replicates, on both sides */
    double control; /* new/base of the control workload, or NAN */
    Evidence evidence;
    gboolean by_run; /* the replicate is the run, not the launch */
    int base_count;  /* of replicates */
    int new_count;
    double base_value; /* their geometric mean */
    double new_value;
    Estimate estimate;
    /* It starts these logarithms from the control alone, and the caller may raise them. */
    double wander;  /* by how much the host may have moved */
    double excused; /* how much of this change the machine may account for */
    /* change_test() sets these. */
    double least;  /* the least effect, as a fraction */
    double margin; /* the logarithm of the allowance for another card, or 0 */
    double gap; /* the logarithm by which the sides lie apart, beyond the machine; negative if they do not */
    double p_value; /* 1 where there is no spread */
    double low;     /* the 95% interval of new/base, or NAN */
    double high;
    Verdict verdict; /* set by the caller, from change_verdict() */
} Change;

/* Takes the replicates from two arrays of Observation. FALSE if a side has none. */
gboolean change_measure(Change *change, const GPtrArray *base, const GPtrArray *new,
                        const RuleOptions *options);

void change_test(Change *change, const RuleOptions *options);

/* With one or two launches on a side, the change (as a fraction) that is called without a test, unless it is
 * within GLARING_ERRORS standard errors. Otherwise INFINITY. */
double change_glaring(const Change *change);
#define GLARING_ERRORS 3.0

/* `significant` says whether the p-value survived the correction for many tests. */
Verdict change_verdict(const Change *change, gboolean significant);

double change_ratio(const Change *change);
gboolean change_is_called(const Change *change);    /* worse or better */
gboolean change_is_confirmed(const Change *change); /* drift between the sides cannot account for it */
gboolean change_gates(const Change *change, const RuleOptions *options); /* its phase can fail the gate */
gboolean change_is_regression(const Change *change, const RuleOptions *options);

const char *change_verdict_name(const Change *change); /* "slower" for a time, "worse" for a reading */
const char *rule_phase_name(Phase phase);              /* "reading" for a reading */
