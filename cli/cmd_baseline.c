#include <stdio.h>

#include "base/text.h"
#include "cli/routine.h"

static SuiteFlags flags;
static Series series_flags = {.runs = ROUTINE_RUNS};

static const GOptionEntry options[] = {SERIES_OPTIONS(series_flags), {0}};

static Outcome run(const Invocation *invocation, GError **error)
{
    g_autoptr(Series) series = &series_flags;
    g_autoptr(Suite) suite = series_begin(series, "baseline", error)
                                 ? suite_load(invocation->arguments, "regression", &flags, error)
                                 : NULL;
    g_autoptr(Sweep) first = suite ? series_plan(series, suite, invocation, error) : NULL;
    g_autoptr(Archive) archive = first ? archive_open(invocation->db_path, ARCHIVE_WRITE, error) : NULL;
    if (!archive ||
        !series_measure(series, suite, ROLE_BASELINE, g_steal_pointer(&first), invocation, archive, error))
        return OUTCOME_ERROR;

    g_autofree char *label = text_printable(series->label);
    printf("Stored %d run%s as %s. After the upgrade, run 'fftlab check' or 'make check'.\n", series->runs,
           series->runs == 1 ? "" : "s", label);
    if (series->failure)
        printf("Some cases failed, so a check cannot follow their speed; 'fftlab show' names them.\n");
    return series->failure ? OUTCOME_FINDING : OUTCOME_DONE;
}

const Command cmd_baseline = {
    .name = "baseline",
    .group = GROUP_TRACK,
    .usage = "[SUITE | FILE.ini]...",
    .summary = "Measure enough separate runs to check an upgrade against",
    .description = "The default suite is regression. 'fftlab check' uses the newest baseline.\n",
    .options = options,
    .flags = &flags,
    .keys = KEYS_ALL,
    .max_arguments = ARGUMENTS_ANY,
    .run = run,
};
