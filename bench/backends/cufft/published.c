/* The experiment of Galanina, Alekseev and Serebryannikov (2018), step for step, with its faults: six events
 * round five steps that run once each, unwarmed, in a fresh process. */
#include <fftw3.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "bench/backends/cufft/cufft.h"
#include "bench/worker/input.h"
#include "bench/worker/memory.h"
#include "bench/worker/protocol.h"
#include "bench/worker/reference.h"
#include "bench/worker/verify.h"

typedef struct {
    size_t length;
    float *signal;
    void *on_device;
    cufftComplex *result;
} Experiment;

static gboolean allocate(Experiment *experiment, GError **error)
{
    return CUDA_CALL(error, cudaMalloc, &experiment->on_device, experiment->length * sizeof(cufftComplex));
}

/* Only half of the signal, as in the paper. */
static gboolean upload(Experiment *experiment, GError **error)
{
    return CUDA_CALL(error, cudaMemcpy, experiment->on_device, experiment->signal,
                     experiment->length / 2 * sizeof(float), cudaMemcpyHostToDevice);
}

static gboolean calculate(Experiment *experiment, GError **error)
{
    cufftHandle plan;
    if (!CUFFT_CALL(error, cufftPlan1d, &plan, (int)experiment->length, CUFFT_R2C, 1))
        return FALSE;
    const gboolean done = CUFFT_CALL(error, cufftExecR2C, plan, experiment->on_device, experiment->on_device);
    return CUFFT_CALL(done ? error : NULL, cufftDestroy, plan) && done;
}

static gboolean download(Experiment *experiment, GError **error)
{
    const size_t bytes = (experiment->length / 2 + 1) * sizeof(cufftComplex);
    experiment->result = malloc(bytes);
    if (!experiment->result)
        return error_set(error, ERROR_NO_MEMORY, "no host memory is left for the result");
    explicit_bzero(experiment->result, bytes); /* a memset would be folded into calloc, and touch no page */
    return CUDA_CALL(error, cudaMemcpy, experiment->result, experiment->on_device, bytes,
                     cudaMemcpyDeviceToHost);
}

static gboolean release(Experiment *experiment, GError **error)
{
    return CUDA_CALL(error, cudaFree, g_steal_pointer(&experiment->on_device));
}

/* In the order of the phases from PHASE_PUBLISHED_ALLOCATE. The next phase is their total. */
static gboolean (*const steps[])(Experiment *, GError **) = {allocate, upload, calculate, download, release};
enum { STEPS = G_N_ELEMENTS(steps) };

static gboolean time_steps(Experiment *experiment, cudaEvent_t *events, Attempt *attempt, GError **error)
{
    for (int i = 0; i <= STEPS; i++)
        if (!CUDA_CALL(error, cudaEventCreate, &events[i]))
            return FALSE;

    /* Announcing each step would add to its time, so a crash is put down to the total. */
    protocol_stage(phase_names[PHASE_PUBLISHED_TOTAL]);
    for (int i = 0; i < STEPS; i++)
        if (!CUDA_CALL(error, cudaEventRecord, events[i], NULL) || !steps[i](experiment, error))
            return FALSE;
    if (!CUDA_CALL(error, cudaEventRecord, events[STEPS], NULL) ||
        !CUDA_CALL(error, cudaEventSynchronize, events[STEPS]))
        return FALSE;

    for (int i = 0; i <= STEPS; i++) {
        float elapsed_ms;
        if (!CUDA_CALL(error, cudaEventElapsedTime, &elapsed_ms, events[i < STEPS ? i : 0],
                       events[MIN(i + 1, STEPS)]))
            return FALSE;
        attempt_add_sample(attempt, (Phase)(PHASE_PUBLISHED_ALLOCATE + i), elapsed_ms);
    }
    return TRUE;
}

/* The signal in plain malloc memory, with room for the padding that the check expects. */
static float *signal_new(const Job *job, GError **error)
{
    const uint64_t bytes = problem_input_bytes(&job->spec.problem);
    if (!memory_check_host(2 * bytes + reference_bytes(&job->spec.problem), error))
        return NULL;
    g_autofree void *made = input_new(&job->spec, job->settings.seed, error);
    float *signal = made ? g_malloc(bytes) : NULL;
    if (signal)
        memory_copy(signal, made, bytes);
    return signal;
}

static gboolean repeat_on_cleared_memory(Job *job, const Experiment *timed, GError **error)
{
    Experiment again = {.length = timed->length, .signal = timed->signal};
    const gboolean right =
        allocate(&again, error) &&
        CUDA_CALL(error, cudaMemsetAsync, again.on_device, 0, again.length * sizeof(cufftComplex), NULL) &&
        upload(&again, error) && calculate(&again, error) && download(&again, error) &&
        verify_output(job, &job->spec.problem, again.signal, again.result, error);
    release(&again, NULL);
    free(again.result);
    return right;
}

/* Whatever the other half held, the result must transform back to the half that was copied. Nothing can be
 * told where that other half made the result overflow, or held no numbers. */
static gboolean check_copied_half(const Experiment *experiment, double bound, GError **error)
{
    const size_t length = experiment->length, values = 2 * (length / 2 + 1);
    g_autofree double *back = memory_new_untouched(values * sizeof(double), error);
    if (!back)
        return FALSE;
    fftw_plan plan = fftw_plan_dft_c2r_1d((int)length, (fftw_complex *)back, back, FFTW_ESTIMATE);
    for (size_t i = 0; i < values; i++)
        back[i] = ((const float *)experiment->result)[i] / (double)length;
    fftw_execute(plan);
    fftw_destroy_plan(plan);

    double wrong = 0, whole = 0;
    for (size_t i = 0; i < length; i++) {
        wrong += i < length / 2 ? pow(back[i] - experiment->signal[i], 2) : 0;
        whole += back[i] * back[i];
    }
    return !isfinite(whole) || sqrt(wrong) <= bound * sqrt(whole) ||
           error_set(error, ERROR_WRONG, "the timed result does not transform back to the signal");
}

/* The half that was never copied is whatever cudaMalloc left there. That is often zeros, but need not be. */
static gboolean check(Job *job, Experiment *experiment, GError **error)
{
    const Problem *problem = &job->spec.problem;
    const size_t copied = experiment->length / 2;
    memory_fill(experiment->signal + copied, 0, (experiment->length - copied) * sizeof(float));
    if (verify_output(job, problem, experiment->signal, experiment->result, NULL))
        return TRUE;
    job->attempt->relative_error = NAN; /* it was taken against the wrong input */
    return repeat_on_cleared_memory(job, experiment, error) &&
           check_copied_half(experiment, verify_bound(problem), error);
}

gboolean published_measure(Job *job, GError **error)
{
    const Problem *problem = &job->spec.problem;
    if (problem->kind != KIND_R2C || problem->precision != PRECISION_SINGLE ||
        problem->placement != PLACEMENT_IN || problem->shape.rank != 1 || problem->batch != 1 ||
        problem->shape.n[0] < 2 || problem->shape.n[0] > INT_MAX)
        return error_set(error, ERROR_UNSUPPORTED,
                         "the paper's method is one 1-D r2c in single precision, in place, "
                         "of 2 to 2^31 - 1 points");

    Experiment experiment = {.length = problem->shape.n[0], .signal = signal_new(job, error)};
    cudaEvent_t events[STEPS + 1] = {0};
    const gboolean done = experiment.signal && time_steps(&experiment, events, job->attempt, error) &&
                          check(job, &experiment, error);
    for (int i = 0; i <= STEPS && events[i]; i++)
        cudaEventDestroy(events[i]);
    release(&experiment, NULL);
    free(experiment.result);
    g_free(experiment.signal);
    return done;
}
