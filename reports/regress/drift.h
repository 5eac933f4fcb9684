/* The slope of a series that may also have steps, on plain numbers. */
#pragma once

#include "reports/regress/stats.h"

typedef struct {
    double x;           /* ascending */
    double y;           /* a logarithm */
    gboolean cut;       /* the series is known to step before it */
    gboolean explained; /* it has a reason to */
} Spot;

typedef struct {
    Estimate slope; /* the change of y for a unit of x */
    double start;   /* the line's y at the first x */
} Line;

/* Fits one slope to all stretches between cuts. With `find_cuts` it first cuts wherever else the series
 * plainly steps. FALSE if there are too few spots to tell, or if one more step explains them better than a
 * slope. */
gboolean line_fit(const Spot *spots, guint count, gboolean find_cuts, Line *line);
