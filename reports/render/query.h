/* The named queries of the templates' .sql files, and their results. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

typedef struct Queries Queries;

/* A whole result. */
typedef struct {
    GPtrArray *columns; /* of names */
    GPtrArray *values;  /* of sqlite3_value, row after row */
    guint count;
} Rows;

/* The current row of each loop that encloses a place in a template, innermost first. */
typedef struct Scope {
    const Rows *rows;
    guint index;
    const struct Scope *outer;
} Scope;

/* A name that these lack is looked up in `shared`, which may be NULL and must outlive them. */
Queries *queries_new(sqlite3 *db, const Queries *shared);
void queries_free(Queries *queries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queries, queries_free)

/* Keeps each statement of the file that follows a line "-- name: NAME", and runs the others. */
gboolean queries_load(Queries *queries, const char *path, GError **error);

gboolean queries_has(const Queries *queries, const char *name);

/* A parameter such as :id takes the value of that column in `scope`. */
Rows *queries_run(const Queries *queries, const char *name, const Scope *scope, GError **error);

void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)
sqlite3_value *rows_value(const Rows *rows, guint row, guint column);

/* The value in the innermost row that has this column, or NULL if none has. */
sqlite3_value *scope_find(const Scope *scope, const char *column);
