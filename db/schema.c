#include "db/schema.h"

#include "db/load.h"
#include "db/model/identity.h"

/* The files of db/migrations, which make the tables. File N is run on an archive of a format below N. */
static const char *const migrations[] = {
#include "migrations.inc"
};

#define HOST_KEY "host_key(id, host)"
#define CARD_KEY "card_key(device, device_uuid, (SELECT host_key FROM run WHERE run.id = run_id))"

typedef struct {
    const char *table, *name, *type;
    const char *value; /* for the rows that were there before it, from earlier columns; NULL if unknown */
} Column;

/* The columns that those tables have gained, besides the added fields of a case. A new one is a row here. */
static const Column added_columns[] = {
    {"run", "host_key", "TEXT", HOST_KEY},
    {"target", "card_key", "TEXT", CARD_KEY},
    {"fft_case", "case_key", "TEXT", "case_key({case})"},
    {"fft_case", "variant", "TEXT", NULL}, /* case_spec_variant() */
};

/* The columns of the public views. More may be added at the end, and none may change. */
#define LEADING_COLUMNS                                                                                      \
    "r.uuid AS run, r.label, r.started, r.host, t.device, t.device_uuid, t.driver, t.backend, "              \
    "t.library_version, c.kind, c.shape, c.batch, c.precision, c.placement, c.threads, c.status, "           \
    "c.relative_error, c.message, "
#define TRAILING_COLUMNS                                                                                     \
    "c.method, c.planner, c.signal, c.stage, r.source, r.excluded, "                                         \
    "(SELECT max(value) FROM attempt_fact WHERE case_id = c.id AND name = 'tuned') AS tuned, "               \
    "r.host_key, t.card_key, c.case_key"
#define TARGET_AND_RUN "JOIN target t ON t.id = c.target_id JOIN noted_run r ON r.id = t.run_id"
#define RESULT_COLUMNS                                                                                       \
    LEADING_COLUMNS "s.phase, s.launches, s.samples, s.median_ms, s.min_ms, s.iqr_ms, " TRAILING_COLUMNS
#define RESULT_ROWS "summary s JOIN fft_case c ON c.id = s.case_id " TARGET_AND_RUN

static const struct {
    const char *name, *columns, *from;
    gboolean of_cases; /* it ends with the added fields of a case */
} views[] = {
    /* A run as its notes leave it: the latest label, and the reason if it is left out of reports. */
    {"noted_run",
     "id, uuid, started, finished, host, source, interleave, suite_name, suite_text, "
     "coalesce((SELECT text FROM note WHERE run_id = run.id AND kind = 'label' "
     "ORDER BY time DESC, text DESC LIMIT 1), label) AS label, "
     "(SELECT CASE kind WHEN 'exclude' THEN text END FROM note WHERE run_id = run.id "
     "AND kind IN ('exclude', 'include') ORDER BY time DESC, kind DESC, text DESC LIMIT 1) AS excluded, "
     "host_key",
     "run", FALSE},
    {"cases", LEADING_COLUMNS TRAILING_COLUMNS, "fft_case c " TARGET_AND_RUN " WHERE c.status IS NOT NULL",
     TRUE},
    /* The default suite confines cases, which a query that knows nothing of that would take for the card's.
     */
    {"results", RESULT_COLUMNS, RESULT_ROWS " WHERE c.multiprocessors IS NULL", TRUE},
    {"confined_results", RESULT_COLUMNS, RESULT_ROWS " WHERE c.multiprocessors IS NOT NULL", TRUE},
};

static const char *text_of(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value);
}

/* case_key(FIELD...). A damaged case has none, and is reported when it is loaded. */
static void give_case_key(sqlite3_context *context, int count, sqlite3_value **values)
{
    const char *texts[CASE_FIELD_COUNT] = {0};
    for (int i = 0; i < count; i++)
        texts[i] = text_of(values[i]);
    CaseSpec spec;
    if (case_spec_parse(texts, &spec, NULL))
        sqlite3_result_text(context, case_key(&spec), -1, g_free);
}

/* host_key(RUN_ID, NAME) */
static void give_host_key(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    g_autoptr(Facts) facts = facts_new();
    for (const char *const *name = host_key_facts; *name; name++)
        load_run_fact(sqlite3_user_data(context), sqlite3_value_int64(values[0]), *name, facts);
    sqlite3_result_text(context, host_key(text_of(values[1]), facts), -1, g_free);
}

/* card_key(MODEL, UUID, HOST_KEY) */
static void give_card_key(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    if (text_of(values[2]))
        sqlite3_result_text(context, card_key(text_of(values[0]), text_of(values[1]), text_of(values[2])), -1,
                            g_free);
}

void schema_add_functions(Archive *archive)
{
    sqlite3 *db = archive->connection;
    sqlite3_create_function(db, "case_key", CASE_FIELD_COUNT, SQLITE_UTF8, NULL, give_case_key, NULL, NULL);
    sqlite3_create_function(db, "host_key", 2, SQLITE_UTF8, archive, give_host_key, NULL, NULL);
    sqlite3_create_function(db, "card_key", 3, SQLITE_UTF8, NULL, give_card_key, NULL, NULL);
}

void schema_set_keys(Archive *archive, int64_t run_id)
{
    sql_change(archive, "UPDATE run SET host_key = " HOST_KEY " WHERE id = ?", "l", run_id);
    sql_change(archive, "UPDATE target SET card_key = " CARD_KEY " WHERE run_id = ?", "l", run_id);
}

static void add_if_missing(Archive *archive, Column column, GArray *missing)
{
    if (sqlite3_table_column_metadata(archive->connection, "main", column.table, column.name, NULL, NULL,
                                      NULL, NULL, NULL) != SQLITE_OK)
        g_array_append_val(missing, column);
}

/* The Columns that the file lacks, each after those that its value needs. */
static GArray *missing_columns(Archive *archive)
{
    GArray *missing = g_array_new(FALSE, FALSE, sizeof(Column));
    for (EACH_CASE_FIELD(field))
        if (case_field_is_added(field))
            add_if_missing(
                archive,
                (Column){"fft_case", field->name, field->type == TYPE_COUNT ? "INTEGER" : "TEXT", NULL},
                missing);
    for (size_t i = 0; i < G_N_ELEMENTS(added_columns); i++)
        add_if_missing(archive, added_columns[i], missing);
    return missing;
}

gboolean schema_is_current(Archive *archive, int64_t format)
{
    g_autoptr(GArray) missing = format == SCHEMA_FORMAT ? missing_columns(archive) : NULL;
    gboolean current = missing && missing->len == 0;
    for (size_t i = 0; current && i < G_N_ELEMENTS(views); i++)
        current =
            sql_integer(archive, "SELECT count(*) FROM sqlite_master WHERE name = ?", "t", views[i].name) > 0;
    return current;
}

static void add_views(Archive *archive, const char *database)
{
    g_autoptr(GString) added = g_string_new(NULL);
    for (int id = CASE_FIRST_ADDED; id < CASE_FIELD_COUNT; id++)
        g_string_append_printf(added, ", c.%s", case_fields[id].name);
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        sql_script_printf(archive, "DROP VIEW IF EXISTS %s.%s; CREATE VIEW %s.%s AS SELECT %s%s FROM %s",
                          database, views[i].name, database, views[i].name, views[i].columns,
                          views[i].of_cases ? added->str : "", views[i].from);
}

void schema_migrate(Archive *archive, int64_t format)
{
    for (size_t i = (size_t)format; i < G_N_ELEMENTS(migrations); i++)
        sql_script(archive, migrations[i]);
    g_autoptr(GArray) missing = missing_columns(archive);
    for (guint i = 0; i < missing->len; i++) {
        const Column *column = &g_array_index(missing, Column, i);
        sql_script_printf(archive, "ALTER TABLE %s ADD COLUMN %s %s", column->table, column->name,
                          column->type);
        if (column->value)
            sql_script_printf(archive, "UPDATE %s SET %s = %s", column->table, column->name, column->value);
    }
    add_views(archive, "main");
    sql_script_printf(archive, "PRAGMA application_id = %d; PRAGMA user_version = %d", SCHEMA_APPLICATION_ID,
                      SCHEMA_FORMAT);
}

/* SQLite looks a name up among the temporary ones first. It folds these views into each query, so the file's
 * indexes still serve, and a key is worked out only where it is asked for. */
void schema_overlay(Archive *archive)
{
    g_autoptr(GArray) missing = missing_columns(archive);
    g_autoptr(GHashTable) queries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < missing->len; i++) {
        const Column *column = &g_array_index(missing, Column, i);
        const char *inner = g_hash_table_lookup(queries, column->table);
        g_autofree char *from =
            inner ? g_strdup_printf("(%s)", inner) : g_strconcat("main.", column->table, NULL);
        char *query = g_strdup_printf("SELECT *, %s AS %s FROM %s", column->value ? column->value : "NULL",
                                      column->name, from);
        g_hash_table_insert(queries, (void *)column->table, query);
        sql_script_printf(archive, "DROP VIEW IF EXISTS temp.%s; CREATE VIEW temp.%s AS %s", column->table,
                          column->table, query);
    }
    add_views(archive, "temp");
}
