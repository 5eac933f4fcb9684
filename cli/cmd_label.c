#include "cli/annotate.h"

static Outcome relabel(const Invocation *invocation, GError **error)
{
    return annotate(invocation, NOTE_LABEL, error);
}

const Command cmd_label = {
    .name = "label",
    .group = GROUP_ARCHIVE,
    .usage = "RUNS TEXT",
    .summary = "Give runs a new label",
    .description = "A label selects its runs in any command. Several runs may share one.",
    .min_arguments = 2,
    .max_arguments = 2,
    .run = relabel,
};
