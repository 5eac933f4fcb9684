#include "reports/pages/summary.h"

#include <math.h>

typedef struct {
    guint verdicts[VERDICT_COUNT]; /* of steady times and probes */
    guint steady;                  /* their sum */
    guint regressions;             /* rows of any phase that fail the gate */
    guint confirmed;               /* those of them that are confirmed */
    guint findings[FINDING_COUNT];
} Tally;

static Tally comparison_tally(const Comparison *comparison)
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

Headline summary_headline(const Comparison *comparison)
{
    const Tally tally = comparison_tally(comparison);
    if (tally.confirmed || tally.findings[FINDING_BROKEN] || tally.findings[FINDING_ERRATIC])
        return (Headline){TONE_BAD, "Regression"};
    if (tally.regressions)
        return (Headline){TONE_BAD, "Regression (unconfirmed)"};
    if (tally.findings[FINDING_MISSING] || tally.findings[FINDING_UNLIKE])
        return (Headline){TONE_DOUBTFUL, "No regression found (not every case was compared)"};
    if (2 * tally.verdicts[VERDICT_INCONCLUSIVE] > tally.steady)
        return (Headline){TONE_DOUBTFUL, "No regression found (mostly inconclusive)"};
    return (Headline){TONE_GOOD, "No regression found"};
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
    g_autoptr(Prose) parts = prose_new();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (tally->verdicts[verdict])
            prose_add(parts, "%u %s %s", COUNTED(tally->verdicts[verdict], "is", "are"), words[verdict]);
    const gboolean several_phases = (comparison->options.phases & (comparison->options.phases - 1)) != 0;
    const char *noun = several_phases || (readings && times) ? "figure" : readings ? "reading" : "case";
    g_autofree char *series = prose_join(parts, ", ", " and ");
    g_string_append_printf(text, "Of %u %s%s, %s", tally->steady, noun, tally->steady == 1 ? "" : "s",
                           series);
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
                                   COUNTED(counts[phase], "case", "cases"));
}

char *summary_counts(const Comparison *comparison)
{
    static const char *const phrases[FINDING_COUNT][2] = {
        {"no longer works", "no longer work"},
        {"is erratic", "are erratic"},
        {"is less accurate", "are less accurate"},
        {"needs more workspace", "need more workspace"},
        {"fails but is no regression", "fail but are no regression"},
        {"is tuned on one side only", "are tuned on one side only"},
        {"is missing", "are missing"},
        {"was too disturbed", "were too disturbed"},
        {"works again", "work again"},
    };
    const Tally tally = comparison_tally(comparison);
    GString *text = g_string_new(NULL);
    if (tally.steady)
        append_verdicts(text, comparison, &tally);
    append_other_regressions(text, comparison);

    g_autoptr(Prose) parts = prose_new();
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++) {
        const guint count = tally.findings[kind];
        if (count)
            prose_add(parts, "%u %s%s", count,
                      parts->len   ? ""
                      : count == 1 ? "case "
                                   : "cases ",
                      phrases[kind][count != 1]);
    }
    g_autofree char *series = prose_join(parts, ", ", " and ");
    g_string_append_printf(text, "%s%s", series, parts->len ? "." : "");
    return g_strchomp(g_string_free(text, FALSE));
}
