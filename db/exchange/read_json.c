/* The envelope of fftlab's own JSON. db/model/codec.h reads each run. */
#include <string.h>

#include "base/error.h"
#include "base/spelling.h"
#include "base/text.h"
#include "db/exchange/readers.h"
#include "db/model/codec.h"

static gboolean check_envelope(const json_t *json, const char *name, GError **error)
{
    const json_int_t version = json_integer_value(json_object_get(json, "version"));
    if (g_strcmp0(json_string_value(json_object_get(json, "format")), "fftlab") != 0 || version < 1)
        return error_set(error, ERROR_INPUT, "%s is JSON, but not what 'fftlab export --format json' writes",
                         name);
    if (version > JSON_EXPORT_VERSION)
        return error_set(error, ERROR_INPUT,
                         "%s is from a newer fftlab: its version is %" JSON_INTEGER_FORMAT
                         ", and this one reads up to %d; upgrade fftlab",
                         name, version, JSON_EXPORT_VERSION);
    return json_is_array(json_object_get(json, "runs")) ||
           error_set(error, ERROR_INPUT, "%s: \"runs\" must be a list", name);
}

static gboolean settle_time(char **time, const char *key, GError **error)
{
    if (!*time)
        return TRUE;
    g_autofree char *written = *time;
    *time = spelling_read_date(written);
    return *time || error_set(error, ERROR_INPUT, "\"%s\" must be a time such as 2026-12-25T11:14:13Z", key);
}

/* In the archive's order, so that the last note is the same one there and here. */
static int compare_notes(const void *left, const void *right)
{
    const Note *a = *(Note *const *)left, *b = *(Note *const *)right;
    const int by_time = strcmp(a->time, b->time),
              by_kind = strcmp(note_kind_names[a->kind], note_kind_names[b->kind]);
    return by_time ? by_time : by_kind ? by_kind : strcmp(a->text, b->text);
}

/* Ids and times are compared as text, so each must have one spelling. */
static gboolean settle_run(Run *run, GError **error)
{
    for (char *at = run->uuid; *at; at++)
        *at = g_ascii_tolower(*at);
    for (guint i = 0; i < run->notes->len; i++)
        if (!settle_time(&((Note *)g_ptr_array_index(run->notes, i))->time, "time", error))
            return FALSE;
    g_ptr_array_sort(run->notes, compare_notes);
    return settle_time(&run->started, "started", error) && settle_time(&run->finished, "finished", error);
}

GPtrArray *read_json(const char *text, const char *name, GError **error)
{
    json_error_t fault;
    g_autoptr(json_t) json = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!json) {
        g_autofree char *shown = text_printable(fault.text);
        error_set(error, ERROR_INPUT, "%s:%d: not valid JSON: %s", name, fault.line, shown);
        return NULL;
    }
    if (!check_envelope(json, name, error))
        return NULL;

    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    const json_t *list = json_object_get(json, "runs");
    for (size_t i = 0; i < json_array_size(list); i++) {
        g_autoptr(Run) run = codec_read_run(json_array_get(list, i), error);
        if (!run || !settle_run(run, error)) {
            g_prefix_error(error, "%s: runs[%zu]: ", name, i);
            return NULL;
        }
        g_ptr_array_add(runs, g_steal_pointer(&run));
    }
    return g_steal_pointer(&runs);
}
