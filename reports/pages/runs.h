/* The archive's runs as text for a terminal. */
#pragma once

#include <stdio.h>

#include "db/select.h"

/* A line for each pick. */
gboolean runs_list(Archive *archive, const GPtrArray *picks, FILE *stream, GError **error);

typedef struct {
    const char
        *phases; /* "all", names between commas such as ",plan,execute,", or NULL for each case's main one */
    gboolean facts; /* all that was recorded of the machine, and the suite's text */
} ShowOptions;

/* For each pick: where and when it ran, its notes, and a table for each device. */
gboolean runs_show(Archive *archive, const GPtrArray *picks, const ShowOptions *options, FILE *stream,
                   GError **error);
