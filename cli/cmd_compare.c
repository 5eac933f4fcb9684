#include "cli/gate.h"

static Gatekeeper gate_flags;

static const GOptionEntry options[] = {GATE_OPTIONS(gate_flags, "Write a report too"), {0}};

static Outcome run(const Invocation *invocation, GError **error)
{
    g_autoptr(Gatekeeper) gate = &gate_flags;
    g_autoptr(Archive) archive =
        gate_open(gate, NULL, error) ? archive_open(invocation->db_path, ARCHIVE_READ, error) : NULL;
    g_autoptr(Comparison) comparison = archive ? comparison_new(archive, invocation->arguments[0],
                                                                invocation->arguments[1], &gate->rule, error)
                                               : NULL;
    return comparison ? gate_conclude(gate, comparison, archive, DEMAND_NOTHING, error) : OUTCOME_ERROR;
}

const Command cmd_compare = {
    .name = "compare",
    .group = GROUP_TRACK,
    .usage = "BASE NEW",
    .summary = "Say what got slower, faster or wrong from one selection of runs to another",
    .description =
        "Each side is an id, a label, 'latest', or key=value pairs. The exit status is 1 if a transform,\n"
        "its plan or its destruction is slower, or if a case that worked no longer does.\n\n"
        "  fftlab compare driver=550.54 driver=580.65\n"
        "  fftlab compare before after --threshold 5 --write junit=fftlab.xml\n",
    .options = options,
    .min_arguments = 2,
    .max_arguments = 2,
    .run = run,
};
