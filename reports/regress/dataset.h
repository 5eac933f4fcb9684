/* What compare and history need of an archive: the launches' medians, and none of the raw samples.
 *
 *     Sitting (a device with a library, in one run) -> Observation (of a Subject) -> Figure (of a phase)
 */
#pragma once

#include "db/select.h"
#include "reports/regress/stats.h"
#include "reports/regress/subject.h"

/* The run facts by which `fftlab baseline` and `fftlab check` know their runs. */
#define FACT_SERIES "routine.series" /* a UUID that the runs of one invocation share */
#define FACT_ROLE "routine.role"
#define ROLE_BASELINE "baseline"
#define ROLE_CHECK "check"
#define ROLE_RECHECK "recheck" /* a later run of either, of the cases that were still open */

/* A reading has one value a launch, which is filed under this phase. */
#define PHASE_READING PHASE_COUNT

typedef guint64 PhaseSet;
#define PHASE_BIT(phase) ((PhaseSet)1 << (phase))
#define PHASES_ALL (PHASE_BIT(PHASE_READING + 1) - 1)

/* The undisturbed launches of one phase, as logarithms of their medians in ms, or of their readings. */
typedef struct {
    Phase phase;
    Moments launches;
    const double *logs; /* each of them, in ascending order */
    double level;       /* their median, which stands for the run */
} Figure;

typedef struct {
    const Run *run; /* without its targets */
    Target *target; /* without cases or readings; its facts also sum up the conditions under load */
    int64_t target_id;
    char *card_key;          /* as in db/model/identity.h */
    GPtrArray *observations; /* of Observation; planned cases that were never reached have none */
    /* Of the control workload anywhere in its run, as logarithms: in each case, and at its fastest (or NAN).
     */
    Moments controls;
    double best_control;
    double moment; /* its place on a timeline, once it is in one: in days, or else in runs */
} Sitting;

/* Whether the latency of launching was kept out of a GPU's times. */
typedef enum { GATING_UNKNOWN, GATING_OFF, GATING_ON } Gating;

typedef struct {
    const Subject *subject;
    const Sitting *sitting;
    Status status;
    char *message;
    double relative_error;  /* or NAN */
    double workspace_bytes; /* or NAN */
    Counts counts;          /* its own: a subject has those of the first case that was seen */
    gboolean tuned;
    Gating gating;
    guint plan_hash; /* of the first launch's plan, or 0 */
    Facts *kernels;  /* that launch's facts whose names begin with "kernel", or NULL */

    guint launches; /* that were ok or failed; the next four count some of them */
    guint failed;
    guint wrong;
    guint disturbed;
    guint busy;        /* undisturbed, but other programs kept the host busy */
    char *disturbance; /* the first that was recorded, or NULL */
    double control;    /* the logarithm of the control workload's median time, or NAN */

    PhaseSet phases; /* those that have a positive value */
    Figure *figures; /* one for each of them, in order; their logs follow in the same block */
} Observation;

typedef struct Dataset Dataset;

/* `phases` are those whose figures it loads. */
Dataset *dataset_new(PhaseSet phases);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* From now on a launch in which the card throttled itself counts as undisturbed. */
void dataset_keep_throttled(Dataset *dataset);

/* The Sittings of the Picks, in their order. The dataset keeps the sittings, and the caller frees the array.
 */
GPtrArray *dataset_load(Dataset *dataset, Archive *archive, const GPtrArray *picks, GError **error);

const Figure *observation_figure(const Observation *observation, Phase phase); /* or NULL */
double observation_level(const Observation *observation, Phase phase);         /* or NAN */
Gating observations_gating(const GPtrArray *observations);                     /* the highest of any */

/* The GPU's UUID, or for a device without one its host. Empty if neither is known. */
const char *sitting_card(const Sitting *sitting);
gboolean sitting_is_imported(const Sitting *sitting);
gboolean sitting_is_on_host(const Sitting *sitting); /* its device is a CPU */
gboolean sitting_has_role(const Sitting *sitting, const char *role);

/* A fact of the target, or else of the run. */
const Fact *sitting_fact(const Sitting *sitting, const char *name);

/* Subject -> GPtrArray of its Observations, in the order of the sittings. */
GHashTable *sittings_by_subject(const GPtrArray *sittings);
