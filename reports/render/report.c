#include "reports/render/report.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "db/exchange/import.h"
#include "db/model/catalog.h"
#include "reports/render/functions.h"
#include "reports/render/template.h"

/* Figures are shared out among this many gnuplot processes. */
enum { PLOTTERS = 2 };

struct Report {
    Archive *archive;
    Queries *shared;
    char *folder; /* of the templates */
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
        if (!queries_load(report->shared, *path, error))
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

gboolean report_check(const char *pdf_path, GError **error)
{
    return workspace_check_output(pdf_path, error) &&
           workspace_check_tools((const char *const[]){"gnuplot", "pdflatex", NULL}, error);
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
    *report = (Report){archive, queries_new(db, NULL), paths_data("templates")};
    if (!load_folder(report, "templates/tables", error) || !store_catalog(report, error))
        return NULL;
    return g_steal_pointer(&report);
}

void report_free(Report *report)
{
    if (!report)
        return;
    queries_free(report->shared);
    archive_close(report->archive);
    g_free(report->folder);
    g_free(report);
}

Archive *report_archive(Report *report)
{
    return report->archive;
}

sqlite3 *report_connection(Report *report)
{
    return archive_connection(report->archive);
}

gboolean report_add_run(Report *report, const Run *run, GError **error)
{
    return archive_store_run(report->archive, run, NULL, error);
}

gboolean report_add_picks(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    for (guint i = 0; i < picks->len; i++) {
        g_autoptr(Run) run = select_load(archive, picks->pdata[i], error);
        if (!run || !report_add_run(report, run, error))
            return FALSE;
    }
    return TRUE;
}

/* A shipped run that the user has imported and selected is already there, and is left as theirs. */
static gboolean add_reference_file(Report *report, const char *path, GError **error)
{
    g_autoptr(GPtrArray) runs = import_read(path, NULL, NULL, error);
    for (guint i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (!execute(report, error, "INSERT INTO reference_run SELECT ?1 EXCEPT SELECT uuid FROM run",
                     run->uuid, NULL) ||
            !report_add_run(report, run, error))
            return FALSE;
    }
    return runs != NULL;
}

gboolean report_add_reference(Report *report, ReferenceMode mode, GError **error)
{
    g_autoptr(Rows) own = queries_run(report->shared, "gpu_results", NULL, error);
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

static gboolean expand_into(const Templates *templates, const char *name, const char *file, GError **error)
{
    return template_expand(templates, name, workspace_file(templates->workspace, file), error);
}

/* Expands a template with the queries of the .sql file beside it, if there is one. */
static gboolean expand_section(Report *report, Templates templates, const char *name, const char *file,
                               GError **error)
{
    g_autoptr(Queries) queries = queries_new(report_connection(report), report->shared);
    g_autofree char *sql =
        g_strdup_printf("%s/%.*s.sql", report->folder, (int)(strrchr(name, '.') - name), name);
    templates.queries = queries;
    return (!g_file_test(sql, G_FILE_TEST_EXISTS) || queries_load(queries, sql, error)) &&
           expand_into(&templates, name, file, error);
}

static gboolean expand_document(Report *report, const Templates *templates, GError **error)
{
    g_auto(GStrv) sections = list_files(report->folder, "^[0-9][0-9]-.*\\.tex$");
    for (char **path = sections; *path; path++)
        if (!expand_section(report, *templates, strrchr(*path, '/') + 1, "sections.tex", error))
            return FALSE;
    return expand_into(templates, "shared/report.tex", "report.tex", error) &&
           expand_into(templates, "shared/style.gp", "style.gp", error) &&
           expand_into(templates, "shared/typeset.gp", "typeset.gp", error);
}

static gboolean draw_plots(const Templates *templates, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint plotter = 0; plotter < MIN(PLOTTERS, templates->plots->len); plotter++) {
        g_autoptr(GString) line = g_string_new("gnuplot --default-settings");
        for (guint i = plotter; i < templates->plots->len; i += PLOTTERS) {
            const char *plot = templates->plots->pdata[i];
            g_string_append_printf(line, " -e plot_name='%s' typeset.gp %s.gp", plot, plot);
        }
        g_ptr_array_add(lines, g_strsplit(line->str, " ", -1));
    }
    return workspace_run(templates->workspace, (const char *const *const *)lines->pdata, lines->len, error);
}

/* The first pass only learns the references and the widths of columns. Knowing them may move a section to
 * another page, and then the contents need one more. */
static gboolean typeset(Workspace *workspace, GError **error)
{
    enum { MOST_PASSES = 4 };
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
        const char *mode = pass == 1 ? "-draftmode" : "-output-format=pdf";
        const char *const line[] = {
            "pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", mode, "report.tex",
            NULL};
        g_autofree char *before = workspace_read(workspace, "report.toc");
        if (!workspace_run(workspace, (const char *const *const[]){line}, 1, error))
            return FALSE;
        g_autofree char *after = workspace_read(workspace, "report.toc");
        if (pass > 1 && strcmp(before, after) == 0)
            break;
    }
    return TRUE;
}

gboolean report_render(Report *report, const char *pdf_path, const char *sources, GError **error)
{
    g_autoptr(Workspace) workspace = report_check(pdf_path, error) ? workspace_new(sources, error) : NULL;
    g_autoptr(GPtrArray) plots = g_ptr_array_new_with_free_func(g_free);
    const Templates templates = {report->folder, report->shared, workspace, plots, TRUE};
    return workspace && load_folder(report, "configs/reference", error) &&
           load_folder(report, "templates/shared", error) && expand_document(report, &templates, error) &&
           draw_plots(&templates, error) && typeset(workspace, error) &&
           workspace_deliver(workspace, "report.pdf", pdf_path, error);
}

gboolean report_plot(Report *report, const char *name, const char *path, GError **error)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *format = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (!g_strv_contains((const char *const[]){"pdf", "png", "svg", NULL}, format))
        return error_set(error, ERROR_INPUT, "cannot draw %s: its name must end in .pdf, .png or .svg", path);
    if (!workspace_check_output(path, error) ||
        !workspace_check_tools((const char *const[]){"gnuplot", NULL}, error))
        return FALSE;

    g_autoptr(Workspace) workspace = workspace_new(NULL, error);
    const Templates templates = {report->folder, report->shared, workspace, NULL, FALSE};
    g_autofree char *script = g_strconcat(name, ".gp", NULL);
    g_autofree char *setting = g_strdup_printf("plot_format='%s'", format);
    const char *const line[] = {"gnuplot", "--default-settings", "-e", setting, "alone.gp", "plot.gp", NULL};
    return workspace && expand_into(&templates, "shared/style.gp", "style.gp", error) &&
           expand_into(&templates, "shared/alone.gp", "alone.gp", error) &&
           expand_section(report, templates, script, "plot.gp", error) &&
           workspace_run(workspace, (const char *const *const[]){line}, 1, error) &&
           workspace_deliver(workspace, "plot.out", path, error);
}
