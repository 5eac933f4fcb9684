#include <math.h>
#include <string.h>

#include "db/model/catalog.h"
#include "db/notes.h"
#include "reports/pages/case_cells.h"
#include "reports/pages/runs.h"

void runs_add_field(Table *table, const char *label, const char *value)
{
    if (!value)
        return;
    table_add(table, cell_text(label));
    table_add(table, cell_text(value));
}

void runs_add_facts(Table *table, const Facts *facts)
{
    for (const CatalogEntry *entry = catalog; entry->name; entry++) {
        const gboolean per_sm = entry->topic == TOPIC_SM && !g_str_equal(entry->name, "warp_size");
        const Fact *fact = facts_find(facts, entry->name);
        g_autofree char *label = g_strconcat(entry->label, per_sm ? " per SM" : "", NULL);
        g_autofree char *value = catalog_format(fact);
        runs_add_field(table, label, fact && !value ? "unknown" : value);
    }
    for (guint i = 0; i < facts_count(facts); i++) {
        const Fact *fact = facts_at(facts, i);
        g_autofree char *value = catalog_find(fact->name) ? NULL : catalog_format(fact);
        runs_add_field(table, fact->name, value);
    }
}

static void add_time(Table *table, const char *label, const char *time)
{
    g_autofree char *shown = time ? g_strdup_printf("%.10s %.8s UTC", time, time + strnlen(time, 11)) : NULL;
    runs_add_field(table, label, shown);
}

static void add_heading(Page *page, const Run *run, const ShowOptions *options)
{
    static const char *const kinds[] = {"Labelled", "Note", "Excluded", "Included"};
    const gboolean imported = strcmp(run->source, "fftlab") != 0;
    page_add_heading(page, HEADING_TOPIC, "Run %s%s", run->uuid, run_exclusion(run) ? " (excluded)" : "");
    Table *table = page_add_titled_table(page, "|");
    runs_add_field(table, "Label", run_label(run));
    runs_add_field(table, "Imported from", imported ? run->source : NULL);
    runs_add_field(table, "Suite", run->suite_name);
    runs_add_field(table, "Host", run->host);
    add_time(table, "Started", run->started);
    add_time(table, "Finished", run->finished);
    if (!imported && !run->finished) {
        table_add(table, cell_text("Finished"));
        table_add_text(table, "no; unless it is still running, 'fftlab run --resume %.8s' goes on",
                       run->uuid);
    }
    for (guint i = 0; i < run->notes->len; i++) {
        const Note *note = run->notes->pdata[i];
        g_autofree char *label = g_strdup_printf("%s %.10s", kinds[note->kind], note->time);
        runs_add_field(table, label, g_str_has_prefix(note->time, NOTE_UNDATED) ? NULL : note->text);
    }
    if (options->facts)
        runs_add_facts(table, run->facts);
}

/* Unless quantities are asked for, a case shows the phase that stands for it. A ladder shows each rung. */
static QuantitySet usual_phases(const Case *item)
{
    static const Phase preferred[] = {PHASE_EXECUTE, PHASE_PUBLISHED_TOTAL, PHASE_EXECUTE_FIRST};
    if (item->spec.method == METHOD_LADDER)
        return QUANTITY_BIT(PHASE_STREAM_OVERLAPPED + 1) - QUANTITY_BIT(PHASE_STREAM_PUBLISHED);
    for (size_t i = 0; i < G_N_ELEMENTS(preferred); i++)
        if (case_has_quantity(item, preferred[i]))
            return QUANTITY_BIT(preferred[i]);
    return QUANTITIES_PHASES;
}

static void add_error(Table *table, const Case *item)
{
    const double error = case_relative_error(item);
    g_autofree char *text = g_strdup_printf("%.1e", error);
    table_add(table, cell_text(isnan(error) ? "" : text));
}

static void add_unmeasured(Table *table, const Case *item)
{
    const Attempt *attempt = item->attempts->len ? case_deciding_attempt(item) : NULL;
    table_add(table, cell_text(attempt ? status_names[attempt->status] : "not run"));
    for (int i = 0; i < 3; i++)
        table_add(table, (Cell){0});
    add_error(table, item);
    g_autofree char *stage = attempt && attempt->stage ? g_strdup_printf("in %s: ", attempt->stage) : NULL;
    table_add_text(table, "%s%s", stage ? stage : "", attempt && attempt->message ? attempt->message : "");
}

static void add_case(Table *table, const Case *item, const Common *common, QuantitySet wanted)
{
    g_autofree char *name = case_name(&item->spec, common);
    const char *tuned = case_is_tuned(item) ? ", tuned" : "";
    if (case_status(item) != STATUS_OK) {
        table_add_text(table, "%s%s", name, tuned);
        add_unmeasured(table, item);
    }
    const QuantitySet shown = wanted ? wanted : usual_phases(item);
    for (EACH_QUANTITY(id, shown)) {
        if (!case_has_quantity(item, id))
            continue;
        g_autofree char *remarks = case_remarks(item, id);
        table_add_text(table, "%s%s", name, tuned);
        table_add(table, cell_text(quantities[id].name));
        case_add_quantity(table, item, id);
        add_error(table, item);
        table_add(table, cell_text(remarks));
    }
}

/* The library, the device, the driver, the launches, and the method if it is another program's. */
static Prose *add_target_heading(Page *page, const Target *target)
{
    g_autoptr(GHashTable) launches = g_hash_table_new(NULL, NULL);
    const char *method = "";
    for (guint i = 0; i < target->cases->len; i++) {
        const Case *item = target->cases->pdata[i];
        for (guint j = 0; j < item->attempts->len; j++)
            g_hash_table_add(launches, GINT_TO_POINTER(((const Attempt *)item->attempts->pdata[j])->launch));
        if (item->spec.method == METHOD_SINGLE_CALL)
            method = ", timed as one call straight after planning";
        else if (item->spec.method == METHOD_UNSTATED)
            method = ", timing method not stated";
    }
    g_autofree char *title = target_to_text(target);
    Prose *heading = page_add_heading(page, HEADING_TOPIC, "%s", title)->prose;
    const guint count = g_hash_table_size(launches);
    if (target->driver)
        prose_add(heading, ", driver %s", target->driver);
    if (count)
        prose_add(heading, ": %u %s", count, count == 1 ? "launch" : "launches");
    prose_add(heading, "%s", method);
    return heading;
}

static void add_target(Page *page, const Target *target, const ShowOptions *options)
{
    Prose *heading = add_target_heading(page, target);
    if (options->facts) {
        Table *facts = page_add_titled_table(page, "|");
        runs_add_field(facts, "UUID", target->device_uuid);
        runs_add_facts(facts, target->facts);
    }
    Table *cases = page_add_titled_table(page, "case|phase|>median|>spread|>GFLOP/s|>error|remarks");
    const Common common = runs_find_common(target);
    for (guint i = 0; i < target->cases->len; i++)
        add_case(cases, target->cases->pdata[i], &common, options->quantities);
    g_autofree char *settings = common_settings(&common);
    const char *phase = table_take_common(cases, 1);
    prose_add(heading, *settings ? "; %s" : "%s", settings);
    if (phase)
        prose_add(heading, "; %s", phase);
    runs_add_readings(page, target);
}

void runs_add_details(Page *page, const Run *run, const ShowOptions *options)
{
    add_heading(page, run, options);
    for (guint i = 0; i < run->targets->len; i++)
        add_target(page, run->targets->pdata[i], options);
    if (options->facts && run->suite_text) {
        page_add_heading(page, HEADING_LEAD, "Suite");
        prose_add_span(page_add(page, BLOCK_CODE)->prose, SPAN_PLAIN, run->suite_text);
    }
}
