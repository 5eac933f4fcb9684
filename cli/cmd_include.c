#include "cli/annotate.h"

static Outcome run_include(const Invocation *invocation, GError **error)
{
    return annotate(invocation, NOTE_INCLUDE, error);
}

const Command cmd_include = {
    .name = "include",
    .group = GROUP_ARCHIVE,
    .usage = "RUNS [REASON]",
    .summary = "Take excluded runs back into reports and comparisons",
    .description = "The exclusion and its reason stay among the run's notes.",
    .min_arguments = 1,
    .max_arguments = 2,
    .run = run_include,
};
