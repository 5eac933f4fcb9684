/* A comparison of a machine with itself, read as a statement of its noise. */
#include <math.h>

#include "db/model/summary.h"
#include "reports/pages/formats.h"
#include "reports/pages/page.h"
#include "reports/pages/wording.h"

enum { MOST_ROWS = 30 };

/* The standard deviation of the launches, as they were measured. */
static double noise_of(const Row *row)
{
    Change plain = row->change;
    change_measure(&plain, row->base, row->new);
    return sqrt(plain.estimate.spread);
}

static int compare_noise(const void *a, const void *b)
{
    const double x = noise_of(*(const Row *const *)a), y = noise_of(*(const Row *const *)b);
    return (x < y) - (x > y);
}

static void print_pair(Page *page, const Pair *pair, GPtrArray *rows)
{
    g_ptr_array_sort(rows, compare_noise);
    g_autoptr(GArray) noises = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GPtrArray) cells =
        strings_new((const char *const[]){"case", "time", "noise", "can show", "ratio", "verdict", NULL});
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        const double noise = noise_of(row);
        g_array_append_val(noises, noise);
        g_array_append_val(reaches, row->reach);
        if (i >= MOST_ROWS)
            continue;
        strings_add(cells, "%s", row->change.subject->text);
        g_ptr_array_add(cells, wording_value(row->change.base_value, row->change.subject->unit));
        g_ptr_array_add(cells, wording_percent(noise));
        g_ptr_array_add(cells, wording_percent(row->reach));
        strings_add(cells, "%.3f", change_ratio(&row->change));
        strings_add(cells, "%s", change_verdict_name(&row->change));
    }

    g_autofree char *title = pair_title(pair);
    g_autofree char *noise = wording_percent(summary_quantile(noises, 0.5));
    g_autofree char *reach = wording_percent(summary_quantile(reaches, 0.5));
    g_autofree char *text = g_strdup_printf(
        "%s: in a typical case, launches differ by %s (standard deviation), and the least change that %d "
        "launches a side show nine times in ten is %s.%s",
        title, noise, ((const Row *)rows->pdata[0])->change.new_count, reach,
        rows->len > MOST_ROWS ? " The noisiest cases:" : "");
    page_paragraph(page, text);
    page_table(page, "lrrrrl", cells);
}

void comparison_print_noise(const Comparison *comparison, FILE *stream)
{
    Page page = {.stream = stream};
    for (guint i = 0; i < comparison->pairs->len; i++) {
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        for (guint j = 0; j < comparison->rows->len; j++) {
            Row *row = comparison->rows->pdata[j];
            if (row->pair == comparison->pairs->pdata[i] && row_is_principal(row, comparison) &&
                !isnan(row->reach))
                g_ptr_array_add(rows, row);
        }
        if (rows->len)
            print_pair(&page, comparison->pairs->pdata[i], rows);
    }

    g_autofree char *text =
        comparison_has_alarm(comparison)
            ? g_strdup_printf(
                  "A change was called although nothing changed; see 'fftlab compare %s %s'. If that "
                  "happens more than once in twenty times, quieten the machine or raise --threshold.",
                  comparison->base_name, comparison->new_name)
            : g_strdup("No false alarm: the machine agrees with itself.");
    page_paragraph(&page, text);
}
