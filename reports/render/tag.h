/* The syntax of a section, which docs/report-sections.md describes. */
#pragma once

#include <glib.h>

typedef enum {
    TAG_FOR,
    TAG_IF,
    TAG_UNLESS,
    TAG_INTO,
    TAG_VALUE,
    TAG_DIRECTIVE,
    TAG_TEXT,
    TAG_STYLE, /* a mark that begins or ends a style */
    TAG_SPACE, /* with its line breaks */
} TagKind;

typedef struct {
    TagKind kind;
    char *text;   /* the text itself, or the name of a column or a directive */
    char **words; /* the arguments of a block or a directive; never NULL */
    int line;
    GPtrArray *body;      /* of Tag, up to <<else>> or <<end>> */
    GPtrArray *otherwise; /* of Tag, from <<else>> to <<end>> */
} Tag;

/* The file as a list of Tags, freed with the array. */
GPtrArray *tag_read_file(const char *path, GError **error);
