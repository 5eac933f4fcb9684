#include "reports/render/template.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "reports/print/escape.h"
#include "reports/render/tag.h"

typedef enum { FORMAT_TEX, FORMAT_SCRIPT, FORMAT_DATA } Format;

/* Where the expansion stands. Each block works on a copy. */
typedef struct {
    const Templates *templates;
    const char *file;
    Format format;
    const Scope *scope;
    GString *out;
} Place;

// NOLINTBEGIN(misc-no-recursion): blocks nest, as deep as the template's author wrote them
static gboolean expand_tags(const GPtrArray *tags, Place place, GError **error);

/* Keeps what follows a tag from running on into a TeX command that stands before it. */
static void end_command(Place place, const char *next)
{
    size_t start = place.out->len;
    while (start > 0 && g_ascii_isalpha(place.out->str[start - 1]))
        start--;
    if (place.format == FORMAT_TEX && g_ascii_isalpha(*next) && start > 0 && start < place.out->len &&
        place.out->str[start - 1] == '\\')
        g_string_append_c(place.out, ' ');
}

static void append_text(Place place, const char *text)
{
    if (place.format == FORMAT_TEX) {
        end_command(place, text);
        escape_tex(place.out, text);
        return;
    }
    g_autoptr(GString) tex = g_string_new(NULL);
    if (place.templates->typeset) {
        escape_tex(tex, text);
        text = tex->str;
    }
    if (place.format == FORMAT_SCRIPT)
        escape_gnuplot(place.out, text);
    else
        escape_gnuplot_field(place.out, text, place.templates->typeset);
}

static void append_value(Place place, sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL || (type == SQLITE_FLOAT && !isfinite(sqlite3_value_double(value))))
        g_string_append(place.out, place.format == FORMAT_TEX ? "\\Missing{}" : "NaN");
    else if (type == SQLITE_INTEGER || (type == SQLITE_FLOAT && place.format != FORMAT_TEX))
        g_string_append(place.out, (const char *)sqlite3_value_text(value));
    else
        append_text(place, (const char *)sqlite3_value_text(value));
}

/* COLUMN of the current rows, or QUERY.COLUMN of that query's first row. */
static gboolean expand_value(const char *name, Place place, GError **error)
{
    const char *dot = strchr(name, '.');
    g_autofree char *query = dot ? g_strndup(name, (size_t)(dot - name)) : NULL;
    g_autoptr(Rows) rows = dot ? queries_run(place.templates->queries, query, place.scope, error) : NULL;
    if (dot && !rows)
        return FALSE;
    if (dot && rows->count == 0)
        return error_set(error, ERROR_ENVIRONMENT, "the query %s gave no row", query);

    sqlite3_value *value = dot ? scope_find(&(Scope){rows, 0, NULL}, dot + 1) : scope_find(place.scope, name);
    if (!value)
        return error_set(error, ERROR_ENVIRONMENT, "there is no column '%s' here", name);
    append_value(place, value);
    return TRUE;
}

static gboolean test_condition(const char *name, Place place, gboolean *holds, GError **error)
{
    sqlite3_value *value = scope_find(place.scope, name);
    if (value && sqlite3_value_type(value) == SQLITE_TEXT) {
        *holds = sqlite3_value_bytes(value) > 0;
    } else if (value) {
        *holds = sqlite3_value_double(value) != 0;
    } else if (place.scope && strcmp(name, "first") == 0) {
        *holds = place.scope->index == 0;
    } else if (place.scope && strcmp(name, "last") == 0) {
        *holds = place.scope->index + 1 == place.scope->rows->count;
    } else {
        g_autoptr(Rows) rows = queries_run(place.templates->queries, name, place.scope, error);
        if (!rows)
            return FALSE;
        *holds = rows->count > 0;
    }
    return TRUE;
}

static void write_data(const Rows *rows, Place place)
{
    const guint width = rows->columns->len;
    for (guint column = 0; column < width; column++)
        g_string_append_printf(place.out, "%s%c", (const char *)rows->columns->pdata[column],
                               column + 1 < width ? '\t' : '\n');
    for (guint row = 0; row < rows->count; row++)
        for (guint column = 0; column < width; column++) {
            append_value(place, rows_value(rows, row, column));
            g_string_append_c(place.out, column + 1 < width ? '\t' : '\n');
        }
}

static gboolean expand_data(const char *query, Place place, GError **error)
{
    g_autoptr(Rows) rows = queries_run(place.templates->queries, query, place.scope, error);
    if (!rows)
        return FALSE;
    g_autofree char *stem = workspace_unique_name(place.templates->workspace, query);
    g_autofree char *file = g_strconcat(stem, ".tsv", NULL);
    escape_gnuplot(place.out, file);
    place.format = FORMAT_DATA;
    place.out = workspace_file(place.templates->workspace, file);
    write_data(rows, place);
    return TRUE;
}

static gboolean expand_file(const char *name, Place place, GError **error)
{
    g_autofree char *path = g_build_filename(place.templates->folder, name, NULL);
    g_autoptr(GPtrArray) tags = tag_read_file(path, error);
    place.file = name;
    place.format = g_str_has_suffix(name, ".gp") ? FORMAT_SCRIPT : FORMAT_TEX;
    return tags && expand_tags(tags, place, error);
}

static gboolean expand_plot(const char *name, Place place, GError **error)
{
    char *stem = workspace_unique_name(place.templates->workspace, name);
    g_ptr_array_add(place.templates->plots, stem);
    g_string_append_printf(place.out, "\\Plot{%s}", stem);

    g_autofree char *source = g_strconcat(name, ".gp", NULL);
    g_autofree char *script = g_strconcat(stem, ".gp", NULL);
    place.out = workspace_file(place.templates->workspace, script);
    return expand_file(source, place, error);
}

static gboolean locate(const Tag *tag, Place place, GError **error)
{
    g_prefix_error(error, "%s:%d: ", place.file, tag->line);
    return FALSE;
}

static gboolean expand_loop(const Tag *tag, Place place, GError **error)
{
    g_autoptr(Rows) rows = queries_run(place.templates->queries, tag->text, place.scope, error);
    if (!rows)
        return locate(tag, place, error);
    if (rows->count == 0)
        return expand_tags(tag->otherwise, place, error);
    Scope scope = {rows, 0, place.scope};
    for (place.scope = &scope; scope.index < rows->count; scope.index++)
        if (!expand_tags(tag->body, place, error))
            return FALSE;
    return TRUE;
}

/* A list to which nothing was added has no file, so TeX can tell. Findings on reference data are kept
 * apart from the user's own. */
static gboolean expand_diversion(const Tag *tag, Place place, GError **error)
{
    g_autoptr(GString) text = place.out = g_string_new(NULL);
    sqlite3_value *reference =
        strcmp(tag->text, "findings") == 0 ? scope_find(place.scope, "reference") : NULL;
    const char *prefix = reference && sqlite3_value_int(reference) ? "list-reference-" : "list-";
    g_autofree char *file = g_strconcat(prefix, tag->text, ".tex", NULL);
    if (!expand_tags(tag->body, place, error))
        return FALSE;
    if (text->str[strspn(text->str, " \n")])
        g_string_append(workspace_file(place.templates->workspace, file), text->str);
    return TRUE;
}

static gboolean expand_tag(const Tag *tag, Place place, GError **error)
{
    gboolean holds = FALSE;
    switch (tag->kind) {
    case TAG_FOR:
        return expand_loop(tag, place, error);
    case TAG_IF:
    case TAG_UNLESS:
        if (!test_condition(tag->text, place, &holds, error))
            return locate(tag, place, error);
        return expand_tags(holds == (tag->kind == TAG_IF) ? tag->body : tag->otherwise, place, error);
    case TAG_INTO:
        return expand_diversion(tag, place, error);
    case TAG_PLOT:
        return expand_plot(tag->text, place, error) || locate(tag, place, error);
    case TAG_DATA:
        return expand_data(tag->text, place, error) || locate(tag, place, error);
    case TAG_INCLUDE:
        return expand_file(tag->text, place, error) || locate(tag, place, error);
    case TAG_VALUE:
        return expand_value(tag->text, place, error) || locate(tag, place, error);
    default:
        end_command(place, tag->text);
        g_string_append(place.out, tag->text);
        return TRUE;
    }
}

static gboolean expand_tags(const GPtrArray *tags, Place place, GError **error)
{
    for (guint i = 0; tags && i < tags->len; i++)
        if (!expand_tag(tags->pdata[i], place, error))
            return FALSE;
    return TRUE;
}
// NOLINTEND(misc-no-recursion)

gboolean template_expand(const Templates *templates, const char *name, GString *out, GError **error)
{
    return expand_file(name, (Place){.templates = templates, .out = out}, error);
}
