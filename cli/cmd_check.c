#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/gate.h"
#include "cli/rerun.h"
#include "db/model/identity.h"

static SuiteFlags flags;
static Gatekeeper gate_flags;
static Series series_flags = {.runs = ROUTINE_RUNS, .usual_runs = CHECK_RUNS};
static char *baseline_name;
static gboolean no_pdf;

static const GOptionEntry options[] = {
    {"baseline", 0, 0, G_OPTION_ARG_STRING, &baseline_name, "The runs to compare with (the newest baseline)",
     "RUNS"},
    GATE_OPTIONS(gate_flags, "The report to write (report.pdf)"),
    {"no-pdf", 0, 0, G_OPTION_ARG_NONE, &no_pdf, "Write no report, as on a node without TeX", NULL},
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

/* The baseline's own cases, devices and settings: a suite's file may have changed since. */
static Suite *repeat_suite(const Run *run, GError **error)
{
    Suite *suite = rerun_suite(run, &flags, error);
    for (guint i = 0; suite && i < run->targets->len; i++)
        rerun_add_cases(suite, run->targets->pdata[i],
                        suite->devices ? NULL : target_device_name(run->targets->pdata[i]));
    return suite;
}

static gboolean keep_cases(Suite *suite, const char *words, GError **error)
{
    g_autoptr(GHashTable) subjects = subjects_new();
    for (guint i = suite->parts->len; words && i-- > 0;) {
        GArray *specs = ((SuitePart *)suite->parts->pdata[i])->specs;
        for (guint j = specs->len; j-- > 0;)
            if (!subject_has_words(subjects_add_case(subjects, &g_array_index(specs, CaseSpec, j)), words))
                g_array_remove_index(specs, j);
        if (!specs->len)
            g_ptr_array_remove_index(suite->parts, i);
    }
    suite->ceilings &= !words;
    return !words || suite->parts->len ||
           error_set(error, ERROR_INPUT, "--case: no case of the suite has all of the words '%s'", words);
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
                                     : strcmp(target_device_name(target), target_device_name(wanted)) == 0);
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

static Comparison *measure(Archive *archive, const Baseline *baseline, Series *series, const Suite *suite,
                           Sweep *first, const Invocation *invocation, const RuleOptions *rule,
                           GError **error)
{
    RuleOptions strict = *rule;
    strict.strict = TRUE;
    gboolean measured = series_measure(series, suite, ROLE_CHECK, first, invocation, archive, error);
    while (measured) {
        g_autoptr(Comparison) comparison = compare_series(archive, baseline, series, &strict, error);
        if (!comparison)
            return NULL;
        const Progression progression = series_progression(series, series->runs);
        g_autoptr(GPtrArray) open = sequence_open_in_check(comparison, &progression);
        if (!open->len) {
            comparison->options.strict = rule->strict;
            return g_steal_pointer(&comparison);
        }
        measured = series_measure_round(series, suite, open, progression.runs, invocation, archive, error);
    }
    return NULL;
}

static Outcome run(const Invocation *invocation, GError **error)
{
    g_autoptr(Series) series = &series_flags;
    g_auto(Baseline) baseline = {0};
    g_autoptr(Gatekeeper) gate = &gate_flags;
    if (no_pdf)
        g_clear_pointer(&gate->pdf, g_free);
    if (!series_begin(series, "check", error) || !load_baseline(invocation->db_path, &baseline, error) ||
        !gate_open(gate, no_pdf ? NULL : "report.pdf", error))
        return OUTCOME_ERROR;

    g_autoptr(Suite) suite = invocation->argument_count
                                 ? suite_load(invocation->arguments, NULL, &flags, error)
                                 : repeat_suite(baseline.last, error);
    g_autoptr(Sweep) first = suite && keep_cases(suite, gate->rule.words, error)
                                 ? series_plan(series, suite, invocation, error)
                                 : NULL;
    if (!first || !require_common_case(baseline.last, suite, error) ||
        !require_devices(baseline.last, suite, sweep_runs(first)->pdata[0], error))
        return OUTCOME_ERROR;
    g_autoptr(Archive) archive = archive_open(invocation->db_path, ARCHIVE_WRITE, error);
    g_autoptr(Comparison) comparison = archive
                                           ? measure(archive, &baseline, series, suite,
                                                     g_steal_pointer(&first), invocation, &gate->rule, error)
                                           : NULL;
    if (!comparison)
        return OUTCOME_ERROR;
    return gate_conclude(gate, comparison, archive, suite->devices ? DEMAND_MOST_OF_PICKED : DEMAND_MOST,
                         error);
}

const Command cmd_check = {
    .name = "check",
    .group = GROUP_TRACK,
    .usage = "[SUITE | FILE.ini]...",
    .summary = "Measure again, compare with the baseline, and write the report",
    .description =
        "With no suite it measures the baseline's own cases. Those that look changed or are undecided are\n"
        "measured again, in up to four rounds. The exit status is 1 on a regression, and 3 if a tenth of\n"
        "the cases were missing, skipped or disturbed.\n",
    .options = options,
    .flags = &flags,
    .keys = KEYS_RUN | KEYS_LIBRARY,
    .max_arguments = ARGUMENTS_ANY,
    .run = run,
};
