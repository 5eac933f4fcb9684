#include <stdlib.h>

#include "base/error.h"
#include "bench/backends/fftw/fftw.h"
#include "bench/runtimes/host/runtime.h"
#include "bench/worker/r2r.h"

unsigned plan_flags(Planner planner)
{
    static const unsigned flags[] = {
        [PLANNER_NONE] = FFTW_ESTIMATE,         [PLANNER_ESTIMATE] = FFTW_ESTIMATE,
        [PLANNER_MEASURE] = FFTW_MEASURE,       [PLANNER_PATIENT] = FFTW_PATIENT,
        [PLANNER_EXHAUSTIVE] = FFTW_EXHAUSTIVE,
    };
    return flags[planner];
}

static void convert(const Dimension *from, int count, fftw_iodim64 *to)
{
    for (int i = 0; i < count; i++)
        to[i] = (fftw_iodim64){(ptrdiff_t)from[i].n, (ptrdiff_t)from[i].in, (ptrdiff_t)from[i].out};
}

void *plan_with_flags(const CaseSpec *spec, Operands operands, unsigned flags)
{
    const Problem *problem = &spec->problem;
    const KindTraits *traits = &kind_traits[problem->kind];
    const Layout layout = problem_layout(problem);
    fftw_iodim64 axes[SHAPE_MAX_RANK], loops[LAYOUT_MAX_LOOPS];
    convert(layout.axes, layout.rank, axes);
    convert(layout.loops, layout.loop_count, loops);

#define ARGUMENTS layout.rank, axes, layout.loop_count, loops, operands.in, operands.out
#define PLAN(name, ...)                                                                                      \
    (problem->precision == PRECISION_SINGLE ? (void *)fftwf_plan_guru64_##name(ARGUMENTS, __VA_ARGS__)       \
                                            : (void *)fftw_plan_guru64_##name(ARGUMENTS, __VA_ARGS__))

    BY_PRECISION(problem->precision, plan_with_nthreads, MAX(spec->threads, 1));
    void *handle = traits->type                ? PLAN(r2r, r2r_kinds(traits), flags)
                   : problem->kind == KIND_R2C ? PLAN(dft_r2c, flags)
                   : problem->kind == KIND_C2R
                       ? PLAN(dft_c2r, flags)
                       : PLAN(dft, traits->inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
    BY_PRECISION(problem->precision, plan_with_nthreads, 1); /* the reference shares this planner */
    return handle;
}

static Plan *plan(const CaseSpec *spec, Operands operands, GError **error)
{
    if (!library_offers(spec->problem.precision, error))
        return NULL;
    void *handle = plan_with_flags(spec, operands, plan_flags(spec->planner));
    if (!handle) {
        error_set(error, ERROR_UNSUPPORTED, "FFTW found no plan for this problem");
        return NULL;
    }
    Plan *made = g_new(Plan, 1);
    *made = (Plan){.problem = spec->problem, .handle = handle, .planned = operands};
    return made;
}

static gboolean execute(Plan *plan, const Operands *operands, guint count, G_GNUC_UNUSED GError **error)
{
    /* The choices are made outside the loops, which a 64-point transform would otherwise feel. */
    void *handle = plan->handle;
    const Kind kind = plan->problem.kind;
    const gboolean single = plan->problem.precision == PRECISION_SINGLE;
#define EACH(function)                                                                                       \
    for (guint i = 0; i < count; i++)                                                                        \
    function(handle, operands[i].in, operands[i].out)

    /* On its own buffers a plan is run as a program would run it. The call for others is a few ns quicker. */
    const gboolean as_planned =
        operands[0].in == plan->planned.in && operands[count - 1].in == plan->planned.in;
    if (as_planned && single)
        for (guint i = 0; i < count; i++)
            fftwf_execute(handle);
    else if (as_planned)
        for (guint i = 0; i < count; i++)
            fftw_execute(handle);
    else if (kind == KIND_R2C && single)
        EACH(fftwf_execute_dft_r2c);
    else if (kind == KIND_R2C)
        EACH(fftw_execute_dft_r2c);
    else if (kind == KIND_C2R && single)
        EACH(fftwf_execute_dft_c2r);
    else if (kind == KIND_C2R)
        EACH(fftw_execute_dft_c2r);
    else if (kind_traits[kind].type && single)
        EACH(fftwf_execute_r2r);
    else if (kind_traits[kind].type)
        EACH(fftw_execute_r2r);
    else if (single)
        EACH(fftwf_execute_dft);
    else
        EACH(fftw_execute_dft);
    return TRUE;
}

static void describe_plan(const Plan *plan, Facts *facts)
{
    g_autofree char *text = BY_PRECISION(plan->problem.precision, sprint_plan, plan->handle);
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *line = text ? g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL) : NULL;
    facts_set_text(facts, "plan_text", line);
    facts_set_integer(facts, "tuned", plan->tuned);
}

static void destroy(Plan *plan)
{
    BY_PRECISION(plan->problem.precision, destroy_plan, plan->handle);
    g_free(plan);
}

const Backend fftw_backend = {
    .name = "fftw",
    .runtime = &host_runtime,
    .load = library_load,
    .describe = library_describe,
    .plan = plan,
    .execute = execute,
    .describe_plan = describe_plan,
    .destroy = destroy,
    .prepare_plan = wisdom_forget,
    .adopt_tuned = wisdom_adopt,
    .tune = wisdom_tune,
};
