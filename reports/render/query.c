#include "reports/render/query.h"

#include <string.h>

#include "base/error.h"

struct Queries {
    sqlite3 *db;
    GHashTable *statements; /* by name */
    const Queries *shared;
};

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static void free_value(void *value)
{
    sqlite3_value_free(value);
}

Queries *queries_new(sqlite3 *db, const Queries *shared)
{
    Queries *queries = g_new(Queries, 1);
    *queries = (Queries){db, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize), shared};
    return queries;
}

void queries_free(Queries *queries)
{
    if (!queries)
        return;
    g_hash_table_unref(queries->statements);
    g_free(queries);
}

/* Moves past blank lines and comments, and gives the name that they announce, if any. */
static char *read_name(const char **sql)
{
    static const char marker[] = "-- name: ";
    const char *name = NULL;
    for (*sql += strspn(*sql, " \t\r\n"); g_str_has_prefix(*sql, "--"); *sql += strspn(*sql, " \t\r\n")) {
        if (g_str_has_prefix(*sql, marker))
            name = *sql + strlen(marker);
        *sql += strcspn(*sql, "\n");
    }
    return name ? g_strndup(name, strcspn(name, " \r\n")) : NULL;
}

static gboolean load_statement(Queries *queries, const char *name, const char **sql)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(queries->db, *sql, -1, &statement, sql) != SQLITE_OK)
        return FALSE;
    if (name)
        g_hash_table_insert(queries->statements, g_strdup(name), statement);
    else
        sqlite3_step(statement);
    return name || sqlite3_finalize(statement) == SQLITE_OK;
}

gboolean queries_load(Queries *queries, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    for (const char *sql = text; *sql;) {
        g_autofree char *name = read_name(&sql);
        const char *start = sql;
        if (*sql && !load_statement(queries, name, &sql)) {
            int line = 1;
            for (const char *at = text; at < start; at++)
                line += *at == '\n';
            return error_set(error, ERROR_ENVIRONMENT, "%s:%d: %s", path, line, sqlite3_errmsg(queries->db));
        }
    }
    return TRUE;
}

static sqlite3_stmt *find_statement(const Queries *queries, const char *name)
{
    sqlite3_stmt *statement = NULL;
    for (; queries && !statement; queries = queries->shared)
        statement = g_hash_table_lookup(queries->statements, name);
    return statement;
}

gboolean queries_has(const Queries *queries, const char *name)
{
    return find_statement(queries, name) != NULL;
}

static gboolean bind_parameters(sqlite3_stmt *statement, const Scope *scope, GError **error)
{
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *parameter = sqlite3_bind_parameter_name(statement, i);
        const sqlite3_value *value = parameter ? scope_find(scope, parameter + 1) : NULL;
        if (!value)
            return error_set(error, ERROR_ENVIRONMENT, "no enclosing loop has a column for the parameter %s",
                             parameter ? parameter : "?");
        sqlite3_bind_value(statement, i, value);
    }
    return TRUE;
}

Rows *queries_run(const Queries *queries, const char *name, const Scope *scope, GError **error)
{
    sqlite3_stmt *statement = find_statement(queries, name);
    if (!statement) {
        error_set(error, ERROR_ENVIRONMENT, "there is no query or column '%s'", name);
        return NULL;
    }
    if (!bind_parameters(statement, scope, error))
        return NULL;

    g_autoptr(Rows) rows = g_new(Rows, 1);
    *rows = (Rows){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(free_value), 0};
    const int width = sqlite3_column_count(statement);
    for (int i = 0; i < width; i++)
        g_ptr_array_add(rows->columns, g_strdup(sqlite3_column_name(statement, i)));
    for (; sqlite3_step(statement) == SQLITE_ROW; rows->count++)
        for (int i = 0; i < width; i++)
            g_ptr_array_add(rows->values, sqlite3_value_dup(sqlite3_column_value(statement, i)));
    if (sqlite3_reset(statement) != SQLITE_OK) {
        error_set(error, ERROR_ENVIRONMENT, "query %s: %s", name, sqlite3_errmsg(queries->db));
        return NULL;
    }
    return g_steal_pointer(&rows);
}

void rows_free(Rows *rows)
{
    g_ptr_array_unref(rows->columns);
    g_ptr_array_unref(rows->values);
    g_free(rows);
}

sqlite3_value *rows_value(const Rows *rows, guint row, guint column)
{
    return rows->values->pdata[row * rows->columns->len + column];
}

sqlite3_value *scope_find(const Scope *scope, const char *column)
{
    for (; scope; scope = scope->outer)
        for (guint i = 0; i < scope->rows->columns->len; i++)
            if (strcmp(scope->rows->columns->pdata[i], column) == 0)
                return rows_value(scope->rows, scope->index, i);
    return NULL;
}
