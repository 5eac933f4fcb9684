#include "db/exchange/gather.h"

#include "base/error.h"
#include "db/exchange/readers.h"

struct Gather {
    const char *source;
    GPtrArray *runs;
    GHashTable *named;     /* the runs, by name */
    GHashTable *from_zero; /* those that have a launch 0 */
    GTree *rows;           /* of Row, one for each attempt */
    GTree *targets;        /* the first of them in each target */
    GTree *memories;       /* a GArray by the key of a row of each case */
    GStringChunk *texts;   /* of their keys */
    const RowKey *placed;  /* the last that gather_finish() has put in its run */
};

typedef struct {
    RowKey key;
    Attempt *attempt; /* owned, until it is placed */
} Row;

static void row_free(void *row)
{
    g_clear_pointer(&((Row *)row)->attempt, attempt_free);
    g_free(row);
}

/* The order of targets, cases and launches goes into the ids of imported runs, and must never change. */
static int compare_targets(const void *left, const void *right)
{
    const RowKey *a = left, *b = right;
    int order = ((uintptr_t)a->run > (uintptr_t)b->run) - ((uintptr_t)a->run < (uintptr_t)b->run);
    for (int i = 0; !order && i < TARGET_TEXTS; i++)
        order = g_strcmp0(a->target[i], b->target[i]);
    return order;
}

static int compare_cases(const RowKey *a, const RowKey *b)
{
    static const CaseFieldId first[] = {CASE_METHOD, CASE_KIND, CASE_PRECISION, CASE_PLACEMENT};
    int order = compare_targets(a, b);
    for (size_t i = 0; !order && i < G_N_ELEMENTS(first); i++)
        order = case_field_compare(&case_fields[first[i]], &a->spec, &b->spec);
    for (int id = 0; !order && id < CASE_FIELD_COUNT; id++)
        order = case_fields[id].incidental ? 0 : case_field_compare(&case_fields[id], &a->spec, &b->spec);
    return order;
}

static int compare_case_keys(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return compare_cases(a, b);
}

static int compare_launches(const void *left, const void *right, void *data G_GNUC_UNUSED)
{
    const RowKey *a = left, *b = right;
    const int order = compare_cases(a, b);
    return order ? order : a->launch - b->launch;
}

Gather *gather_new(const char *source)
{
    Gather *gather = g_new0(Gather, 1);
    gather->source = source;
    gather->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    gather->named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gather->from_zero = g_hash_table_new(NULL, NULL);
    gather->rows = g_tree_new_full(compare_launches, NULL, NULL, row_free);
    gather->targets = g_tree_new(compare_targets);
    gather->memories = g_tree_new_full(compare_case_keys, NULL, NULL, (GDestroyNotify)g_array_unref);
    gather->texts = g_string_chunk_new(1024);
    return gather;
}

void gather_free(Gather *gather)
{
    g_ptr_array_unref(gather->runs);
    g_hash_table_unref(gather->named);
    g_hash_table_unref(gather->from_zero);
    g_tree_unref(gather->memories);
    g_tree_unref(gather->targets);
    g_tree_unref(gather->rows);
    g_string_chunk_free(gather->texts);
    g_free(gather);
}

Run *gather_run(Gather *gather, const char *name)
{
    Run *run = g_hash_table_lookup(gather->named, name);
    if (!run) {
        g_ptr_array_add(gather->runs, run = run_new());
        g_hash_table_insert(gather->named, g_strdup(name), run);
        run->source = g_strdup(gather->source);
        if (*name)
            facts_set_text(run->facts, FACT_IMPORT_NAME, name);
    }
    return run;
}

static Row *add_row(Gather *gather, const RowKey *key)
{
    Row *row = g_new(Row, 1);
    *row = (Row){*key, attempt_new(key->launch)};
    row->attempt->status = STATUS_UNSUPPORTED;
    for (int i = 0; i < TARGET_TEXTS; i++)
        row->key.target[i] =
            key->target[i] ? g_string_chunk_insert_const(gather->texts, key->target[i]) : NULL;
    g_tree_insert(gather->rows, &row->key, row);
    g_tree_insert(gather->targets, &row->key, row);
    if (key->launch == 0)
        g_hash_table_add(gather->from_zero, key->run);
    return row;
}

Attempt *gather_attempt(Gather *gather, const RowKey *key, Status status, const char *message, GError **error)
{
    RowKey settled = *key;
    if (!problem_settle_layout(&settled.spec.problem, error))
        return NULL;
    const Row *row = g_tree_lookup(gather->rows, &settled);
    Attempt *attempt = (row ? row : add_row(gather, &settled))->attempt;
    if (status > attempt->status || (status == attempt->status && !attempt->message)) {
        attempt->status = status;
        g_free(attempt->message);
        attempt->message = g_strdup(message);
    }
    if (g_tree_nnodes(gather->targets) <= GATHER_MOST_TARGETS &&
        g_tree_nnodes(gather->rows) <= GATHER_MOST_ATTEMPTS)
        return attempt;
    error_set(error, ERROR_INPUT,
              "the file is past the limit of %d devices of runs or %d launches of cases; split it",
              GATHER_MOST_TARGETS, GATHER_MOST_ATTEMPTS);
    return NULL;
}

GArray *gather_case_memory(Gather *gather, const RowKey *key)
{
    GArray *memory = g_tree_lookup(gather->memories, key);
    if (!memory) {
        Row *row = g_tree_lookup(gather->rows, key);
        g_tree_insert(gather->memories, &row->key, memory = g_array_new(FALSE, FALSE, sizeof(guint)));
    }
    return memory;
}

static gboolean place_row(void *row_key, void *row, void *data)
{
    Gather *gather = data;
    const RowKey *key = row_key, *before = gather->placed;
    if (!before || compare_targets(before, key) != 0) {
        Target *target = target_new(key->target[TARGET_BACKEND]);
        target->device = g_strdup(key->target[TARGET_DEVICE]);
        target->device_uuid = g_strdup(key->target[TARGET_DEVICE_UUID]);
        target->driver = g_strdup(key->target[TARGET_DRIVER]);
        target->library_version = g_strdup(key->target[TARGET_LIBRARY_VERSION]);
        run_add_target(key->run, target);
    }
    GPtrArray *cases = ((Target *)key->run->targets->pdata[key->run->targets->len - 1])->cases;
    if (!before || compare_cases(before, key) != 0)
        g_ptr_array_add(cases, case_new(&key->spec));
    Attempt *attempt = g_steal_pointer(&((Row *)row)->attempt);
    attempt->launch += g_hash_table_contains(gather->from_zero, key->run);
    g_ptr_array_add(((Case *)cases->pdata[cases->len - 1])->attempts, attempt);
    gather->placed = key;
    return FALSE;
}

GPtrArray *gather_finish(Gather *gather)
{
    g_tree_foreach(gather->rows, place_row, gather);
    return g_ptr_array_ref(gather->runs);
}
