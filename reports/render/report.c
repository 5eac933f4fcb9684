#include "reports/render/report.h"

#include <jansson.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "db/excerpt.h"
#include "db/exchange/import.h"
#include "db/model/catalog.h"
#include "reports/print/printer.h"
#include "reports/render/attachment.h"
#include "reports/render/document.h"
#include "reports/render/explorer.h"
#include "reports/render/outline.h"
#include "reports/render/template.h"

struct Report {
    Archive *archive;
    Queries *model;
    GHashTable *lists;
    Report *past; /* the explorer's runs, if they are others */
    Archive *carried_from;
    GPtrArray *carried; /* of the arrays of Pick for a PDF to carry, or NULL */
};

/* Loads the .sql files of a folder under share/fftlab. */
static gboolean load_folder(Report *report, const char *relative, GError **error)
{
    g_autofree char *folder = paths_data(relative);
    g_auto(GStrv) paths = outline_list_files(relative, "^[^.].*\\.sql$");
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

/* The view `scaled` says what part of a device, or how many, each case ran on: ", 8 multiprocessors". */
static gboolean store_scaling(Report *report, GError **error)
{
    g_autoptr(GString) sql = g_string_new("CREATE VIEW scaled AS SELECT id AS case_id, ''");
    for (EACH_CASE_FIELD(field))
        if (field->scales_device)
            g_string_append_printf(sql, " || coalesce(', ' || %s || ' %s', '')", field->name, field->name);
    return execute(report, error, g_string_append(sql, " AS scaling FROM fft_case")->str, NULL);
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
        ok = execute(report, error, "INSERT INTO shipped VALUES (?, ?, ?, ?, ?, ?, ?, ?)", files[i][0],
                     title ? title : files[i][0], flag_of(worker, "by_default"), flag_of(worker, "gpu_only"),
                     flag_of(abilities, "on_host"), flag_of(abilities, "compiles"),
                     flag_of(abilities, "tunes"), flag_of(worker, "distributed"), NULL);
        json_decref(worker);
    }
    return ok;
}

gboolean report_check(const Document *document, GError **error)
{
    g_autoptr(GHashTable) chosen = document->sections ? outline_choose(document->sections, error) : NULL;
    if (document->sections && !chosen) {
        g_prefix_error(error, "--sections: ");
        return FALSE;
    }
    return document_check(document, error);
}

Report *report_new(GError **error)
{
    Archive *archive = archive_open(":memory:", ARCHIVE_WRITE, error);
    if (!archive)
        return NULL;
    sqlite3 *db = archive_connection(archive);
    /* The schema is all ours, so its views may call our functions. The cache keeps most sorting off the disk.
     */
    sqlite3_exec(db, "PRAGMA trusted_schema = ON; PRAGMA cache_size = -16000", NULL, NULL, NULL);

    g_autoptr(Report) report = g_new(Report, 1);
    *report = (Report){archive, queries_new(db), template_lists_new()};
    if (!load_folder(report, "templates/tables", error) || !store_catalog(report, error) ||
        !store_scaling(report, error) || !store_shipped(report, error))
        return NULL;
    return g_steal_pointer(&report);
}

void report_free(Report *report) // NOLINT(misc-no-recursion): the past has no past
{
    if (!report)
        return;
    report_free(report->past);
    g_clear_pointer(&report->carried, g_ptr_array_unref);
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

void report_attach(Report *report, Archive *archive, GPtrArray *picks)
{
    report->carried_from = archive;
    if (!report->carried)
        report->carried = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(report->carried, g_ptr_array_ref(picks));
}

/* This waits for the model, which says what notes the pages show. */
static gboolean make_attachment(Report *report, Page *page, GError **error)
{
    g_autoptr(GHashTable) uuids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) each_once = g_ptr_array_new();
    for (guint i = report->carried->len; i-- > 0;) {
        const GPtrArray *picks = report->carried->pdata[i];
        for (guint j = 0; j < picks->len; j++)
            if (g_hash_table_add(uuids, ((Pick *)picks->pdata[j])->uuid))
                g_ptr_array_add(each_once, picks->pdata[j]);
    }
    g_autofree char *limit =
        g_strdup_printf("%d MiB or %d launches of cases", ATTACHMENT_MOST_MIB, ATTACHMENT_MOST_LAUNCHES);
    return attachment_make(report->carried_from, each_once, report->archive, &page->attachment, error) &&
           execute(report, error, "UPDATE request SET attached = ?, attachment_limit = ?",
                   page->attachment ? "1" : "0", limit, NULL);
}

/* A shipped run that the user has imported and selected is already there, and is left as theirs. */
/* It takes the runs of `suite`, or all if that is NULL. */
static gboolean add_reference_file(Report *report, const char *path, const char *suite, GError **error)
{
    g_autoptr(GPtrArray) runs = import_read(path, NULL, error);
    for (guint i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (suite && g_strcmp0(run->suite_name, suite) != 0)
            continue;
        if (!execute(report, error, "INSERT INTO reference_run SELECT ?1 EXCEPT SELECT uuid FROM run",
                     run->uuid, NULL))
            return FALSE;
        const gboolean absent = sqlite3_changes(report_connection(report)) > 0;
        if (absent && !archive_store_run(report->archive, run, NULL, error))
            return FALSE;
    }
    return runs != NULL;
}

static gboolean add_reference_files(Report *report, const char *suite, GError **error)
{
    g_auto(GStrv) paths = outline_list_files("configs/reference", "^[^.].*\\.json$");
    for (char **path = paths; *path; path++)
        if (!add_reference_file(report, *path, suite, error))
            return FALSE;
    return TRUE;
}

/* A section that is not `chosen` (NULL for all) still gives page one its warnings and findings. */
static gboolean fill_part(Report *report, const Part *part, GHashTable *chosen, Page *page, GError **error)
{
    const gboolean shown =
        !chosen || g_hash_table_contains(chosen, part->section) ||
        g_strv_contains((const char *const[]){OUTLINE_SUMMARY, "further", NULL}, part->section);
    GPtrArray *further = report_list(report, "further")->blocks;
    const guint before = further->len;
    g_autoptr(Page) scrap = page_new();
    if (!template_fill(part->stem, report->model, report->lists, shown ? page : scrap, error))
        return FALSE;
    if (!shown && further->len > before)
        g_ptr_array_set_size(further, (int)before);
    return TRUE;
}

/* The first section shows what the others found, so it is filled last. */
static gboolean fill_sections(Report *report, GHashTable *chosen, Page *page, GError **error)
{
    g_autoptr(GPtrArray) parts = outline_read(error);
    g_autoptr(Page) rest = page_new();
    for (guint i = 1; parts && i <= parts->len; i++)
        if (!fill_part(report, parts->pdata[i % parts->len], chosen, i < parts->len ? rest : page, error))
            return FALSE;
    page_take(page, rest);
    return parts != NULL;
}

static gboolean load_model(Report *report, GError **error)
{
    return load_folder(report, "configs/reference", error) && load_folder(report, "templates/model", error);
}

gboolean report_add_reference(Report *report, ReferenceMode mode, GError **error)
{
    if (mode != REFERENCE_IF_NO_GPU)
        return mode == REFERENCE_NEVER || add_reference_files(report, NULL, error);
    g_autoptr(Rows) lacking = queries_run(report->model, "lacks_gpu", NULL, FALSE, error);
    if (!lacking || lacking->count == 0)
        return lacking != NULL;
    g_autoptr(Report) apart = report_new(error);
    return apart && add_reference_files(apart, "paper", error) && load_model(apart, error) &&
           fill_sections(apart, NULL, report_list(report, "shipped_report"), error);
}

static const char *flag_of_section(GHashTable *chosen, const char *name)
{
    return !chosen || g_hash_table_contains(chosen, name) ? "1" : "0";
}

static gboolean store_request(Report *report, const Document *document, GHashTable *chosen, GError **error)
{
    g_autofree char *title = g_utf8_make_valid(document->title ? document->title : "", -1);
    g_autofree char *author = g_utf8_make_valid(document->author ? document->author : "", -1);
    return execute(report, error,
                   "UPDATE request SET title = coalesce(nullif(?, ''), title), author = ?, summary = ?, "
                   "repeat = ?, answered = ?",
                   g_strstrip(title), g_strstrip(author), flag_of_section(chosen, OUTLINE_SUMMARY),
                   flag_of_section(chosen, "repeat"), report_list(report, "verdict")->blocks->len ? "1" : "0",
                   NULL);
}

gboolean report_set_title(Report *report, const char *title, GError **error)
{
    return execute(report, error, "UPDATE request SET title = ?", title, NULL);
}

char **report_models(Report *report, GError **error)
{
    g_autoptr(Rows) rows = queries_run(report->model, "models", NULL, FALSE, error);
    char **models = rows ? g_new0(char *, rows->count + 1) : NULL;
    for (guint i = 0; rows && i < rows->count; i++)
        models[i] = g_strdup(scope_find(&(Scope){rows, i, NULL}, "device")->text);
    return models;
}

/* They are the top of page one, down to what was measured. */
static void print_findings(const Page *page, FILE *stream)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    for (guint i = 0; i < page->blocks->len; i++) {
        Block *block = page->blocks->pdata[i];
        if (block->type == BLOCK_HEADING && block->anchor)
            break;
        if (block->type <= BLOCK_TABLE && block->level < HEADING_TITLE)
            g_ptr_array_add(blocks, block);
    }
    printer_text.print(&(Page){blocks}, &(Destination){stream}, NULL);
    if (blocks->len)
        fputc('\n', stream);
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
    g_autoptr(GHashTable) chosen = document->sections ? outline_choose(document->sections, error) : NULL;
    if ((document->sections && !chosen) || !store_request(report, document, chosen, error) ||
        !load_model(report, error) ||
        (report->carried && document_is_pdf(document) && !make_attachment(report, page, error)) ||
        !fill_sections(report, chosen, page, error))
        return FALSE;
    page_number(page);
    page->author = document->author ? g_utf8_make_valid(document->author, -1) : NULL;
    if ((document_has_explorer(document) && !add_explorer(report, page, error)) ||
        !document_write(document, page, error))
        return FALSE;
    if (document->findings)
        print_findings(page, document->findings);
    return TRUE;
}

gboolean report_plot(Report *report, const char *name, const char *path, GError **error)
{
    g_autofree char *folder = paths_data("templates/figures");
    g_autofree char *stem = g_build_filename(folder, name, NULL);
    g_autoptr(Page) page = page_new();
    return template_fill(stem, report->model, report->lists, page, error) &&
           document_draw(((const Block *)page->blocks->pdata[0])->plot, path, error);
}
