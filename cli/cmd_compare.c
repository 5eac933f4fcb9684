#include "cli/routine.h"
#include "reports/pages/comparison.h"
#include "reports/pages/sections.h"

static JudgingFlags flags;
static char *pdf;

static const GOptionEntry options[] = {
    JUDGING_OPTIONS(flags, "text, markdown, csv, json or junit (text)"),
    {"pdf", 0, 0, G_OPTION_ARG_FILENAME, &pdf, "Write a report too", "FILE"},
    {0},
};

static Outcome run(const Invocation *invocation, GError **error)
{
    RuleOptions rule;
    const Printer *printer = printer_choose(flags.format, FOR_CI, error);
    if (!printer || !rule_options_parse(flags.threshold, flags.phases, &rule, error) ||
        (pdf && !document_check(pdf, error)))
        return OUTCOME_ERROR;
    g_autoptr(Archive) archive = archive_open(invocation->db_path, ARCHIVE_READ, error);
    g_autoptr(Comparison) comparison =
        archive ? comparison_new(archive, invocation->arguments[0], invocation->arguments[1], &rule, error)
                : NULL;
    if (!comparison)
        return OUTCOME_ERROR;

    printer_show(printer, comparison_page(comparison, printer->audience, flags.all), stdout);
    if (pdf && !comparison_write_pdf(comparison, archive, pdf, error))
        return OUTCOME_ERROR;
    return comparison_has_regression(comparison) ? OUTCOME_FINDING : OUTCOME_DONE;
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
        "  fftlab compare before after --threshold 5 --format junit >fftlab.xml\n",
    .options = options,
    .min_arguments = 2,
    .max_arguments = 2,
    .run = run,
};
