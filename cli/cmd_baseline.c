#include <stdio.h>

#include "base/text.h"
#include "cli/routine.h"

static SuiteFlags flags;
static Series series_flags = {.runs = ROUTINE_RUNS, .usual_runs = BASELINE_RUNS};

static const GOptionEntry options[] = {SERIES_OPTIONS(series_flags), {0}};

/* Measures the open cases again until there is none, unless the number of runs is `fixed`. Sets the number of
 * cases that stayed disturbed. */
static gboolean sharpen(Series *series, const Suite *suite, gboolean fixed, const Invocation *invocation,
                        Archive *archive, guint *disturbed, GError **error)
{
    for (;;) {
        g_autoptr(Dataset) dataset = dataset_new(PHASES_ALL);
        g_autoptr(GPtrArray) picks = series_pick(archive, series->run_uuids, error);
        g_autoptr(GPtrArray) sittings = picks ? dataset_load(dataset, archive, picks, error) : NULL;
        if (!sittings)
            return FALSE;
        *disturbed = sequence_count_disturbed(sittings);
        const Progression progression = series_progression(series, BASELINE_ROUND_RUNS);
        g_autoptr(GPtrArray) open = sequence_open_in_baseline(sittings, &progression);
        if (fixed || !open->len)
            return TRUE;
        if (!series_measure_round(series, suite, open, progression.runs, invocation, archive, error))
            return FALSE;
    }
}

static Outcome run(const Invocation *invocation, GError **error)
{
    const gboolean fixed = series_flags.runs != ROUTINE_RUNS;
    guint disturbed = 0;
    g_autoptr(Series) series = &series_flags;
    g_autoptr(Suite) suite = series_begin(series, "baseline", error)
                                 ? suite_load(invocation->arguments, "regression", &flags, error)
                                 : NULL;
    g_autoptr(Sweep) first = suite ? series_plan(series, suite, invocation, error) : NULL;
    g_autoptr(Archive) archive = first ? archive_open(invocation->db_path, ARCHIVE_WRITE, error) : NULL;
    if (!archive ||
        !series_measure(series, suite, ROLE_BASELINE, g_steal_pointer(&first), invocation, archive, error) ||
        !sharpen(series, suite, fixed, invocation, archive, &disturbed, error))
        return OUTCOME_ERROR;

    g_autofree char *label = text_printable(series->label);
    const guint more = series->run_uuids->len - (guint)series->runs;
    printf("Stored %d run%s", series->runs, series->runs == 1 ? "" : "s");
    if (more)
        printf(", and %u more of the least steady cases,", more);
    printf(" as %s. After the upgrade, run 'fftlab check' or 'make check'.\n", label);
    if (disturbed)
        command_warn("the machine was too busy for %u case%s, which no check can then judge; measure the "
                     "baseline again when it is quiet",
                     disturbed, disturbed == 1 ? "" : "s");
    if (series->failure)
        printf("Some cases failed, so a check cannot follow their speed; 'fftlab show' names them.\n");
    return series->failure ? OUTCOME_FINDING : OUTCOME_DONE;
}

const Command cmd_baseline = {
    .name = "baseline",
    .group = GROUP_TRACK,
    .usage = "[SUITE | FILE.ini]...",
    .summary = "Measure enough separate runs to check an upgrade against",
    .description =
        "The default suite is regression. Without --runs, the cases that scatter most or were disturbed\n"
        "get further runs. 'fftlab check' uses the newest baseline.\n",
    .options = options,
    .flags = &flags,
    .keys = KEYS_ALL,
    .max_arguments = ARGUMENTS_ANY,
    .run = run,
};
