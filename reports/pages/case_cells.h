/* The cells that `run` and `show` print of a measured case. */
#pragma once

#include "db/model/quantity.h"
#include "reports/print/table.h"

/* The spread is half the range of the launches, as a share of their median. */
void table_add_spread(Table *table, guint launches, double range, double median);

/* The largest of the launches, or NAN. */
double case_relative_error(const Case *item);

/* Whether the case is ok and has this phase or figure. */
gboolean case_has_quantity(const Case *item, QuantityId id);

/* Adds three cells for a quantity that the case has: its median, its spread and the GFLOP/s. */
void case_add_quantity(Table *table, const Case *item, QuantityId id);

/* What a reader must know beside that quantity, such as "from a shared card". It may be empty. */
char *case_remarks(const Case *item, QuantityId id);
