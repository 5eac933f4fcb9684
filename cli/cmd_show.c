#include "cli/command.h"
#include "reports/pages/runs.h"

static char *phase_list;
static gboolean facts;

static const GOptionEntry options[] = {
    {"phase", 0, 0, G_OPTION_ARG_STRING, &phase_list, "These phases, such as plan,execute,energy, or all",
     "LIST"},
    {"facts", 0, 0, G_OPTION_ARG_NONE, &facts, "Add all that was recorded of the machine, and the suite",
     NULL},
    {0},
};

static Outcome run_show(const Invocation *invocation, GError **error)
{
    ShowOptions show = {.facts = facts};
    if (phase_list && g_ascii_strcasecmp(phase_list, "all") == 0)
        show.quantities = QUANTITIES_ALL & ~QUANTITY_BIT(QUANTITY_ERROR); /* That has a column. */
    else if (phase_list && !quantities_parse(phase_list, &show.quantities, error))
        return OUTCOME_ERROR;
    const char *const latest[] = {"latest", NULL};
    g_autoptr(Archive) archive = archive_open(invocation->db_path, ARCHIVE_READ, error);
    g_autoptr(GPtrArray) picks =
        archive ? select_runs(archive, invocation->argument_count ? invocation->arguments : latest,
                              SELECT_ANY, error)
                : NULL;
    if (!picks)
        return OUTCOME_ERROR;

    /* A page for each run, so that a whole archive takes no more memory than one. */
    for (guint i = 0; i < picks->len; i++) {
        g_autoptr(Run) run = select_load(archive, picks->pdata[i], error);
        if (!run)
            return OUTCOME_ERROR;
        Page *page = page_new();
        runs_add_details(page, run, &show);
        fputs(i ? "\n" : "", stdout);
        printer_show(&printer_text, page, stdout);
    }
    return OUTCOME_DONE;
}

const Command cmd_show = {
    .name = "show",
    .group = GROUP_READ,
    .usage = "[RUNS...]",
    .summary = "Print the results and notes of runs",
    .description =
        "Without RUNS, the latest is shown; see 'fftlab list --help'. A time is the median of the\n"
        "launches' medians, and its spread is half their range, as a share of it. The error is\n"
        "relative to a reference of higher precision.",
    .options = options,
    .max_arguments = ARGUMENTS_ANY,
    .run = run_show,
};
