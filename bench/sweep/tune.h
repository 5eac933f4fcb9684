/* Has workers plan cases with care, and keep the plans that are faster. */
#pragma once

#include "bench/suite/suite.h"

/* Prints a line on standard output for each case of the part that has a careful planner. A case that cannot
 * be tuned sets *failed, and the others go on. `limit_s` is the library's time limit for one plan. */
gboolean tune_part(SuitePart *part, double limit_s, gboolean *failed, GError **error);
