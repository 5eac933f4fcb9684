/* The syntax of a template: text with <<tags>>. docs/report.md describes them. */
#pragma once

#include <glib.h>

typedef enum {
    TAG_FOR,
    TAG_IF,
    TAG_UNLESS,
    TAG_INTO,
    TAG_PLOT,
    TAG_DATA,
    TAG_INCLUDE,
    TAG_VALUE,
    TAG_TEXT,
} TagKind;

typedef struct {
    TagKind kind;
    char *text; /* the tag's argument, or the text itself */
    int line;
    GPtrArray *body;      /* of Tag, up to <<else>> or <<end>> */
    GPtrArray *otherwise; /* of Tag, from <<else>> to <<end>> */
} Tag;

/* The file as a list of Tags, freed with the array. */
GPtrArray *tag_read_file(const char *path, GError **error);
