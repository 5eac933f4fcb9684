/* The parts of the HTML printer. The page's scripts and its style are in reports/templates/html/. The
 * explorer appears if the page has the member "explorer". */
#pragma once

#include <stdio.h>

#include "reports/print/page.h"

/* Fails, with the way out, if fftlab was built without the chart library. */
gboolean html_check(GError **error);

void html_put_text(FILE *stream, const char *text);
void html_put_prose(FILE *stream, const char *before, const Prose *prose, const char *after);
void html_put_table(FILE *stream, const Table *table);

/* A string of any bytes, or null for NULL. */
json_t *html_json_text(const char *text);

/* The Figure of plots.js. */
json_t *html_plot_to_json(const Plot *plot);
