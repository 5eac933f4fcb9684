/* What the report and its pieces both ask of gnuplot and TeX. */
#pragma once

#include "reports/render/workspace.h"

/* The most tools that run side by side. */
enum { DRAWING_PROCESSES = 2 };

/* Makes figure-NAME.FORMAT of each Plot, in a format of gnuplot.h. */
gboolean drawing_make(Workspace *workspace, const GPtrArray *plots, const char *format, GError **error);

/* The text of a file of templates/tex/. */
char *drawing_read_macros(const char *name, GError **error);
gboolean drawing_copy_macros(Workspace *workspace, const char *name, GError **error);
