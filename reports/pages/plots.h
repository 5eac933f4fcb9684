/* The figures of comparisons and histories. Each adds nothing where there is nothing to draw. */
#pragma once

#include "reports/pages/naming.h"

/* New over base by length, for the pair at that index. */
void plots_add_ratios(Page *page, const Comparison *comparison, guint index);

/* The tracks of most interest, each against its first runs, for the timeline at that index. */
void plots_add_tracks(Page *page, const History *history, guint index);

/* "A" to "Z" for the latest versions of a timeline, as the figure marks them. 0 for an older one. */
char plots_version_letter(const Timeline *timeline, guint start);
