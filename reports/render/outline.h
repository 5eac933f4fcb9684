/* The report's sections by name, and the files that make each. */
#pragma once

#include <glib.h>

#define OUTLINE_SUMMARY "summary"

typedef struct {
    char *stem;    /* the path of a file of templates/sections, without its ending */
    char *section; /* the name of the section that it is, or is part of */
} Part;

/* Of Part, in order. */
GPtrArray *outline_read(GError **error);

/* The set of the sections in a list such as "summary,cases". An unknown name is an ERROR_INPUT. */
GHashTable *outline_choose(const char *list, GError **error);

/* The paths that match a pattern in a folder under share/fftlab, in order of name. */
char **outline_list_files(const char *relative, const char *pattern);
