#include <string.h>

#include "base/text.h"
#include "db/model/catalog.h"
#include "db/notes.h"
#include "reports/pages/grid.h"
#include "reports/pages/readings.h"
#include "reports/pages/runs.h"

static const char heading_query[] =
    "SELECT backend || coalesce(' ' || library_version, '') || ' on ' || device || "
    "  coalesce(', driver ' || driver, '') || "
    "  coalesce((SELECT ': ' || plural(nullif(count(DISTINCT launch), 0), 'launch', 'launches') "
    "            FROM fft_case c JOIN attempt ON case_id = c.id WHERE target_id = t.id), '') || "
    "  coalesce((SELECT CASE method WHEN 'single-call' THEN ', timed as one call straight after planning' "
    "                               ELSE ', timing method not stated' END "
    "            FROM fft_case WHERE target_id = t.id AND method IN ('single-call', 'unstated')), '') "
    "FROM target t WHERE id = ?";

/* Unless phases are asked for, a case shows the one that stands for it; a ladder shows each rung. */
static const char cases_query[] =
    "WITH shown AS ( "
    "  SELECT s.*, (high_ms - low_ms) / median_ms AS spread "
    "  FROM fft_case c JOIN summary s ON s.case_id = c.id "
    "  WHERE c.target_id = ?1 AND CASE "
    "    WHEN ?2 IS NOT NULL THEN ?2 = 'all' OR instr(?2, ',' || phase || ',') "
    "    ELSE phase LIKE 'stream%' OR phase = (SELECT phase FROM summary WHERE case_id = c.id "
    "      ORDER BY instr(',execute_first,published_total,execute,', ',' || phase || ',') DESC, phase) END) "
    "SELECT kind, shape AS size, nullif(batch, 1) AS batch, precision, placement AS place, "
    "  coalesce(plural(threads, 'thread') || coalesce(', ' || planner, ''), planner) || "
    "    coalesce((SELECT ', tuned' FROM attempt_fact WHERE case_id = c.id AND name = 'tuned' AND value), "
    "'') "
    "    AS settings, "
    "  coalesce(phase, status, 'not run') AS phase, duration(median_ms, spread / 2) AS median, "
    "  CASE WHEN launches > 1 AND spread IS NOT NULL THEN printf('%.1f%%', 100 * spread) END AS range, "
    "  CASE WHEN phase = 'execute' THEN sig(flops / median_ms / 1e6) END AS 'GFLOP/s', "
    "  CASE WHEN relative_error IS NOT NULL THEN printf('%.1e', relative_error) END AS error, "
    "  CASE WHEN status != 'ok' THEN coalesce('in ' || stage || ': ', '') || coalesce(message, '') "
    "    ELSE (SELECT 'throttled: ' || value FROM attempt_fact WHERE case_id = c.id AND name = 'throttle') "
    "  END AS remarks "
    "FROM fft_case c LEFT JOIN shown ON shown.case_id = c.id "
    "WHERE c.target_id = ?1 AND (phase IS NOT NULL OR status IS NOT 'ok' OR ?2 IS NULL) "
    "ORDER BY c.ordinal, instr(?3, ',' || phase || ',')";

static void print_field(FILE *stream, const char *name, const char *value)
{
    if (!value)
        return;
    g_autofree char *shown_name = text_printable(name);
    g_autofree char *shown = text_printable(value);
    fprintf(stream, "  %-24s %s\n", shown_name, shown);
}

static void print_time(FILE *stream, const char *name, const char *time)
{
    g_autofree char *shown = time ? g_strdup_printf("%.10s %.8s UTC", time, time + strnlen(time, 11)) : NULL;
    print_field(stream, name, shown);
}

static void print_facts(FILE *stream, const Facts *facts)
{
    for (const CatalogEntry *entry = catalog; entry->name; entry++) {
        g_autofree char *value = catalog_format(facts_find(facts, entry->name));
        print_field(stream, entry->label, value);
    }
    for (guint i = 0; i < facts_count(facts); i++) {
        const Fact *fact = facts_at(facts, i);
        g_autofree char *value = catalog_find(fact->name) ? NULL : catalog_format(fact);
        print_field(stream, fact->name, value);
    }
}

static void print_notes(FILE *stream, const Run *run)
{
    static const char *const names[] = {"Labelled", "Note", "Excluded", "Included"};
    for (guint i = 0; i < run->notes->len; i++) {
        const Note *note = g_ptr_array_index(run->notes, i);
        if (g_str_has_prefix(note->time, NOTE_UNDATED))
            continue;
        g_autofree char *name = g_strdup_printf("%s %.10s", names[note->kind], note->time);
        print_field(stream, name, note->text);
    }
}

static void print_heading(Page *page, const Run *run, const ShowOptions *options)
{
    g_autofree char *title = g_strdup_printf("Run %s%s", run->uuid, run_exclusion(run) ? " (excluded)" : "");
    page_heading(page, title);
    FILE *stream = page->stream;
    const gboolean imported = strcmp(run->source, "fftlab") != 0;
    print_field(stream, "Label", run_label(run));
    print_field(stream, "Imported from", imported ? run->source : NULL);
    print_field(stream, "Suite", run->suite_name);
    print_field(stream, "Host", run->host);
    print_time(stream, "Started", run->started);
    print_time(stream, "Finished", run->finished);
    if (!imported && !run->finished)
        fprintf(stream, "  %-24s no; unless it is still running, 'fftlab run --resume %.8s' goes on\n",
                "Finished", run->uuid);
    print_notes(stream, run);
    if (options->facts)
        print_facts(stream, run->facts);
}

static void print_target_heading(Page *page, Archive *archive, int64_t target_id)
{
    sqlite3_stmt *rows = sql_query(archive, heading_query, "l", target_id);
    if (!sql_step(archive, rows))
        return;
    g_autofree char *title = text_printable(sql_text(rows, 0));
    page_heading(page, title);
}

static void print_target(Page *page, Archive *archive, int64_t id, const Target *target,
                         const ShowOptions *options)
{
    print_target_heading(page, archive, id);
    if (options->facts) {
        print_field(page->stream, "UUID", target->device_uuid);
        print_facts(page->stream, target->facts);
    }
    g_autofree char *names = g_strjoinv(",", (char **)phase_names);
    g_autofree char *order = g_strconcat(",", names, ",", NULL);
    grid_print(page, archive, sql_query(archive, cases_query, "ltt", id, options->phases, order),
               "lrrllllrrrrl");
    g_autofree char *readings = readings_to_text(target);
    fprintf(page->stream, "%s%s", *readings ? "\n" : "", readings);
}

static void print_suite(Page *page, const char *text)
{
    page_heading(page, "Suite");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *shown = text_printable(*line);
        fprintf(page->stream, "%s%s\n", *shown ? "  " : "", shown);
    }
}

gboolean runs_show(Archive *archive, const GPtrArray *picks, const ShowOptions *options, FILE *stream,
                   GError **error)
{
    Page page = {.stream = stream};
    grid_prepare(archive);
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = g_ptr_array_index(picks, i);
        g_autoptr(Run) run = select_load(archive, pick, error);
        if (!run)
            return FALSE;
        print_heading(&page, run, options);
        for (guint t = 0; t < run->targets->len; t++)
            print_target(&page, archive, g_array_index(pick->target_ids, int64_t, t),
                         g_ptr_array_index(run->targets, t), options);
        if (options->facts && run->suite_text)
            print_suite(&page, run->suite_text);
        if (!sql_check(archive, error))
            return FALSE;
    }
    return TRUE;
}
