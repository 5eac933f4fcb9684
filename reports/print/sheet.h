/* What a table or a figure shows, as a page of records for a spreadsheet. The caller frees it. */
#pragma once

#include "reports/print/page.h"

/* Each row stands by itself, with its group's heading. A column of numbers holds plain numbers, with their
 * unit in its title; their spreads, and the upper ends of intervals, have columns of their own. */
Page *sheet_of_table(const Table *table);

/* A row for each point. */
Page *sheet_of_plot(const Plot *plot);
