/* Tells the machine from the library: how much of a change the machine may account for. For judge.c. */
#pragma once

#include "reports/regress/compare.h"

/* `rows` are the measured Rows of one phase in one pair. Sets the drift of their estimates, and what each
 * change owes to the machine. */
void machine_allow(const GPtrArray *rows);
