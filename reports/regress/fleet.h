/* Each card, held against the others of its model and software. It holds results; reports/pages presents
 * them.
 *
 *     Fleet -> Squad (a cohort) -> Card -> Entry (a phase of a case)
 */
#pragma once

#include "reports/regress/cohort.h"
#include "reports/regress/peers.h"

typedef struct Card Card;

/* Why an entry or a phase is inconclusive, other than noise. */
typedef enum {
    DOUBT_NONE,
    DOUBT_FEW_PEERS, /* fewer than LEAST_PEERS cards timed it in this way */
    DOUBT_LATELY,    /* only its latest runs are slow */
    DOUBT_FORMERLY,  /* most of its runs are slow, but not the latest */
    DOUBT_DISTURBED, /* no launch was undisturbed */
    DOUBT_FAILING,   /* its latest run failed, or was wrong */
    DOUBT_COUNT,
} Doubt;

/* Times are logarithms, and NAN where the case is disturbed or failing. */
typedef struct {
    const Card *card;
    const Observation *observation; /* the latest */
    Phase phase;
    double level;   /* the lower median of its runs */
    double latest;  /* its latest run */
    double scatter; /* the standard deviation of its launches in a typical run; 0 with one launch a run */
    int launches;
    double error; /* the standard error of `level` */
    double usual; /* its peers' level; NAN without any */
    guint
        cards; /* that timed it in this way, its own among them; if it is failing, those on which it works */
    Verdict verdict;
    Doubt doubt;
} Entry;

/* One phase of a card, over the cases that had enough peers. */
typedef struct {
    guint cases;
    double ratio;    /* the median of theirs; NAN without any */
    Verdict verdict; /* of that median */
    Doubt doubt;
    guint called[2];        /* cases, by VERDICT_WORSE and VERDICT_BETTER */
    double called_ratio[2]; /* their geometric mean */
} Showing;

/* A fact in which a card differs from most of its peers. */
typedef struct {
    const Fact *own;
    const Fact *usual;
    gboolean handicap; /* its link, a rated clock or its power limit is lower */
} Symptom;

struct Card {
    const GPtrArray *sittings;
    Entry *entries; /* by subject and phase */
    guint entry_count;
    Showing phases[PHASE_COUNT];
    Verdict verdict;  /* worse if any entry is, else better likewise, else inconclusive if none is the same */
    GArray *symptoms; /* of Symptom */
};

typedef struct {
    const Cohort *cohort;
    GPtrArray *cards; /* of Card, in the cohort's order */
    guint cases;
    gboolean restless;       /* they are CPUs, or as noisy */
    Phase main_phase;        /* the one that stands for most cases */
    Pack packs[PHASE_COUNT]; /* of the cards' medians; all NAN where too few cards have the phase */
} Squad;

typedef struct {
    Dataset *dataset;
    GPtrArray *cohorts;
    GPtrArray *squads;  /* of Squad: the cohorts that ran a case */
    GPtrArray *entries; /* of Entry, by squad and card */
} Fleet;

/* `options` choose phases and cases; their threshold is not read. Having no case at all is an ERROR_INPUT. */
Fleet *fleet_new(Archive *archive, const GPtrArray *picks, const RuleOptions *options, GError **error);
void fleet_free(Fleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_free)

/* Of CPUs or of other devices. One that is in several squads counts once in each figure. */
typedef struct {
    guint all;
    guint judged; /* some case of it had enough peers */
    guint slower;
    guint failing;
} Census;

Census fleet_census(const Fleet *fleet, gboolean of_cpus);
gboolean fleet_has_slower(const Fleet *fleet);

gboolean squad_is_judged(const Squad *squad);
gboolean card_is_judged(const Card *card);
gboolean card_is_failing(const Card *card);    /* in a case that works on another card */
const Sitting *card_sitting(const Card *card); /* the latest */
double entry_ratio(const Entry *entry);        /* to its peers, or NAN */

/* One cohort, judged. `words` are as in RuleOptions. */
Squad *squad_new(const Cohort *cohort, const char *words);
void squad_free(Squad *squad);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Squad, squad_free)

/* Its steps: the verdicts, and then the symptoms. */
void squad_judge(Squad *squad);
void squad_examine(const Squad *squad);
