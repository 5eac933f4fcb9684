#include "cli/annotate.h"

static Outcome run_note(const Invocation *invocation, GError **error)
{
    return annotate(invocation, NOTE_COMMENT, error);
}

const Command cmd_note = {
    .name = "note",
    .group = GROUP_ARCHIVE,
    .usage = "RUNS TEXT",
    .summary = "Add a dated note to runs",
    .description = "'fftlab show' prints the notes. They travel with the run in merges and in JSON.",
    .min_arguments = 2,
    .max_arguments = 2,
    .run = run_note,
};
