/* Makes a file of a page, with the tools that its format needs. A name that ends in .md gives Markdown, with
 * its figures in the folder NAME-figures beside it. Any other gives a PDF. */
#pragma once

#include "reports/print/page.h"

/* Fails if a tool is missing, or `path` cannot be written. Call it before any long work. */
gboolean document_check(const char *path, GError **error);

/* Writes the file whole or not at all. `sources`, if not NULL, names a new folder in which to leave the TeX
 * and the scripts of the figures, which hold their data. */
gboolean document_write(const Page *page, const char *path, const char *sources, GError **error);

/* Draws one figure on its own, with gnuplot alone. `path` ends in .pdf, .png or .svg. */
gboolean document_draw(const Plot *plot, const char *path, GError **error);
