#include "reports/render/report.h"

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "db/excerpt.h"
#include "db/exchange/import.h"
#include "db/model/catalog.h"
#include "reports/render/document.h"
#include "reports/render/explorer.h"
#include "reports/render/functions.h"
#include "reports/render/template.h"

struct Report {
    Archive *archive;
    Queries *model;
    GHashTable *lists;
    Report *past; /* the explorer's runs, if they are others */
};

/* The paths that match a pattern in a folder, in order of name. */
static char **list_files(const char *folder, const char *pattern)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GList *paths = NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_regex_match_simple(pattern, name, 0, 0))
            paths =
                g_list_insert_sorted(paths, g_build_filename(folder, name, NULL), (GCompareFunc)g_strcmp0);
    char **sorted = g_new0(char *, g_list_length(paths) + 1);
    for (char **next = sorted; paths; paths = g_list_delete_link(paths, paths))
        *next++ = paths->data;
    return sorted;
}

/* Loads the .sql files of a folder under share/fftlab. */
static gboolean load_folder(Report *report, const char *relative, GError **error)
{
    g_autofree char *folder = paths_data(relative);
    g_auto(GStrv) paths = list_files(folder, "^[^.].*\\.sql$");
    if (!*paths)
        return error_set(error, ERROR_ENVIRONMENT,
                         "the report's files are missing from %s; install fftlab again", folder);
    for (char **path = paths; *path; path++)
        if (!queries_load(report->model, *path, error))
            return FALSE;
    return TRUE;
}

G_GNUC_NULL_TERMINATED static gboolean execute(Report *report, GError **error, const char *sql, ...)
{
    sqlite3 *db = report_connection(report);
    sqlite3_stmt *statement = NULL;
    const int prepared = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    va_list texts;
    va_start(texts, sql);
    int place = 0;
    for (const char *text; (text = va_arg(texts, const char *));)
        sqlite3_bind_text(statement, ++place, text, -1, NULL);
    va_end(texts);
    sqlite3_step(statement);
    return (sqlite3_finalize(statement) == SQLITE_OK && prepared == SQLITE_OK) ||
           error_set(error, ERROR_ENVIRONMENT, "cannot prepare the report: %s", sqlite3_errmsg(db));
}

static gboolean store_catalog(Report *report, GError **error)
{
    static const char *const topics[] = {
        [TOPIC_HOST] = "host", [TOPIC_BUILD] = "build",       [TOPIC_DEVICE] = "device",
        [TOPIC_SM] = "sm",     [TOPIC_SOFTWARE] = "software", [TOPIC_ATTEMPT] = "attempt",
    };
    for (const CatalogEntry *entry = catalog; entry->name; entry++)
        if (!execute(report, error, "INSERT INTO catalog (topic, name, label) VALUES (?, ?, ?)",
                     topics[entry->topic], entry->name, entry->label, NULL))
            return FALSE;
    return TRUE;
}

static const char *flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key)) ? "1" : "0";
}

/* Sections ask what a back end declares, and never for its name. */
static gboolean store_shipped(Report *report, GError **error)
{
    static const char *const files[][2] = {
#include "workers.inc"
    };
    gboolean ok = TRUE;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(files); i++) {
        json_t *worker = json_loads(files[i][1], 0, NULL);
        const json_t *abilities = json_object_get(worker, "abilities");
        const char *title = json_string_value(json_object_get(worker, "title"));
        ok = execute(report, error, "INSERT INTO shipped VALUES (?, ?, ?, ?, ?, ?, ?)", files[i][0],
                     title ? title : files[i][0], flag_of(worker, "by_default"), flag_of(worker, "gpu_only"),
                     flag_of(abilities, "on_host"), flag_of(abilities, "compiles"),
                     flag_of(abilities, "tunes"), NULL);
        json_decref(worker);
    }
    return ok;
}

Report *report_new(GError **error)
{
    Archive *archive = archive_open(":memory:", ARCHIVE_WRITE, error);
    if (!archive)
        return NULL;
    sqlite3 *db = archive_connection(archive);
    /* The schema is all ours, so its views may call our functions. */
    sqlite3_exec(db, "PRAGMA trusted_schema = ON", NULL, NULL, NULL);
    functions_add_statistics(db);
    functions_add_wording(db);

    g_autoptr(Report) report = g_new(Report, 1);
    *report = (Report){archive, queries_new(db), template_lists_new(), NULL};
    if (!load_folder(report, "templates/tables", error) || !store_catalog(report, error) ||
        !store_shipped(report, error))
        return NULL;
    return g_steal_pointer(&report);
}

void report_free(Report *report) // NOLINT(misc-no-recursion): the past has no past
{
    if (!report)
        return;
    report_free(report->past);
    queries_free(report->model);
    archive_close(report->archive);
    g_hash_table_unref(report->lists);
    g_free(report);
}

Page *report_list(Report *report, const char *name)
{
    return g_hash_table_lookup(report->lists, name);
}

sqlite3 *report_connection(Report *report)
{
    return archive_connection(report->archive);
}

static gboolean add_excerpt(Report *report, Archive *archive, const GPtrArray *picks, ExcerptDepth depth,
                            GError **error)
{
    const int64_t left_out = excerpt_copy(report->archive, archive, picks, depth, error);
    g_autofree char *count = g_strdup_printf("%" G_GINT64_FORMAT, left_out);
    return left_out >= 0 && execute(report, error, "UPDATE request SET left_out = ?", count, NULL);
}

gboolean report_add_picks(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    return add_excerpt(report, archive, picks, EXCERPT_NEWEST, error);
}

gboolean report_add_launches(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    return add_excerpt(report, archive, picks, EXCERPT_LAUNCHES, error);
}

gboolean report_add_past(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    report->past = report_new(error);
    return report->past && report_add_launches(report->past, archive, picks, error);
}

/* A shipped run that the user has imported and selected is already there, and is left as theirs. */
static gboolean add_reference_file(Report *report, const char *path, GError **error)
{
    g_autoptr(GPtrArray) runs = import_read(path, NULL, NULL, error);
    for (guint i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (!execute(report, error, "INSERT INTO reference_run SELECT ?1 EXCEPT SELECT uuid FROM run",
                     run->uuid, NULL) ||
            !archive_store_run(report->archive, run, NULL, error))
            return FALSE;
    }
    return runs != NULL;
}

gboolean report_add_reference(Report *report, ReferenceMode mode, GError **error)
{
    g_autoptr(Rows) own = queries_run(report->model, "gpu_results", NULL, FALSE, error);
    if (!own)
        return FALSE;
    if (mode == REFERENCE_NEVER || (mode == REFERENCE_IF_NO_GPU && own->count > 0))
        return TRUE;

    g_autofree char *folder = paths_data("configs/reference");
    g_auto(GStrv) paths = list_files(folder, "^[^.].*\\.json$");
    for (char **path = paths; *path; path++)
        if (!add_reference_file(report, *path, error))
            return FALSE;
    return TRUE;
}

static gboolean fill_section(Report *report, const char *path, Page *page, GError **error)
{
    g_autofree char *stem = g_strndup(path, (size_t)(strrchr(path, '.') - path));
    return template_fill(stem, report->model, report->lists, page, error);
}

/* The first section shows what the others found, so it is filled last. */
static gboolean fill_sections(Report *report, Page *page, GError **error)
{
    g_autofree char *folder = paths_data("templates/sections");
    g_auto(GStrv) paths = list_files(folder, "^[0-9][0-9]-.*\\.section$");
    g_autoptr(Page) rest = page_new();
    for (guint i = 1; i < g_strv_length(paths); i++)
        if (!fill_section(report, paths[i], rest, error))
            return FALSE;
    if (*paths && !fill_section(report, *paths, page, error))
        return FALSE;
    page_take(page, rest);
    page_number(page);
    return TRUE;
}

static gboolean load_model(Report *report, GError **error)
{
    return load_folder(report, "configs/reference", error) && load_folder(report, "templates/model", error);
}

static gboolean add_explorer(Report *report, Page *page, GError **error)
{
    if (report->past && !load_model(report->past, error))
        return FALSE;
    json_t *data = explorer_collect((report->past ? report->past : report)->model, error);
    page->members = json_pack("{so}", "explorer", data);
    return data != NULL;
}

gboolean report_render(Report *report, const Document *document, GError **error)
{
    g_autoptr(Page) page = page_new();
    return load_model(report, error) && fill_sections(report, page, error) &&
           (!document_has_explorer(document) || add_explorer(report, page, error)) &&
           document_write(document, page, error);
}

gboolean report_plot(Report *report, const char *name, const char *path, GError **error)
{
    g_autofree char *folder = paths_data("templates/figures");
    g_autofree char *stem = g_build_filename(folder, name, NULL);
    g_autoptr(Page) page = page_new();
    return template_fill(stem, report->model, report->lists, page, error) &&
           document_draw(((const Block *)page->blocks->pdata[0])->plot, path, error);
}
