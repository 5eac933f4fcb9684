/* The check of a graph's replay. The library's own calls are verified, so a replay must leave the same bits.
 */
#pragma once

#include "bench/worker/ring.h"

/* Replays the ring's graph of `calls` into poisoned output, and gives what replay_judge() needs of that. */
GBytes *replay_output(Ring *ring, guint calls, GError **error);

/* Takes `execute_graph` from the case unless the trial's output, of a plain call, is what was `replayed`. */
gboolean replay_judge(const Trial *trial, GBytes *replayed, GError **error);
