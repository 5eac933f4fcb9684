/* Finds and reads suite files, with those that they include. */
#pragma once

#include "bench/suite/keys.h"

/* A section that lists cases, with what its file's [suite] says filled in. */
typedef struct {
    char *place; /* "lab.ini:7 [large]" */
    Section section;
} Block;

typedef struct {
    GPtrArray *blocks; /* of Block */
    Section run_wide;  /* each key as the first file to give it has it */
    GString *text;     /* of all files */
    GHashTable *paths; /* already read, so that a file counts once */
    gboolean resized;  /* set by the caller: the options give a size, so no `extras` are read */
} Source;

Source *source_new(void);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

Block *source_add_block(Source *source, const char *place);

/* `name` is a shipped suite or a file. */
gboolean source_read(Source *source, const char *name, GError **error);
