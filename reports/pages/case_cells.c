#include "reports/pages/case_cells.h"

#include <math.h>

#include "base/format.h"
#include "db/model/summary.h"

void table_add_spread(Table *table, guint launches, double range, double median)
{
    if (launches > 1 && median != 0)
        table_add_text(table, "%s%%", format_decimals(100 * range / 2 / fabs(median), 1).text);
    else
        table_add(table, cell_text(NULL));
}

/* The values of a fact, from the launches that have it. */
static GArray *fact_values(const Case *item, const char *name)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; name && i < item->attempts->len; i++) {
        const Attempt *attempt = item->attempts->pdata[i];
        const gboolean is_error = g_str_equal(name, quantities[QUANTITY_ERROR].fact);
        const double value = is_error ? attempt->relative_error : facts_number(attempt->facts, name);
        if (!isnan(value))
            g_array_append_val(values, value);
    }
    return values;
}

/* It is NAN if no launch has the fact. */
static double fact_quantile(const Case *item, const char *name, double fraction)
{
    g_autoptr(GArray) values = fact_values(item, name);
    return values->len ? summary_quantile(values, fraction) : NAN;
}

static const char *first_text(const Case *item, const char *name)
{
    const char *text = NULL;
    for (guint i = 0; !text && i < item->attempts->len; i++)
        text = facts_text(((const Attempt *)item->attempts->pdata[i])->facts, name);
    return text;
}

double case_relative_error(const Case *item)
{
    return fact_quantile(item, quantities[QUANTITY_ERROR].fact, 1);
}

gboolean case_has_quantity(const Case *item, QuantityId id)
{
    Summary summary;
    if (case_status(item) != STATUS_OK)
        return FALSE;
    return id < PHASE_COUNT ? summary_of_phase(item, (Phase)id, &summary)
                            : !isnan(fact_quantile(item, quantities[id].fact, 0));
}

static void add_phase(Table *table, const Case *item, Phase phase)
{
    Summary summary;
    summary_of_phase(item, phase, &summary);
    const Problem counted = case_spec_unpadded(&item->spec);
    const double gflops = phase == PHASE_EXECUTE ? problem_flops(&counted) / summary.median_ms / 1e6 : NAN;
    table_add(table, cell_text(format_time(summary.median_ms, FORMAT_USUAL_DIGITS).text));
    table_add_spread(table, (guint)summary.launches, summary.high_ms - summary.low_ms, summary.median_ms);
    table_add(table, cell_text(format_digits(gflops, FORMAT_USUAL_DIGITS).text));
}

void case_add_quantity(Table *table, const Case *item, QuantityId id)
{
    if (id < PHASE_COUNT) {
        add_phase(table, item, (Phase)id);
        return;
    }
    g_autoptr(GArray) values = fact_values(item, quantities[id].fact);
    const double median = summary_quantile(values, 0.5);
    table_add(table, cell_quantity(median, *quantities[id].unit ? quantities[id].unit : NULL));
    table_add_spread(table, values->len, summary_quantile(values, 1) - summary_quantile(values, 0), median);
    table_add(table, (Cell){0});
}

char *case_remarks(const Case *item, QuantityId id)
{
    g_autoptr(Prose) remarks = prose_new();
    const gboolean queued = id == PHASE_EXECUTE || id == PHASE_EXECUTE_COLD || id == PHASE_EXECUTE_GRAPH;
    const double calls = fact_quantile(item, "library_calls", 1), nodes = fact_quantile(item, "nodes", 1);
    const double empty = fact_quantile(item, "empty_ranks", 1), leak = fact_quantile(item, "leak_bytes", 0);
    const double joules = fact_quantile(item, "joules", 0.5);
    if (first_text(item, "composed"))
        prose_add(remarks, "composed of %s", first_text(item, "composed"));
    if (calls > 1)
        prose_add(remarks, "a loop of %.0f calls", calls);
    if (queued && fact_quantile(item, "gated", 0) == 0)
        prose_add(remarks, "includes launch latency");
    if (fact_quantile(item, "graph_differs", 1) > 0)
        prose_add(remarks, "a graph gave other output, and was not timed");
    if (fact_quantile(item, "graphics_processes", 1) > 0)
        prose_add(remarks, "a desktop was on the card");
    if (fact_quantile(item, "shared_device", 1) > 0)
        prose_add(remarks, "%s", item->spec.gpus ? "from a shared card" : "from shared cores");
    if (nodes > 1)
        prose_add(remarks, "on %.0f nodes", nodes);
    if (empty > 0)
        prose_add(remarks, "%.0f %s had no data", empty, empty > 1 ? "ranks" : "rank");
    if (id == PHASE_EXECUTE && joules > 0)
        prose_add(remarks, "%s mJ a call", format_digits(1e3 * joules, FORMAT_USUAL_DIGITS).text);
    if (leak > 0)
        prose_add(remarks, "loses %s a plan", format_bytes(leak).text);
    else if (leak == 0)
        prose_add(remarks, "no leak");
    if (first_text(item, "throttle"))
        prose_add(remarks, "throttled: %s", first_text(item, "throttle"));
    return prose_join(remarks, "; ", "; ");
}
