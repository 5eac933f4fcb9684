/* The numbers of a section's cells. A section words its figures in SQL, so this reads them back. */
#pragma once

#include "reports/print/cell.h"

/* Gives a cell of text the number that it shows, in ms if it is a time and in bytes if it is a size.
 * "17.5 µs", "3.1×10⁻⁷" and "2²⁰" become numbers; "3 of 8" and "64×64" stay text that is ranked by one. Quiet
 * spans do not count. Outside a column of `numbers` only sizes do, since "12.10" may be a version there. */
void quantity_read(Cell *cell, gboolean numbers);
