#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "bench/sweep/plan.h"
#include "cli/routine.h"
#include "db/model/identity.h"
#include "reports/pages/comparison.h"
#include "reports/pages/sections.h"

static SuiteFlags flags;
static JudgingFlags judging;
static Series series_flags = {.runs = ROUTINE_RUNS};
static char *baseline_name;
static char *pdf;
static gboolean no_pdf;

static const GOptionEntry options[] = {
    {"baseline", 0, 0, G_OPTION_ARG_STRING, &baseline_name, "The runs to compare with (the newest baseline)",
     "RUNS"},
    {"pdf", 0, 0, G_OPTION_ARG_FILENAME, &pdf, "The report to write (report.pdf)", "FILE"},
    {"no-pdf", 0, 0, G_OPTION_ARG_NONE, &no_pdf, "Write no report, as on a node without TeX", NULL},
    JUDGING_OPTIONS(judging, "text, markdown, csv, json or junit (text)"),
    SERIES_OPTIONS(series_flags),
    {0},
};

typedef struct {
    GPtrArray *picks;
    Run *last; /* it says what to measure */
} Baseline;

static void baseline_clear(Baseline *baseline)
{
    g_clear_pointer(&baseline->picks, g_ptr_array_unref);
    g_clear_pointer(&baseline->last, run_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baseline, baseline_clear)

/* Only reads the archive, so that a refusal leaves it as it was. */
static gboolean load_baseline(const char *path, Baseline *baseline, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(
            error, ERROR_INPUT,
            "there is no %s, and so no baseline; run 'fftlab baseline' or 'make baseline' before the upgrade",
            path);
    g_autoptr(Archive) archive = archive_open(path, ARCHIVE_READ, error);
    if (!archive)
        return FALSE;
    baseline->picks = baseline_name ? select_runs(archive, (const char *const[]){baseline_name, NULL},
                                                  SELECT_INCLUDED, error)
                                    : series_find_baseline(archive, error);
    if (!baseline->picks || !series_keep_this_host(archive, baseline->picks, error))
        return FALSE;
    if (baseline->picks->len < ENOUGH_RUNS)
        command_warn(
            "the baseline has fewer than %d runs, so every verdict is unconfirmed; --baseline names another",
            ENOUGH_RUNS);
    for (guint i = baseline->picks->len; i-- > 0;) {
        g_clear_pointer(&baseline->last, run_free);
        baseline->last = select_load(archive, baseline->picks->pdata[i], error);
        if (!baseline->last || g_strcmp0(facts_text(baseline->last->facts, FACT_ROLE), ROLE_RECHECK) != 0)
            break;
    }
    if (baseline->last && strcmp(baseline->last->source, "fftlab") != 0)
        return error_set(
            error, ERROR_INPUT,
            "run %.8s was imported, so fftlab cannot measure in the same way; run 'fftlab baseline'",
            baseline->last->uuid);
    return baseline->last && pairs_check_side(archive, baseline->picks, error);
}

static const char *device_of(const Target *target)
{
    return target->device_uuid ? target->device_uuid : target->device;
}

/* The baseline's own cases, devices and settings: a suite's file may have changed since. */
static Suite *repeat_suite(const Run *run, GError **error)
{
    Suite *suite = suite_new(&flags, error);
    if (!suite)
        return NULL;
    const Settings given = suite->settings;
    suite->settings = settings_from_facts(run->facts);
    suite->settings.launches = flags.texts[KEY_LAUNCHES] ? given.launches : suite->settings.launches;
    suite->settings.timeout_s = flags.texts[KEY_TIMEOUT] ? given.timeout_s : suite->settings.timeout_s;
    suite->name = g_strdup(run->suite_name);
    suite->text = g_strdup(run->suite_text);
    suite->ceilings = FALSE;
    for (guint i = 0; i < run->targets->len; i++) {
        const Target *target = run->targets->pdata[i];
        suite->ceilings |= target->readings->len > 0;
        for (guint j = 0; j < target->cases->len; j++)
            suite_add_case(suite, target->backend, suite->devices ? NULL : device_of(target),
                           &((const Case *)target->cases->pdata[j])->spec);
    }
    return suite;
}

static gboolean has_model(const Run *run, const Target *wanted)
{
    for (guint i = 0; i < run->targets->len; i++)
        if (strcmp(((const Target *)run->targets->pdata[i])->device, wanted->device) == 0)
            return TRUE;
    return FALSE;
}

/* A broken driver hides its GPU. A check that then measured only the CPU would pass. */
static gboolean require_devices(const Run *baseline, const Suite *suite, const Run *planned, GError **error)
{
    for (guint i = 0; i < baseline->targets->len; i++) {
        const Target *wanted = baseline->targets->pdata[i];
        gboolean asked = FALSE, found = FALSE;
        for (guint j = 0; j < suite->parts->len; j++)
            asked |= strcmp(((const SuitePart *)suite->parts->pdata[j])->backend, wanted->backend) == 0;
        for (guint j = 0; j < planned->targets->len; j++) {
            const Target *target = planned->targets->pdata[j];
            found |= strcmp(target->backend, wanted->backend) == 0 &&
                     (suite->devices ? has_model(baseline, target)
                                     : strcmp(device_of(target), device_of(wanted)) == 0);
        }
        g_autofree char *device = text_printable(wanted->device);
        if (asked && !found)
            return error_set(
                error, ERROR_ENVIRONMENT,
                "the baseline measured %s on %s, which cannot be measured now; see 'fftlab devices'. "
                "To check another card of that model, name it with --device",
                wanted->backend, device);
    }
    return TRUE;
}

static gboolean require_common_case(const Run *baseline, const Suite *suite, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < baseline->targets->len; i++) {
        const GPtrArray *cases = ((const Target *)baseline->targets->pdata[i])->cases;
        for (guint j = 0; j < cases->len; j++)
            g_hash_table_add(known, case_key(&((const Case *)cases->pdata[j])->spec));
    }
    for (guint i = 0; i < suite->parts->len; i++) {
        const GArray *specs = ((const SuitePart *)suite->parts->pdata[i])->specs;
        for (guint j = 0; j < specs->len; j++) {
            g_autofree char *key = case_key(&g_array_index(specs, CaseSpec, j));
            if (g_hash_table_contains(known, key))
                return TRUE;
        }
    }
    return error_set(error, ERROR_INPUT,
                     "there is no case in common with the baseline; with no suite named, a check repeats the "
                     "baseline's cases");
}

static Comparison *compare_series(Archive *archive, const Baseline *baseline, const Series *series,
                                  const RuleOptions *rule, GError **error)
{
    const char *name = baseline_name ? baseline_name : run_label(baseline->last);
    g_autoptr(GPtrArray) picks = series_pick(archive, series->run_uuids, error);
    return picks ? comparison_of_picks(archive, name ? name : "the baseline", baseline->picks, series->label,
                                       picks, rule, error)
                 : NULL;
}

/* Empty where there is no suspect. */
static Suite *suspects_suite(const Comparison *comparison, const Suite *whole, GError **error)
{
    Suite *suite = suite_new(&(SuiteFlags){0}, error);
    if (!suite)
        return NULL;
    suite->settings = whole->settings;
    suite->ceilings = FALSE;
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        const Target *target = pair_sitting(row->pair)->target;
        if (!row->change.subject->probe && row_is_suspect(row, comparison))
            suite_add_case(suite, target->backend, device_of(target), &row->change.subject->spec);
    }

    /* A build may be named only for a back end that the suite has. */
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    for (guint i = 0; i < suite->parts->len; i++) {
        const char *backend = ((const SuitePart *)suite->parts->pdata[i])->backend;
        const char *path = plan_library(pair_sitting(comparison->pairs->pdata[0])->run, backend);
        g_autofree char *word = path ? g_strconcat(backend, "=", path, NULL) : NULL;
        if (word && !g_ptr_array_find_with_equal_func(libraries, word, g_str_equal, NULL))
            g_ptr_array_add(libraries, g_steal_pointer(&word));
    }
    if (libraries->len) {
        g_ptr_array_add(libraries, NULL);
        suite->libraries = (char **)g_ptr_array_free(g_steal_pointer(&libraries), FALSE);
    }
    return suite;
}

static Comparison *measure(Archive *archive, const Baseline *baseline, Series *series, const Suite *suite,
                           Sweep *first, const Invocation *invocation, const RuleOptions *rule,
                           GError **error)
{
    if (!series_measure(series, suite, ROLE_CHECK, first, invocation, archive, error))
        return NULL;
    g_autoptr(Comparison) screening = compare_series(archive, baseline, series, rule, error);
    g_autoptr(Suite) suspects = screening ? suspects_suite(screening, suite, error) : NULL;
    if (!suspects)
        return NULL;
    const guint count = suite_case_count(suspects);
    if (!count)
        return g_steal_pointer(&screening);
    fprintf(stderr, "Measuring %u suspect%s again\n", count, count == 1 ? "" : "s");
    if (!series_measure(series, suspects, ROLE_RECHECK, NULL, invocation, archive, error))
        return NULL;
    return compare_series(archive, baseline, series, rule, error);
}

/* Another job may hold a GPU's memory, so that every case is skipped. That is no pass either. */
static gboolean require_results(const Comparison *comparison, GError **error)
{
    g_autoptr(GHashTable) compared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        if (!row->change.subject->probe)
            g_hash_table_add(compared, (void *)row->pair);
    }
    for (guint i = 0; i < comparison->findings->len; i++) {
        const Finding *finding = comparison->findings->pdata[i];
        g_autofree char *title = pair_title(finding->pair);
        if (finding->kind == FINDING_MISSING && finding->pair->new->len &&
            !g_hash_table_contains(compared, finding->pair))
            return error_set(error, ERROR_ENVIRONMENT,
                             "no case of %s could be compared, so the check is incomplete", title);
    }
    return TRUE;
}

static Outcome run(const Invocation *invocation, GError **error)
{
    g_autoptr(Series) series = &series_flags;
    g_auto(Baseline) baseline = {0};
    const char *pdf_path = no_pdf ? NULL : pdf ? pdf : "report.pdf";
    RuleOptions rule;
    const Printer *printer = printer_choose(judging.format, FOR_CI, error);
    if (!printer || !rule_options_parse(judging.threshold, judging.phases, &rule, error) ||
        !series_begin(series, "check", error) || !load_baseline(invocation->db_path, &baseline, error) ||
        (pdf_path && !document_check(pdf_path, error)))
        return OUTCOME_ERROR;

    g_autoptr(Suite) suite = invocation->argument_count
                                 ? suite_load(invocation->arguments, NULL, &flags, error)
                                 : repeat_suite(baseline.last, error);
    g_autoptr(Sweep) first = suite ? series_plan(series, suite, invocation, error) : NULL;
    if (!first || !require_common_case(baseline.last, suite, error) ||
        !require_devices(baseline.last, suite, sweep_runs(first)->pdata[0], error))
        return OUTCOME_ERROR;
    g_autoptr(Archive) archive = archive_open(invocation->db_path, ARCHIVE_WRITE, error);
    g_autoptr(Comparison) comparison = archive ? measure(archive, &baseline, series, suite,
                                                         g_steal_pointer(&first), invocation, &rule, error)
                                               : NULL;
    if (!comparison)
        return OUTCOME_ERROR;

    printer_show(printer, comparison_page(comparison, printer->audience, judging.all), stdout);
    fflush(stdout);
    if (pdf_path && !comparison_write_pdf(comparison, archive, pdf_path, error))
        return OUTCOME_ERROR;
    if (pdf_path)
        fprintf(stderr, "Wrote %s\n", pdf_path);
    if (comparison_has_regression(comparison))
        return OUTCOME_FINDING;
    return require_results(comparison, error) ? OUTCOME_DONE : OUTCOME_ERROR;
}

const Command cmd_check = {
    .name = "check",
    .group = GROUP_TRACK,
    .usage = "[SUITE | FILE.ini]...",
    .summary = "Measure again, compare with the baseline, and write the report",
    .description =
        "With no suite it measures the baseline's own cases. Cases that look changed are measured once\n"
        "more, and judged on those fresh runs. The exit status is 1 on a regression.\n",
    .options = options,
    .flags = &flags,
    .keys = KEYS_RUN | KEYS_LIBRARY,
    .max_arguments = ARGUMENTS_ANY,
    .run = run,
};
