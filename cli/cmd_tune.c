#include "cli/command.h"

#include "base/error.h"
#include "bench/suite/suite.h"
#include "bench/sweep/tune.h"

static SuiteFlags flags;
static double limit_s = 600;

static const GOptionEntry options[] = {
    SUITE_PROBLEM_OPTIONS(flags){"limit", 0, 0, G_OPTION_ARG_DOUBLE, &limit_s,
                                 "The most time to spend on one plan (600)", "SECONDS"},
    {0},
};

static Outcome run(const Invocation *invocation, GError **error)
{
    if (!(limit_s > 0 && limit_s <= 1e6)) {
        error_set(error, ERROR_INPUT, "--limit must be above 0 and at most 1000000 seconds");
        return OUTCOME_ERROR;
    }
    /* A plan depends on neither the signal nor the method. */
    char *backend[] = {"fftw", NULL}, *signal[] = {"random", NULL}, *method[] = {"steady", NULL},
         *planner[] = {"measure", NULL};
    SuiteFlags fixed = flags;
    fixed.texts[KEY_BACKEND] = backend;
    fixed.texts[KEY_SIGNAL] = signal;
    fixed.texts[KEY_METHOD] = method;
    fixed.texts[KEY_PLANNER] = flags.texts[KEY_PLANNER] ? flags.texts[KEY_PLANNER] : planner;
    g_autoptr(Suite) suite = suite_load(invocation->arguments, "paper", &fixed, error);
    if (!suite)
        return OUTCOME_ERROR;

    GArray *specs = ((const SuitePart *)g_ptr_array_index(suite->parts, 0))->specs;
    for (guint i = specs->len; i-- > 0;) {
        const CaseSpec *spec = &g_array_index(specs, CaseSpec, i);
        if (spec->planner == PLANNER_ESTIMATE || spec->problem.precision == PRECISION_HALF)
            g_array_remove_index(specs, i);
    }
    if (specs->len == 0) {
        error_set(error, ERROR_INPUT,
                  "nothing to tune: that needs single or double precision, and --planner measure, patient or "
                  "exhaustive");
        return OUTCOME_ERROR;
    }
    gboolean failed = FALSE;
    if (!tune_cases(specs, limit_s, &failed, error))
        return OUTCOME_ERROR;
    return failed ? OUTCOME_FINDING : OUTCOME_DONE;
}

const Command cmd_tune = {
    .name = "tune",
    .group = GROUP_MEASURE,
    .usage = "[SUITE | FILE.ini]...",
    .summary = "Find and save faster FFTW plans for this machine",
    .description =
        "Plans the FFTW cases of a suite (paper by default) or of --size with the planner 'measure', which\n"
        "takes minutes for a large size. Later runs use the plans that were faster. They are kept in\n"
        "FFTLAB_WISDOM, else in ~/.local/share/fftlab/wisdom.\n",
    .options = options,
    .max_arguments = ARGUMENTS_ANY,
    .run = run,
};
