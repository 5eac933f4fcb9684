#include "bench/sweep/library.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "bench/worker/shipped.h"

static gboolean is_default(const char *path)
{
    return strcmp(path, "default") == 0;
}

static gboolean suite_has(const Suite *suite, const char *backend)
{
    for (guint i = 0; i < suite->parts->len; i++)
        if (strcmp(((const SuitePart *)g_ptr_array_index(suite->parts, i))->backend, backend) == 0)
            return TRUE;
    return FALSE;
}

/* The back end that a path's file is named after, or the one that it can stand in for if only that is run. */
static const char *guess_backend(const Suite *suite, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    for (const Shipped *worker = shipped_workers(); worker->name; worker++)
        if (worker->library_prefix && g_str_has_prefix(file, worker->library_prefix))
            return worker->stands_in_for && !suite_has(suite, worker->name) &&
                           suite_has(suite, worker->stands_in_for)
                       ? worker->stands_in_for
                       : worker->name;
    return NULL;
}

/* Where "BACKEND=" ends, or NULL if the text is all path. */
static const char *find_divider(const char *text)
{
    const char *end = text + strcspn(text, "=/");
    return *end == '=' ? end : NULL;
}

/* One that says nothing of its back end goes with the others, so `--library default` needs no prefix. */
static char *name_backend(const Suite *suite, const char *text)
{
    const char *divider = find_divider(text);
    if (divider || guess_backend(suite, text))
        return divider ? g_strndup(text, (gsize)(divider - text)) : g_strdup(guess_backend(suite, text));
    g_autofree char *shared = NULL;
    for (char **other = suite->libraries; *other; other++) {
        divider = find_divider(*other);
        g_autofree char *name =
            divider ? g_strndup(*other, (gsize)(divider - *other)) : g_strdup(guess_backend(suite, *other));
        if (name && shared && strcmp(name, shared) != 0)
            return NULL;
        if (name && !shared)
            shared = g_steal_pointer(&name);
    }
    return g_steal_pointer(&shared);
}

static void add_path(Libraries *libraries, const char *backend, const char *path)
{
    GPtrArray *paths = g_hash_table_lookup(libraries->backends, backend);
    if (!paths)
        g_hash_table_insert(libraries->backends, g_strdup(backend),
                            paths = g_ptr_array_new_with_free_func(g_free));
    g_autofree char *here = g_get_current_dir();
    g_ptr_array_add(
        paths, is_default(path) ? NULL : g_build_filename(g_path_is_absolute(path) ? "/" : here, path, NULL));
    libraries->runs = MAX(libraries->runs, paths->len);
}

static gboolean read_library(Libraries *libraries, const Suite *suite, const char *const *backends,
                             const char *text, GError **error)
{
    const char *path = find_divider(text) ? find_divider(text) + 1 : text;
    if (!is_default(path) && access(path, R_OK) != 0)
        return error_set(error, ERROR_INPUT, "cannot open %s: %s", path, g_strerror(errno));
    if (!is_default(path) && g_file_test(path, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_INPUT, "%s is a folder; name the library's file in it", path);

    g_autofree char *name = name_backend(suite, text);
    if (name) {
        const int index = text_choose(name, backends, "a back end of this run", error);
        if (index >= 0)
            add_path(libraries, backends[index], path);
        return index >= 0;
    }
    if (backends[0] && backends[1] && !is_default(path))
        return error_set(error, ERROR_INPUT, "say which back end %s is for, as in %s=%s", path, backends[0],
                         path);
    for (; *backends; backends++)
        add_path(libraries, *backends, path);
    return TRUE;
}

Libraries *libraries_new(const Suite *suite, GError **error)
{
    g_autoptr(GPtrArray) backends = g_ptr_array_new();
    for (guint i = 0; i < suite->parts->len; i++) {
        char *backend = ((const SuitePart *)g_ptr_array_index(suite->parts, i))->backend;
        if (!g_ptr_array_find_with_equal_func(backends, backend, g_str_equal, NULL))
            g_ptr_array_add(backends, backend);
    }
    g_ptr_array_add(backends, NULL);
    const char *const *names = (const char *const *)backends->pdata;

    g_autoptr(Libraries) libraries = g_new(Libraries, 1);
    *libraries = (Libraries){
        1, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    for (char **text = suite->libraries; text && *text; text++) {
        if (!read_library(libraries, suite, names, *text, error)) {
            g_prefix_error(error, "--library: ");
            return NULL;
        }
    }
    for (; *names; names++) {
        const guint count = libraries_count(libraries, *names);
        if (count > 1 && count < libraries->runs) {
            error_set(error, ERROR_INPUT,
                      "--library: %s has %u builds for %u runs; give it one, or one for each", *names, count,
                      libraries->runs);
            return NULL;
        }
    }
    return g_steal_pointer(&libraries);
}

void libraries_free(Libraries *libraries)
{
    g_hash_table_unref(libraries->backends);
    g_free(libraries);
}

guint libraries_count(const Libraries *libraries, const char *backend)
{
    const GPtrArray *paths = g_hash_table_lookup(libraries->backends, backend);
    return paths ? paths->len : 0;
}

const char *libraries_path(const Libraries *libraries, const char *backend, guint run)
{
    const GPtrArray *paths = g_hash_table_lookup(libraries->backends, backend);
    return paths ? g_ptr_array_index(paths, MIN(run, paths->len - 1)) : NULL;
}
