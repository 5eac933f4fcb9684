/* FFTW, made to misbehave as released libraries have. */
#pragma once

#include <string.h>

#include "bench/backends/fftw/fftw.h"
#include "bench/worker/number.h"

typedef enum {
    SOUND,
    STOPS_AFTER_ONE_CALL,
    SPOILS_ONE_ITEM,
    REPEATS_FIRST_ITEM,
    SKIPS_LAST_ELEMENT,
    NEGATES_ONE_ELEMENT,
    LOSES_DIGITS,
    DESTROYS_INPUT,
} Fault;

static Fault fault;
static int calls_of_plan, calls_on_spoiled_input;
static const void *true_input;
static int stall_call = -1; /* of each plan */
static gboolean stall_in_sampling;
static const Attempt *watched;

enum { STALL_US = 60000 };

static void count_plan(const CaseSpec *spec)
{
    wisdom_forget(spec);
    calls_of_plan = 0;
}

static void execute_one(Plan *plan, Operands operands)
{
    float *out = operands.out;
    const size_t numbers = problem_output_bytes(&plan->problem) / sizeof(float),
                 item = numbers / plan->problem.batch;
    const float last = fault == SKIPS_LAST_ELEMENT ? out[numbers - 1] : 0;
    if (fault == SOUND && memcmp(operands.in, true_input, problem_input_bytes(&plan->problem)) != 0)
        calls_on_spoiled_input++;
    if (calls_of_plan++ == 0 || fault != STOPS_AFTER_ONE_CALL)
        fftw_backend.execute(plan, &operands, 1, NULL);

    if (fault == SPOILS_ONE_ITEM)
        for (size_t i = 0; i < item; i++)
            out[2 * item + i] *= 1.0001F;
    if (fault == REPEATS_FIRST_ITEM)
        memcpy(out + item, out, item * sizeof(float));
    if (fault == SKIPS_LAST_ELEMENT)
        out[numbers - 1] = last;
    if (fault == NEGATES_ONE_ELEMENT)
        out[item + 6] = -out[item + 6];
    for (size_t i = 0; fault == LOSES_DIGITS && i < numbers; i++)
        out[i] = (float)half_to_double(half_from_double(out[i]));
    if (fault == DESTROYS_INPUT)
        ((float *)operands.in)[4] = 0;
}

static gboolean execute(Plan *plan, const Operands *operands, guint count, GError **error)
{
    const GArray *taken = watched ? watched->samples_ms[PHASE_EXECUTE] : NULL;
    if (calls_of_plan == stall_call || (stall_in_sampling && taken && taken->len == 1))
        g_usleep(STALL_US);
    for (guint i = 0; i < count; i++)
        execute_one(plan, operands[i]);
    return TRUE;
}

static Job job_for(Problem problem)
{
    Job job = {.spec = {.problem = problem, .signal = SIGNAL_RANDOM, .threads = 1},
               .settings = settings_default()};
    job.settings.budget_ms = job.settings.warmup_ms = 0.1;
    job.settings.wisdom = FALSE;
    job.attempt = attempt_new(1);
    return job;
}
