#include <string.h>

#include "db/model/summary.h"
#include "reports/pages/case_cells.h"
#include "reports/pages/run_findings.h"
#include "reports/pages/runs.h"
#include "reports/pages/workload.h"

/* A run with more cases or readings than this ends with its findings in place of a table. */
enum { MOST_ROWS = 30 };

/* Three blank cells, and the cause. */
static void add_failure(Table *table, Status status, const char *stage, const char *message)
{
    for (int i = 0; i < 3; i++)
        table_add(table, (Cell){0});
    table_add_text(table, "%s%s%s: %s", status_names[status], stage ? " in " : "", stage ? stage : "",
                   message ? message : "no cause given");
}

static void add_case(Table *table, const Case *item, const Common *common)
{
    const Status status = case_status(item);
    const Phase phase = method_main_phase(item->spec.method);
    g_autofree char *name = case_name(&item->spec, common);
    table_add_text(table, "%s%s", name, case_is_tuned(item) ? ", tuned" : "");
    if (!case_has_quantity(item, phase)) {
        const Attempt *attempt = case_deciding_attempt(item);
        add_failure(table, status, attempt->stage, status == STATUS_OK ? "no time" : attempt->message);
        return;
    }
    case_add_quantity(table, item, phase);
    g_autofree char *remarks = case_remarks(item, phase);
    table_add(table, cell_text(phase == PHASE_EXECUTE ? remarks : phase_names[phase]));
}

Common runs_find_common(const Target *target)
{
    Common common = {0};
    for (guint i = 0; i < target->cases->len; i++)
        common_add(&common, &((const Case *)target->cases->pdata[i])->spec);
    return common;
}

static void add_cases(Page *page, const Run *run, const Target *target)
{
    const Common common = runs_find_common(target);
    g_autofree char *title = target_to_text(target), *settings = common_settings(&common);
    Prose *heading = page_add_heading(page, HEADING_TOPIC, "%s", title)->prose;
    workload_name_missed_builds(heading, run, target);
    prose_add(heading, *settings ? ": %s" : "%s", settings);
    Table *table = page_add_titled_table(page, "case|>time|>spread|>GFLOP/s|");
    for (guint i = 0; i < target->cases->len; i++)
        if (((const Case *)target->cases->pdata[i])->attempts->len)
            add_case(table, target->cases->pdata[i], &common);
    workload_add_total(page, run, target, "This workload's");
}

void runs_add_results(Page *page, const Run *run, gboolean all)
{
    guint counts[STATUS_WRONG + 1] = {0}, rows = 0;
    for (guint i = 0; i < run->targets->len; i++) {
        const GPtrArray *cases = ((const Target *)run->targets->pdata[i])->cases;
        for (guint j = 0; j < cases->len; j++)
            if (((const Case *)cases->pdata[j])->attempts->len)
                counts[case_status(cases->pdata[j])]++;
        rows += cases->len;
    }
    const gboolean shortened = rows > MOST_ROWS && !all;
    if (shortened)
        run_add_findings(page, run);
    for (guint i = 0; !shortened && i < run->targets->len; i++)
        add_cases(page, run, run->targets->pdata[i]);
    run_add_fastest_on_workload(page, run);

    Prose *text = page_add_heading(page, HEADING_TOPIC, "Run %.8s", run->uuid)->prose;
    if (run_label(run))
        prose_add(text, " (%s)", run_label(run));
    prose_add(text, ": %u ok", counts[STATUS_OK]);
    for (Status status = 0; status < G_N_ELEMENTS(counts); status++)
        if (status != STATUS_OK && counts[status])
            prose_add(text, ", %u %s", counts[status], status_names[status]);
    prose_add(text, ". For %s: fftlab show %.8s", shortened ? "the times" : "more", run->uuid);
}

static int compare_quantities(gconstpointer a, gconstpointer b)
{
    const Reading *left = a, *right = b;
    int order = strcmp(left->probe, right->probe);
    if (order == 0)
        order = strcmp(left->name, right->name);
    return order != 0 ? order : (left->x > right->x) - (left->x < right->x);
}

static int by_quantity(gconstpointer a, gconstpointer b)
{
    return compare_quantities(*(const Reading *const *)a, *(const Reading *const *)b);
}

/* The launches of one quantity. */
static void add_quantity(Table *table, const Reading *const *launches, guint count)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    const Reading *first = launches[0], *worst = NULL;
    for (guint i = 0; i < count; i++) {
        if (launches[i]->status == STATUS_OK)
            g_array_append_val(values, launches[i]->value);
        else if (!worst || launches[i]->status > worst->status)
            worst = launches[i];
    }
    table_add_text(table, "%s %s", first->probe, first->name);
    g_autofree char *at = g_strdup_printf("%.15g", first->x);
    table_add(table, cell_text(first->x != 0 ? at : ""));
    if (worst) {
        add_failure(table, worst->status, NULL, worst->message);
        return;
    }
    const double median = summary_quantile(values, 0.5);
    table_add(table, cell_quantity(median, NULL));
    table_add_spread(table, values->len, summary_quantile(values, 1) - summary_quantile(values, 0), median);
    table_add(table, cell_text(first->unit));
    table_add(table, (Cell){0});
}

Table *runs_add_readings(Page *page, const Target *target)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < target->readings->len; i++)
        g_ptr_array_add(sorted, target->readings->pdata[i]);
    g_ptr_array_sort(sorted, by_quantity);

    Table *table = page_add_titled_table(page, "reading|>at|>median|>spread|unit|");
    for (guint first = 0, next = 0; first < sorted->len; first = next) {
        while (next < sorted->len && by_quantity(&sorted->pdata[first], &sorted->pdata[next]) == 0)
            next++;
        add_quantity(table, (const Reading *const *)&sorted->pdata[first], next - first);
    }
    return table;
}

/* Counts a device's quantities, and names the worst of those that have no value. */
static void add_tally(Table *table, const Target *target, guint count)
{
    g_autoptr(GTree) lacking = g_tree_new(compare_quantities);
    const Reading *worst = NULL;
    for (guint i = 0; i < target->readings->len; i++) {
        Reading *reading = target->readings->pdata[i];
        if (reading->status == STATUS_OK)
            continue;
        g_tree_insert(lacking, reading, NULL);
        worst = !worst || reading->status > worst->status ? reading : worst;
    }
    g_autofree char *title = target_to_text(target);
    table_add(table, cell_text(title));
    table_add(table, cell_integer(count));
    if (worst)
        table_add_text(table, "%d without a value, such as %s %s, %s: %s", g_tree_nnodes(lacking),
                       worst->probe, worst->name, status_names[worst->status],
                       worst->message ? worst->message : "no cause given");
    else
        table_add(table, (Cell){0});
}

void runs_add_probes(Page *page, const Run *run, gboolean all)
{
    g_autoptr(Page) tables = page_new(), brief = page_new();
    Table *tallies = page_add_titled_table(brief, "device|>readings|~");
    guint rows = 0;
    for (guint i = 0; i < run->targets->len; i++) {
        const Target *target = run->targets->pdata[i];
        g_autofree char *title = target_to_text(target);
        page_add_heading(tables, HEADING_TOPIC, "%s", title);
        const guint count = table_count_rows(runs_add_readings(tables, target));
        add_tally(tallies, target, count);
        rows += count;
    }
    prose_add(page_add_paragraph(brief), "For every reading: fftlab show %.8s", run->uuid);
    page_take(page, rows > MOST_ROWS && !all ? brief : tables);
    prose_add(page_add_paragraph(page), "Run %.8s. For the figures and conclusions: fftlab report %.8s",
              run->uuid, run->uuid);
}
