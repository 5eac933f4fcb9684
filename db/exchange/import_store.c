/* Stores a run that came with no id, unless the archive has it. */
#include "base/spelling.h"
#include "db/exchange/digest.h"
#include "db/exchange/export.h"
#include "db/exchange/import.h"
#include "db/exchange/readers.h"
#include "db/sql.h"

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
