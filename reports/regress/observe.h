/* Reads what one sitting measured. For dataset.c. */
#pragma once

#include "reports/regress/dataset.h"

/* Fills the sitting's observations, and adds the conditions under load to its target's facts. `subjects` is
 * from subjects_new(). A fault is left in the archive. */
void sitting_observe(Sitting *sitting, Archive *archive, GHashTable *subjects, PhaseSet phases,
                     gboolean keep_throttled);
