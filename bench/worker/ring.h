/* The operands of the calls in one span. Where a call overwrites its input, each gets a copy of its own, and
 * the copies are restored between spans. Otherwise every call has the same. */
#pragma once

#include "bench/worker/trial.h"

typedef struct {
    Trial *trial;
    Operands *operands; /* the first are the trial's own */
    guint count;
    void *pristine;      /* the input, on the device; NULL if calls leave theirs alone */
    guint ungated_spans; /* so far */
    Graph *graph;        /* while it is set, a span replays this in place of making the calls */
} Ring;

/* One call's buffers. Release them even if allocating failed. */
gboolean operands_allocate(const Trial *trial, Operands *operands, GError **error);
void operands_release(const Trial *trial, Operands *operands);

/* A graph of one call on each of `count` operands, or NULL if the back end or the device has none. */
Graph *operands_capture(const Trial *trial, const Operands *operands, guint count);

/* Makes the ring round the trial's operands, and again whenever those have moved. */
gboolean ring_fill(Ring *ring, GError **error);
void ring_clear(Ring *ring);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ring, ring_clear)

/* Makes the input of the first `count` calls intact. */
gboolean ring_restore(const Ring *ring, guint count, GError **error);

/* Adds the device's time for `count` calls to *total_ms. Their input must be intact. */
gboolean ring_time(Ring *ring, guint count, double *total_ms, GError **error);

/* The time of one call, as the mean of `calls`, each on intact input. */
gboolean ring_sample(Ring *ring, guint calls, double *call_ms, GError **error);

/* The same into poisoned output, so that a library which has stopped writing is found out. */
gboolean ring_sample_poisoned(Ring *ring, guint calls, double *call_ms, GError **error);
