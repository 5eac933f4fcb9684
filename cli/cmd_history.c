#include "base/text.h"
#include "cli/routine.h"
#include "reports/pages/history.h"
#include "reports/pages/sections.h"

static JudgingFlags flags;
static char *words;
static char *order;
static char *pdf;

static const GOptionEntry options[] = {
    JUDGING_OPTIONS(flags, "text, markdown, csv or json (text)"),
    {"case", 0, 0, G_OPTION_ARG_STRING, &words, "Only the cases with all these words: 'r2c 2^20'", "WORDS"},
    {"order", 0, 0, G_OPTION_ARG_STRING, &order, "time or version (time, where the runs have an order)",
     "ORDER"},
    {"pdf", 0, 0, G_OPTION_ARG_FILENAME, &pdf, "Write a report too", "FILE"},
    {0},
};

static gboolean read_options(HistoryOptions *wanted, GError **error)
{
    const int index =
        order ? text_choose(order, (const char *const[]){"time", "version", NULL}, "an order", error) : 0;
    *wanted = (HistoryOptions){.order = !order ? ORDER_AUTOMATIC : index ? ORDER_VERSION : ORDER_TIME};
    const gboolean read =
        index >= 0 && rule_options_parse(flags.threshold, flags.phases, &wanted->rule, error);
    wanted->rule.words = words;
    return read && (!pdf || document_check(&(Document){.path = pdf}, error));
}

static Outcome run(const Invocation *invocation, GError **error)
{
    static const char *const everything[] = {"all", NULL};
    HistoryOptions wanted;
    const Printer *printer = printer_choose(flags.format, FOR_PROGRAMS, error);
    if (!printer || !read_options(&wanted, error))
        return OUTCOME_ERROR;
    g_autoptr(Archive) archive = archive_open(invocation->db_path, ARCHIVE_READ, error);
    const char *const *selectors = invocation->argument_count ? invocation->arguments : everything;
    g_autoptr(GPtrArray) picks = archive ? select_runs(archive, selectors, SELECT_INCLUDED, error) : NULL;
    g_autoptr(History) history = picks ? history_new(archive, picks, &wanted, error) : NULL;
    if (!history)
        return OUTCOME_ERROR;

    printer_show(printer, history_page(history, printer->audience, flags.all), stdout);
    return !pdf || history_write_report(history, archive, &(Document){.path = pdf}, error) ? OUTCOME_DONE
                                                                                           : OUTCOME_ERROR;
}

const Command cmd_history = {
    .name = "history",
    .group = GROUP_TRACK,
    .usage = "[RUNS...]",
    .summary = "Follow cases over time and versions, and find where they changed",
    .description =
        "With no RUNS it reads the whole archive. Each step comes with what changed on the machine there,\n"
        "and says if a later version fixed it. A gradual change is a drift.\n\n"
        "  fftlab history device=H100,since=2026-01 --case 'c2c 32768'\n",
    .options = options,
    .max_arguments = ARGUMENTS_ANY,
    .run = run,
};
