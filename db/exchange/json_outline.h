/* Finds the runs in a file of fftlab's JSON without parsing them. Jansson builds a whole document in memory,
 * so it is given one run at a time, and no text whose values would take far more room than any export's. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct {
    size_t start, length; /* in bytes */
    int line;
} JsonSpan;

typedef struct {
    GString *envelope; /* the text with 0 for each run, on the same lines */
    GArray *runs;      /* of JsonSpan */
} JsonOutline;

/* Reads a stream from its start. What is not valid JSON is left for the parser to find. */
gboolean json_outline_read(FILE *stream, const char *name, JsonOutline *outline, GError **error);
void json_outline_clear(JsonOutline *outline);
