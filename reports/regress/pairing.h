/* Sorts sittings by where they were measured, and pairs like with like. */
#pragma once

#include "reports/regress/differences.h"
#include "reports/regress/odd_runs.h"

/* Groups Sittings by back end, device and card. Gives an array of arrays, each in the order given. */
GPtrArray *sittings_by_place(const GPtrArray *sittings);

/* Whether another of the `places` has the same back end and model of device. */
gboolean place_has_twin(const GPtrArray *place, const GPtrArray *places);

/* One back end on one model of device. A side is empty where the other has no partner. */
typedef struct {
    GPtrArray *base; /* of Sitting: one card, one driver and one library */
    GPtrArray *new;
    GPtrArray *rechecks; /* the later runs of a check, if the new side is one */
    gboolean twin;       /* another pair has the same back end and model */
    gboolean other_card; /* or another host */
    gboolean interleaved;
    GPtrArray *differences; /* of Difference */
    /* A comparison fills these. */
    GArray *odd_runs;    /* of OddRun */
    guint cases;         /* and readings but ceilings: those that worked in the base, and can fail the gate */
    guint plans_changed; /* cases whose FFTW plan differs */
} Pair;

/* Of Pair. It is an ERROR_INPUT if the sides overlap, or if one mixes drivers or libraries on one card. */
GPtrArray *pairs_make(const GPtrArray *base, const GPtrArray *new, GError **error);

/* The first of those two refusals. */
gboolean sittings_refuse_overlap(const GPtrArray *base, const GPtrArray *new, GError **error);

/* Refuses, as pairs_make() would, Picks that mix drivers or libraries on one card. */
gboolean pairs_check_side(Archive *archive, const GPtrArray *picks, GError **error);

/* One of its sittings, for the back end and the device's name. */
const Sitting *pair_sitting(const Pair *pair);

/* Whether every sitting of each side took turns with one of the other side. */
gboolean sittings_interleaved(const GPtrArray *base, const GPtrArray *new);
