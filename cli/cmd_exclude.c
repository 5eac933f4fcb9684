#include "cli/annotate.h"

static Outcome run_exclude(const Invocation *invocation, GError **error)
{
    return annotate(invocation, NOTE_EXCLUDE, error);
}

const Command cmd_exclude = {
    .name = "exclude",
    .group = GROUP_ARCHIVE,
    .usage = "RUNS REASON",
    .summary = "Leave runs out of reports and comparisons",
    .description = "The measurements stay, and the run's id still selects it. 'fftlab include' undoes this.",
    .min_arguments = 2,
    .max_arguments = 2,
    .run = run_exclude,
};
