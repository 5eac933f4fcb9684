#include "reports/pages/readings.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "db/model/summary.h"

enum { NAME_COLUMNS = 48 };

static int by_quantity(gconstpointer a, gconstpointer b)
{
    const Reading *left = *(const Reading *const *)a, *right = *(const Reading *const *)b;
    int order = strcmp(left->probe, right->probe);
    if (order == 0)
        order = strcmp(left->name, right->name);
    return order != 0 ? order : (left->x > right->x) - (left->x < right->x);
}

static void append_value(GString *text, const GArray *values, const char *unit)
{
    const double median = summary_quantile(values, 0.5);
    const double range = summary_quantile(values, 1) - summary_quantile(values, 0);
    g_string_append_printf(text, fabs(median) >= 1000 && fabs(median) < 1e9 ? " %9.0f" : " %9.3g", median);
    if (values->len > 1 && median != 0)
        g_string_append_printf(text, " %6.1f%%  %s", 100 * range / fabs(median), unit);
    else
        g_string_append_printf(text, " %7s  %s", "-", unit);
}

/* The launches of one quantity. */
static void append_line(GString *text, const Reading *const *launches, guint count)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    const Reading *worst = NULL;
    for (guint i = 0; i < count; i++) {
        if (launches[i]->status == STATUS_OK)
            g_array_append_val(values, launches[i]->value);
        else if (!worst || launches[i]->status > worst->status)
            worst = launches[i];
    }
    const Reading *first = launches[0];
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *name = g_strjoin(" ", first->probe, first->name, NULL);
    g_autofree char *x = first->x != 0 ? g_strdup_printf("%.15g", first->x) : g_strdup("");
    g_string_printf(line, "  %-*s %10s", NAME_COLUMNS, name, x);
    if (worst)
        g_string_append_printf(line, " %s: %s", status_names[worst->status],
                               worst->message ? worst->message : "no cause given");
    else
        append_value(line, values, first->unit);
    g_autofree char *shown = text_printable(line->str);
    g_string_append_printf(text, "%s\n", shown);
}

char *readings_to_text(const Target *target)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < target->readings->len; i++)
        g_ptr_array_add(sorted, g_ptr_array_index(target->readings, i));
    g_ptr_array_sort(sorted, by_quantity);

    GString *text = g_string_new(NULL);
    if (sorted->len > 0)
        g_string_printf(text, "  %-*s %10s %9s %7s  %s\n", NAME_COLUMNS, "reading", "at", "median", "range",
                        "unit");
    for (guint first = 0, next = 0; first < sorted->len; first = next) {
        while (next < sorted->len && by_quantity(&sorted->pdata[first], &sorted->pdata[next]) == 0)
            next++;
        append_line(text, (const Reading *const *)&sorted->pdata[first], next - first);
    }
    return g_string_free(text, FALSE);
}
