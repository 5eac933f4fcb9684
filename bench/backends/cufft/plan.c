#include <link.h>
#include <string.h>

#include "base/error.h"
#include "bench/backends/cufft/cufft.h"

struct Plan {
    cufftHandle handle;
    cudaStream_t stream;
    int direction;
    size_t workspace_bytes;
};

static cudaDataType data_type(Precision precision, gboolean real)
{
    static const cudaDataType types[][2] = {
        [PRECISION_HALF] = {CUDA_C_16F, CUDA_R_16F},
        [PRECISION_SINGLE] = {CUDA_C_32F, CUDA_R_32F},
        [PRECISION_DOUBLE] = {CUDA_C_64F, CUDA_R_64F},
    };
    return types[precision][real ? 1 : 0];
}

/* Unless it is told otherwise, cuFFT lays data out as FFTW does, and pads real rows if called in place. In
 * half precision it forgets that padding between the items of a long batch, so there the layout is spelled
 * out. */
static gboolean make_plan(Plan *plan, const Problem *problem, GError **error)
{
    const int last = problem->shape.rank - 1;
    const RowLayout layouts[] = {problem_input_rows(problem), problem_output_rows(problem)};
    long long lengths[SHAPE_MAX_RANK], embeds[2][SHAPE_MAX_RANK], distances[2];
    for (int axis = 0; axis <= last; axis++)
        lengths[axis] = embeds[0][axis] = embeds[1][axis] = (long long)problem->shape.n[axis];
    for (int side = 0; side < 2; side++) {
        embeds[side][last] = (long long)(layouts[side].pitch / (layouts[side].real ? 1 : 2));
        distances[side] = (long long)layouts[side].rows * embeds[side][last];
    }
    const gboolean spelled = problem->precision == PRECISION_HALF && problem->placement == PLACEMENT_IN &&
                             problem_is_real(problem);
    return CUFFT_CALL(error, cufftXtMakePlanMany, plan->handle, problem->shape.rank, lengths,
                      spelled ? embeds[0] : NULL, 1, distances[0],
                      data_type(problem->precision, layouts[0].real), spelled ? embeds[1] : NULL, 1,
                      distances[1], data_type(problem->precision, layouts[1].real), (long long)problem->batch,
                      &plan->workspace_bytes, data_type(problem->precision, FALSE));
}

gboolean plan_set_stream(Plan *plan, cudaStream_t stream, GError **error)
{
    if (stream != plan->stream && !CUFFT_CALL(error, cufftSetStream, plan->handle, stream))
        return FALSE;
    plan->stream = stream;
    return TRUE;
}

Plan *plan_new(const Problem *problem, cudaStream_t stream, GError **error)
{
    const uint64_t points = shape_points(&problem->shape);
    if (problem->precision == PRECISION_HALF && (points & (points - 1)) != 0) {
        error_set(error, ERROR_UNSUPPORTED, "cuFFT has half precision only for powers of two");
        return NULL;
    }
    g_autofree Plan *plan = g_new0(Plan, 1);
    plan->direction = problem->kind == KIND_C2C || problem->kind == KIND_R2C ? CUFFT_FORWARD : CUFFT_INVERSE;
    if (!CUFFT_CALL(error, cufftCreate, &plan->handle))
        return NULL;
    if (make_plan(plan, problem, error) && plan_set_stream(plan, stream, error))
        return g_steal_pointer(&plan);
    cufft.cufftDestroy(plan->handle);
    return NULL;
}

gboolean plan_execute(Plan *plan, const Operands *operands, guint count, GError **error)
{
    for (guint i = 0; i < count; i++)
        if (!CUFFT_CALL(error, cufftXtExec, plan->handle, operands[i].in, operands[i].out, plan->direction))
            return FALSE;
    return TRUE;
}

static int is_jit_linker(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, G_GNUC_UNUSED void *context)
{
    return strstr(object->dlpi_name, "libnvJitLink") != NULL;
}

void plan_describe(const Plan *plan, Facts *facts)
{
    facts_set_integer(facts, "workspace_bytes", (int64_t)plan->workspace_bytes);
    facts_set_integer(facts, "jit_loaded", dl_iterate_phdr(is_jit_linker, NULL));
}

void plan_free(Plan *plan)
{
    if (plan)
        cufft.cufftDestroy(plan->handle);
    g_free(plan);
}
