#include "reports/pages/wording.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "reports/pages/page.h"

Tally comparison_tally(const Comparison *comparison)
{
    Tally tally = {0};
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        if (row_is_principal(row, comparison)) {
            tally.verdicts[row->change.verdict]++;
            tally.steady++;
        }
        if (row_is_regression(row, comparison)) {
            tally.regressions++;
            tally.confirmed += change_is_confirmed(&row->change) ? 1 : 0;
        }
    }
    for (guint i = 0; i < comparison->findings->len; i++)
        tally.findings[((const Finding *)comparison->findings->pdata[i])->kind]++;
    return tally;
}

const char *wording_outcome(const Comparison *comparison)
{
    const Tally tally = comparison_tally(comparison);
    if (tally.confirmed || tally.findings[FINDING_BROKEN])
        return "Regression";
    if (tally.regressions)
        return "Regression (unconfirmed)";
    if (tally.findings[FINDING_MISSING] || tally.findings[FINDING_UNLIKE])
        return "No regression found (not every case was compared)";
    return 2 * tally.verdicts[VERDICT_INCONCLUSIVE] > tally.steady
               ? "No regression found (mostly inconclusive)"
               : "No regression found";
}

/* "a, b and c" */
static void append_series(GString *text, const GPtrArray *parts)
{
    for (guint i = 0; i < parts->len; i++)
        g_string_append_printf(text, "%s%s",
                               !i                   ? ""
                               : i + 1 < parts->len ? ", "
                                                    : " and ",
                               (char *)parts->pdata[i]);
}

static void append_verdicts(GString *text, const Comparison *comparison, const Tally *tally)
{
    gboolean readings = FALSE, times = FALSE;
    double sum = 0;
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        if (!row_is_principal(row, comparison))
            continue;
        readings |= row->change.subject->probe != NULL;
        times |= row->change.subject->probe == NULL;
        sum += row->change.estimate.difference;
    }
    const char *const words[] = {readings ? "worse" : "slower", readings ? "better" : "faster",
                                 "inconclusive", "the same"};
    g_autoptr(GPtrArray) parts = strings_new(NULL);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (tally->verdicts[verdict])
            strings_add(parts, "%u %s %s", tally->verdicts[verdict],
                        plural(tally->verdicts[verdict], "is", "are"), words[verdict]);
    const gboolean several_phases = (comparison->options.phases & (comparison->options.phases - 1)) != 0;
    const char *noun = several_phases || (readings && times) ? "figure" : readings ? "reading" : "case";
    g_string_append_printf(text, "Of %u %s%s, ", tally->steady, noun, plural(tally->steady, "", "s"));
    append_series(text, parts);
    if (!readings && tally->steady > 1)
        g_string_append_printf(text, "; the geometric mean of their ratios is %.3f",
                               exp(sum / tally->steady));
    g_string_append(text, ". ");
}

static void append_other_regressions(GString *text, const Comparison *comparison)
{
    guint counts[PHASE_READING + 1] = {0};
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        counts[row->change.phase] += row_is_regression(row, comparison) && !row_is_principal(row, comparison);
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (counts[phase])
            g_string_append_printf(text, "The %s phase is slower in %u %s. ", phase_names[phase],
                                   counts[phase], plural(counts[phase], "case", "cases"));
}

char *wording_counts(const Comparison *comparison)
{
    static const char *const phrases[FINDING_COUNT][2] = {
        {"no longer works", "no longer work"},
        {"is less accurate", "are less accurate"},
        {"needs more workspace", "need more workspace"},
        {"fails but is no regression", "fail but are no regression"},
        {"is tuned on one side only", "are tuned on one side only"},
        {"is missing", "are missing"},
        {"works again", "work again"},
    };
    const Tally tally = comparison_tally(comparison);
    GString *text = g_string_new(NULL);
    if (tally.steady)
        append_verdicts(text, comparison, &tally);
    append_other_regressions(text, comparison);

    g_autoptr(GPtrArray) parts = strings_new(NULL);
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        const guint count = tally.findings[kind];
        if (count)
            strings_add(parts, "%u %s%s", count, parts->len ? "" : plural(count, "case ", "cases "),
                        phrases[kind][count != 1]);
    }
    append_series(text, parts);
    g_string_append(text, parts->len ? "." : "");
    return g_strchomp(g_string_free(text, FALSE));
}

static guint count_launches(const Sitting *sitting)
{
    guint most = 0;
    for (guint i = 0; i < sitting->observations->len; i++) {
        const GArray *figures = ((const Observation *)sitting->observations->pdata[i])->figures;
        for (guint j = 0; j < figures->len; j++)
            most = MAX(most, (guint)g_array_index(figures, Figure, j).launches.count);
    }
    return most;
}

char *wording_side(const GPtrArray *sittings)
{
    if (!sittings->len)
        return g_strdup("not measured");
    guint launches = 0, imported = 0;
    for (guint i = 0; i < sittings->len; i++) {
        launches += count_launches(sittings->pdata[i]);
        imported += sitting_is_imported(sittings->pdata[i]) ? 1 : 0;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u %s, %u %s", sittings->len, plural(sittings->len, "run", "runs"), launches,
                    plural(launches, "launch", "launches"));

    if (imported)
        g_string_append(text, imported < sittings->len ? ", partly imported" : ", imported");

    g_autofree char *library = sittings_values(sittings, "library_version", NULL);
    g_autofree char *driver = sittings_values(sittings, "driver", NULL);
    if (library)
        g_string_append_printf(text, ", library %s", library);
    if (driver)
        g_string_append_printf(text, ", driver %s", driver);
    const char *from = ((const Sitting *)sittings->pdata[0])->run->started;
    const char *to = ((const Sitting *)sittings->pdata[sittings->len - 1])->run->started;
    if (from)
        g_string_append_printf(text, ", %.10s", from);
    if (from && to && strncmp(from, to, strlen("2026-12-25")) != 0)
        g_string_append_printf(text, " to %.10s", to);
    g_autofree char *unsafe = g_string_free(text, FALSE);
    return text_printable(unsafe);
}

GPtrArray *wording_differences(const Pair *pair)
{
    GPtrArray *lines = strings_new(NULL);
    for (guint i = 0; i < pair->differences->len; i++) {
        const Difference *difference = pair->differences->pdata[i];
        strings_add(lines, "%s: %s -> %s", difference->label, difference->base, difference->new);
    }
    if (pair->plans_changed)
        strings_add(lines, "Plan: another in %u %s", pair->plans_changed,
                    plural(pair->plans_changed, "case", "cases"));
    return lines;
}

static int seriousness(const Row *row, const Comparison *comparison)
{
    if (row_is_regression(row, comparison))
        return row_is_principal(row, comparison) ? 0 : 1;
    if (!change_is_called(&row->change))
        return 5;
    return row_is_principal(row, comparison) ? 2 : row->change.verdict == VERDICT_WORSE ? 3 : 4;
}

static int compare_rows(const void *a, const void *b, void *comparison)
{
    const Row *first = *(const Row *const *)a, *second = *(const Row *const *)b;
    const int order = seriousness(first, comparison) - seriousness(second, comparison);
    const double x = fabs(first->change.estimate.difference), y = fabs(second->change.estimate.difference);
    return order ? order : (x < y) - (x > y);
}

GPtrArray *comparison_ranking(const Comparison *comparison)
{
    GPtrArray *ranking = g_ptr_array_new();
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        if (change_is_called(&row->change) ||
            (row_is_principal(row, comparison) && row_is_suspect(row, comparison)))
            g_ptr_array_add(ranking, row);
    }
    g_ptr_array_sort_with_data(ranking, compare_rows, (void *)comparison);
    return ranking;
}

char *wording_remark(const Row *row, const Comparison *comparison)
{
    const Change *change = &row->change;
    g_autoptr(GPtrArray) parts = strings_new(NULL);
    if (change_is_called(change) && !change_is_confirmed(change))
        strings_add(parts, "unconfirmed");
    if (change->verdict == VERDICT_WORSE && !row_is_regression(row, comparison))
        strings_add(parts, "does not gate");
    if (!isnan(row->first_ratio))
        strings_add(parts, "%.3f at first", row->first_ratio);
    if (row->plan_changed)
        strings_add(parts, "another plan");
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", ", (char **)parts->pdata);
}

char *wording_interval(const Change *change)
{
    if (isnan(change->low))
        return g_strdup("");
    return g_strdup_printf(change->high < 100 ? "%.3f-%.3f" : "%.3g-%.3g", change->low, change->high);
}

char *wording_value(double value, const char *unit)
{
    if (strcmp(unit, "ms") == 0) {
        unit = value >= 1000 ? "s" : value >= 1 ? "ms" : value >= 1e-3 ? "µs" : "ns";
        value *= value >= 1000 ? 1e-3 : value >= 1 ? 1 : value >= 1e-3 ? 1e3 : 1e6;
    }
    const int decimals = value >= 1000 ? 0 : value >= 100 ? 1 : value >= 10 ? 2 : 3;
    g_autofree char *text = value >= 0.1 ? g_strdup_printf("%.*f %s", decimals, value, unit)
                                         : g_strdup_printf("%.3g %s", value, unit);
    return g_strchomp(text_printable(text));
}

char *wording_percent(double fraction)
{
    const double percent = 100 * fraction;
    if (percent >= 1e4)
        return g_strdup("over 10000%");
    return g_strdup_printf(percent >= 9.95 ? "%.0f%%" : "%.2g%%", percent);
}
