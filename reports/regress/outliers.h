/* Says what the replicates that stand apart amount to: a bad run, or an erratic case. For compare.c. */
#pragma once

#include "reports/regress/compare.h"

/* `rows` are the judged principal Rows of the pair. Fills its odd runs and the rows' slow launches, and adds
 * each FINDING_ERRATIC to `findings`. */
void outliers_examine(Pair *pair, const GPtrArray *rows, GPtrArray *findings);
