/* The energy of a call, from the card's own counter. */
#pragma once

#include "bench/worker/ring.h"

/* Keeps the card full for over a second, and sets the facts `joules` and `watts`. It sets neither where the
 * card has no counter, or where a call overwrites its input. `execute` must have been timed. */
gboolean energy_measure(const Ring *ring, GError **error);
