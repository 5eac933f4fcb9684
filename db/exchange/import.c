#include "db/exchange/import.h"

#include <string.h>

#include "base/error.h"
#include "base/spelling.h"
#include "base/text.h"
#include "db/exchange/digest.h"
#include "db/exchange/export.h"
#include "db/exchange/readers.h"
#include "db/notes.h"
#include "db/sql.h"

/* A line with fewer known columns is not taken for a header. */
enum { FEWEST_COLUMNS = 4 };

static GPtrArray *read_csv(const char *text, const char *name, gboolean inverse, GError **error)
{
    g_autoptr(CsvTable) samples = csv_table_new(text, samples_columns());
    g_autoptr(CsvTable) gearshifft = csv_table_new(text, gearshifft_columns);
    CsvTable *table = gearshifft->found > samples->found ? gearshifft : samples;
    if (table->found < FEWEST_COLUMNS) {
        error_set(error, ERROR_INPUT,
                  "%s is not fftlab's JSON, and has no header of the samples format or of gearshifft in its "
                  "first %d lines; see 'fftlab import --help'",
                  name, CSV_MOST_TITLE_LINES);
        return NULL;
    }
    g_autoptr(GPtrArray) runs = table == samples ? read_samples(table) : read_gearshifft(table, inverse);
    if (!table->fault)
        return g_steal_pointer(&runs);
    g_propagate_prefixed_error(error, g_steal_pointer(&table->fault), "%s:%u: ", name, table->line);
    return NULL;
}

static void supply(char **field, const char *value, const char *option, const char **unused)
{
    if (!*field && value && *value)
        *field = g_strdup(value);
    else if (value && g_strcmp0(*field, value) != 0)
        *unused = option;
}

static gboolean supply_all(Run *run, const ImportOptions *options, const char **unused, GError **error)
{
    g_autofree char *started = options->date ? spelling_read_date(options->date) : NULL;
    if (options->date && !started)
        return error_set(error, ERROR_INPUT,
                         "--date needs a date such as 2026-12-25 or 2026-12-25T11:14:13Z");
    supply(&run->started, started, "--date", unused);
    supply(&run->host, options->host, "--host", unused);
    for (guint i = 0; i < run->targets->len; i++) {
        Target *target = g_ptr_array_index(run->targets, i);
        supply(&target->device, options->device, "--device", unused);
        supply(&target->device_uuid, options->device_uuid, "--device-uuid", unused);
        supply(&target->library_version, options->library_version, "--library-version", unused);
        /* FFTW has no driver, and a file of a GPU's results often has FFTW's beside them. */
        if (run->targets->len == 1 || strcmp(target->backend, "fftw") != 0)
            supply(&target->driver, options->driver, "--driver", unused);

        /* gearshifft never names a CPU. */
        if (!target->device && strcmp(run->source, "gearshifft") == 0 && strcmp(target->backend, "fftw") == 0)
            target->device = g_strdup("unnamed CPU");
        if (!target->device)
            return error_set(error, ERROR_INPUT, "the device is not named; give it with --device");
    }
    return TRUE;
}

/* These labels are notes, so that one file under two names is still one run. */
static void add_label(Run *run, const char *name, const ImportOptions *options)
{
    if (options->label) {
        g_ptr_array_add(run->notes, note_new(NOTE_UNDATED "01.000000Z", NOTE_LABEL, options->label));
    } else if (!run->label) {
        g_autofree char *file = g_filename_display_basename(name);
        char *extension = strrchr(file, '.');
        if (extension && extension != file)
            *extension = '\0';
        g_autofree char *label = g_strconcat(file, options->inverse ? "-inverse" : "", NULL);
        g_ptr_array_add(run->notes, note_new(NOTE_UNDATED "00.000000Z", NOTE_LABEL, label));
    }
}

static gboolean complete_run(Run *run, const char *name, const ImportOptions *options, const char **unused,
                             GError **error)
{
    g_autofree char *digest = digest_measurements(run);
    facts_set_text(run->facts, FACT_IMPORT_DIGEST, digest);
    if (!supply_all(run, options, unused, error)) {
        g_prefix_error(error, "%s: ", name);
        return FALSE;
    }
    if (options->inverse && strcmp(run->source, "gearshifft") != 0)
        *unused = "--inverse";
    run->uuid = digest_uuid(run);
    add_label(run, name, options);
    return TRUE;
}

/* An exported run is whole, and only its label may change. */
static gboolean relabel_run(Run *run, const char *name, const ImportOptions *options, GError **error)
{
    if (options->date || options->host || options->device || options->device_uuid || options->driver ||
        options->library_version || options->inverse)
        return error_set(error, ERROR_INPUT, "%s holds whole runs, so --label is the only option for it",
                         name);
    if (!options->label || g_strcmp0(options->label, run_label(run)) == 0)
        return TRUE;
    /* A moment after the last note, and the same each time. */
    const Note *last = run->notes->len ? g_ptr_array_index(run->notes, run->notes->len - 1) : NULL;
    g_autofree char *time = last ? notes_time_after(last->time) : NULL;
    g_ptr_array_add(run->notes,
                    note_new(time ? time : NOTE_UNDATED "01.000000Z", NOTE_LABEL, options->label));
    return TRUE;
}

GPtrArray *import_parse(const char *text, const char *name, const ImportOptions *options,
                        ImportRemarks *remarks, GError **error)
{
    const ImportOptions none = {0};
    ImportRemarks ignored;
    remarks = remarks ? remarks : &ignored;
    options = options ? options : &none;
    const char first = text[strspn(text, " \t\n")];
    const gboolean json = first == '{' || first == '[';
    *remarks = (ImportRemarks){.whole = json};
    g_autoptr(GPtrArray) runs = NULL;
    if (!first)
        error_set(error, ERROR_INPUT, "%s is empty", name);
    else
        runs = json ? read_json(text, name, error) : read_csv(text, name, options->inverse, error);
    if (runs && runs->len == 0) {
        error_set(error, ERROR_INPUT, "%s holds no results", name);
        return NULL;
    }
    for (guint i = 0; runs && i < runs->len; i++) {
        Run *run = g_ptr_array_index(runs, i);
        if (json ? !relabel_run(run, name, options, error)
                 : !complete_run(run, name, options, &remarks->unused, error))
            return NULL;
    }
    return g_steal_pointer(&runs);
}

GPtrArray *import_read(const char *path, const ImportOptions *options, ImportRemarks *remarks, GError **error)
{
    if (archive_is_database(path)) {
        error_set(error, ERROR_INPUT, "%s is a database; 'fftlab merge' takes in archives", path);
        return NULL;
    }
    g_autofree char *text = text_read_file(path, IMPORT_LIMIT_BYTES, error);
    return text ? import_parse(text, strcmp(path, "-") == 0 ? "stdin" : path, options, remarks, error) : NULL;
}

/* `date` is the one that the file itself gives for `run`, if any. */
static gboolean is_same_import(const Run *known, const Run *run, const char *date)
{
    return known &&
           g_strcmp0(facts_text(known->facts, FACT_IMPORT_DIGEST),
                     facts_text(run->facts, FACT_IMPORT_DIGEST)) == 0 &&
           digest_confirm(known, run) && !digest_dates_conflict(known->started, date);
}

/* Whether `run` is the stored one after a trip through `export --format csv`. */
static gboolean is_export_of(Archive *archive, const char *uuid, const Run *run, const char *date)
{
    g_autoptr(Run) stored = archive_load_run(archive, uuid, NULL);
    g_autofree char *text = stored ? export_to_text(stored, EXPORT_CSV) : NULL;
    g_autoptr(GPtrArray) runs = text ? import_parse(text, "", NULL, NULL, NULL) : NULL;
    return runs && runs->len && is_same_import(runs->pdata[0], run, date);
}

/* An excluded run does not count, so that one with a wrong option can be excluded and imported anew. */
static char *find_holder(Archive *archive, const Run *run, const char *date)
{
    const char *name = facts_text(run->facts, FACT_IMPORT_NAME);
    if (sql_integer(archive, "SELECT id FROM run WHERE uuid = ?", "t", run->uuid))
        return g_strdup(run->uuid);
    if (name && g_uuid_string_is_valid(name) && is_export_of(archive, name, run, date))
        return g_strdup(name);
    g_autoptr(GPtrArray) uuids =
        sql_texts(archive,
                  "SELECT uuid FROM noted_run r CROSS JOIN run_fact f ON f.run_id = r.id "
                  "WHERE name = ? AND value = ? AND excluded IS NULL",
                  "tt", FACT_IMPORT_DIGEST, facts_text(run->facts, FACT_IMPORT_DIGEST));
    for (guint i = 0; i < uuids->len; i++) {
        g_autoptr(Run) known = archive_load_run(archive, uuids->pdata[i], NULL);
        if (is_same_import(known, run, date))
            return g_strdup(uuids->pdata[i]);
    }
    return NULL;
}

static gboolean ever_had_label(Archive *archive, const char *uuid, const char *label)
{
    return sql_integer(archive,
                       "SELECT id FROM run WHERE uuid = ?1 AND (label = ?2 OR EXISTS "
                       "(SELECT 1 FROM note WHERE run_id = id AND kind = 'label' AND text = ?2))",
                       "tt", uuid, label) != 0;
}

gboolean import_store(Archive *archive, const Run *run, const ImportOptions *options, MergeResult *result,
                      char **holder, GError **error)
{
    const char *label = options->label;
    g_autofree char *given_date = options->date ? spelling_read_date(options->date) : NULL;
    *result = MERGE_KNOWN;
    *holder = find_holder(archive, run, g_strcmp0(run->started, given_date) == 0 ? NULL : run->started);
    const gboolean relabel =
        label && g_strcmp0(*holder, run->uuid) == 0 && !ever_had_label(archive, run->uuid, label);
    if (!sql_check(archive, error))
        return FALSE;
    if (relabel)
        return archive_add_note(archive, run->uuid, NOTE_LABEL, label, error);
    if (*holder)
        return TRUE;
    *holder = g_strdup(run->uuid);
    return merge_run(archive, run, result, error);
}
