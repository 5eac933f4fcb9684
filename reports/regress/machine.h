/* Tells the machine from the library: how much of a change the machine may account for. */
#pragma once

#include "reports/regress/compare.h"

/* `rows` are the measured Rows of one phase in one pair. Sets the drift of their estimates, and what each
 * change owes to the machine. */
void machine_allow(const GPtrArray *rows);

/* The standard deviation of the launches of a measured change, within its sides. */
double machine_deviation(const Change *change);

/* The logarithm of how far the host of a sitting may have moved this change's figure, where launches differ
 * by `deviation`. It is 0 for what a GPU times, and for sides that took turns. */
double machine_wander(const Sitting *sitting, const Change *change, double deviation);

/* Whether the control workload was so much slower than it ever was in the base that the case went unchecked.
 */
gboolean machine_was_slow(const Change *change);
