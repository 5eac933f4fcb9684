/* Prints a figure as a gnuplot script, with its data and its legend. */
#pragma once

#include "reports/print/plot.h"

/* The script writes STEM.FORMAT, where the format is "svg", "png", "pdf" or "tex". With the last it also
 * writes STEM.pdf, and leaves the text for TeX to set. */
void gnuplot_append_script(GString *out, const Plot *plot, const char *stem, const char *format);

double gnuplot_height_cm(const Plot *plot);
