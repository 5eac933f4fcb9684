/* Moves a case about in a device's memory. Where its buffers and its plan land changes a GPU's time by up to
 * a few percent, and a launch that stayed in one place would report that luck as the library's speed. */
#pragma once

#include "bench/worker/ring.h"

/* Blocks of random size, which are held so that each placement lands somewhere new. */
typedef struct {
    const Runtime *runtime;
    GSList *blocks;
} Spacers;

void spacers_clear(Spacers *spacers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spacers, spacers_clear)

/* Whether placement matters on this device, and it has ample room for a second copy of the case. */
gboolean placement_can_move(const Trial *trial);

/* Gives the ring's trial new buffers that hold the same input, and a new plan if planning is quick. */
gboolean placement_move(Ring *ring, Spacers *spacers, GError **error);

/* After a move that ran out of memory: gives the spacers up, and sets the case up again with no second copy.
 */
gboolean placement_retreat(Ring *ring, Spacers *spacers, GError **error);
