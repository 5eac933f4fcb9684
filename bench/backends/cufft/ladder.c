/* A stream of transforms, from host memory to host memory, done in four ways that each add one remedy. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "bench/backends/cufft/cufft.h"
#include "bench/worker/clock.h"
#include "bench/worker/input.h"
#include "bench/worker/memory.h"
#include "bench/worker/protocol.h"
#include "bench/worker/reference.h"
#include "bench/worker/stopping.h"
#include "bench/worker/verify.h"

enum {
    MOST_LANES = 4,
    ROUNDS = 5, /* inputs for each place in a group; coprime to any lane count, so stale data shows */
    OVERLAPPED_LAPS = 12,   /* over those inputs, so that filling and draining the pipeline cost about 1% */
    GROUP_BYTES = 32 << 20, /* a copy this large hides the gap between copies */
    MOST_GROUP = 64,
};

/* A stream with a plan and buffers of its own. */
typedef struct {
    cudaStream_t stream;
    Plan *plan;
    Operands operands;
} Lane;

typedef struct {
    Job *job;
    uint64_t slots;                     /* different inputs, one after another in host memory */
    uint64_t input_bytes, output_bytes; /* of one */
    char *input, *output;
    Lane lanes[MOST_LANES];
    guint lane_count;
    uint64_t group; /* transforms that a lane copies and computes together */
    guint laps;
} Ladder;

typedef gboolean (*Pass)(Ladder *ladder, double *transform_ms, GError **error);

static void close_lanes(Ladder *ladder)
{
    for (guint i = 0; i < MOST_LANES; i++) {
        Lane *lane = &ladder->lanes[i];
        plan_free(lane->plan);
        if (lane->operands.in)
            cuda_runtime.release(lane->operands.in);
        if (lane->operands.out)
            cuda_runtime.release(lane->operands.out);
        if (lane->stream)
            cudaStreamDestroy(lane->stream);
        *lane = (Lane){0};
    }
}

static gboolean open_lanes(Ladder *ladder, guint count, uint64_t group, GError **error)
{
    close_lanes(ladder);
    ladder->lane_count = count;
    ladder->group = group;
    Problem grouped = ladder->job->spec.problem;
    grouped.batch *= group;
    for (Lane *lane = ladder->lanes; lane < ladder->lanes + count; lane++)
        if (!CUDA_CALL(error, cudaStreamCreateWithFlags, &lane->stream, cudaStreamNonBlocking) ||
            !(lane->operands.in = cuda_runtime.allocate(group * ladder->input_bytes, error)) ||
            !(lane->operands.out = cuda_runtime.allocate(group * ladder->output_bytes, error)) ||
            !(lane->plan = plan_new(&grouped, lane->stream, error)))
            return FALSE;
    return TRUE;
}

static gboolean queue(const Ladder *ladder, const Lane *lane, const char *from, GError **error)
{
    return CUDA_CALL(error, cudaMemcpyAsync, lane->operands.in, from, ladder->group * ladder->input_bytes,
                     cudaMemcpyHostToDevice, lane->stream) &&
           plan_execute(lane->plan, &lane->operands, 1, error);
}

static gboolean fetch(const Ladder *ladder, const Lane *lane, char *to, GError **error)
{
    return CUDA_CALL(error, cudaMemcpyAsync, to, lane->operands.out, ladder->group * ladder->output_bytes,
                     cudaMemcpyDeviceToHost, lane->stream);
}

/* The first rung: buffers, a plan and a new result array for every transform. */
static gboolean pass_as_published(Ladder *ladder, double *transform_ms, GError **error)
{
    double total_ms = 0;
    for (uint64_t slot = 0; slot < ladder->slots; slot++) {
        const int64_t start_ns = clock_ns();
        if (!open_lanes(ladder, 1, 1, error) ||
            !queue(ladder, ladder->lanes, ladder->input + slot * ladder->input_bytes, error))
            return FALSE;
        g_autofree char *result = g_malloc(ladder->output_bytes);
        explicit_bzero(result, ladder->output_bytes);
        if (!fetch(ladder, ladder->lanes, result, error) || !cuda_runtime.wait(error))
            return FALSE;
        close_lanes(ladder);
        total_ms += clock_ms_since(start_ns);
        memory_copy(ladder->output + slot * ladder->output_bytes, result,
                    ladder->output_bytes); /* to be checked */
    }
    *transform_ms = total_ms / (double)ladder->slots;
    return TRUE;
}

/* The other rungs: the lanes take groups in turn. */
static gboolean pass_through_lanes(Ladder *ladder, double *transform_ms, GError **error)
{
    const uint64_t transforms = ladder->laps * ladder->slots;
    const int64_t start_ns = clock_ns();
    for (uint64_t done = 0, turn = 0; done < transforms; done += ladder->group, turn++) {
        const Lane *lane = &ladder->lanes[turn % ladder->lane_count];
        const uint64_t slot = done % ladder->slots;
        if (!queue(ladder, lane, ladder->input + slot * ladder->input_bytes, error) ||
            !fetch(ladder, lane, ladder->output + slot * ladder->output_bytes, error))
            return FALSE;
    }
    if (!cuda_runtime.wait(error))
        return FALSE;
    *transform_ms = clock_ms_since(start_ns) / (double)transforms;
    return TRUE;
}

/* A warm-up, then the samples into poisoned output, then the check. */
static gboolean climb(Ladder *ladder, Phase phase, Pass pass, GError **error)
{
    Job *job = ladder->job;
    protocol_stage(phase_names[phase]);
    double transform_ms;
    if (!pass(ladder, &transform_ms, error))
        return FALSE;
    memory_fill(ladder->output, POISON, ladder->slots * ladder->output_bytes);
    const int64_t start_ns = clock_ns();
    while (!stopping_is_done(job->attempt->samples_ms[phase], clock_ms_since(start_ns),
                             EFFORT_OTHER(&job->settings), &job->settings)) {
        if (!pass(ladder, &transform_ms, error))
            return FALSE;
        attempt_add_sample(job->attempt, phase, transform_ms);
    }
    Problem all = job->spec.problem;
    all.batch *= ladder->slots;
    return verify_output(job, &all, ladder->input, ladder->output, error);
}

/* Tries each count of lanes, alone and in groups, and leaves the fastest open. */
static gboolean tune(Ladder *ladder, GError **error)
{
    protocol_stage(phase_names[PHASE_STREAM_OVERLAPPED]);
    const uint64_t largest_group = ladder->slots / ROUNDS;
    double best_ms = INFINITY;
    guint best_lanes = 2;
    uint64_t best_group = 1;
    ladder->laps = OVERLAPPED_LAPS;
    for (guint lanes = 2; lanes <= MOST_LANES; lanes++) {
        for (uint64_t group = 1; group <= largest_group; group = MAX(largest_group, group + 1)) {
            double transform_ms;
            if (!open_lanes(ladder, lanes, group, error) || !pass_through_lanes(ladder, &transform_ms, error))
                return FALSE;
            if (transform_ms < best_ms) {
                best_ms = transform_ms;
                best_lanes = lanes;
                best_group = group;
            }
        }
    }
    facts_set_integer(ladder->job->attempt->facts, "streams", best_lanes);
    facts_set_integer(ladder->job->attempt->facts, "transforms_per_copy", (int64_t)best_group);
    return open_lanes(ladder, best_lanes, best_group, error);
}

static gboolean move_to_pinned(Ladder *ladder, GError **error)
{
    const uint64_t input_bytes = ladder->slots * ladder->input_bytes;
    const uint64_t output_at = (input_bytes / 4096 + 1) * 4096;
    char *pinned = memory_pinned(&cuda_runtime, output_at + ladder->slots * ladder->output_bytes, error);
    if (!pinned)
        return FALSE;
    memory_copy(pinned, ladder->input, input_bytes);
    ladder->input = pinned;
    ladder->output = pinned + output_at;
    return TRUE;
}

gboolean ladder_measure(Job *job, GError **error)
{
    const Problem *problem = &job->spec.problem;
    if (problem->placement != PLACEMENT_OUT)
        return error_set(error, ERROR_UNSUPPORTED, "the ladder is measured out of place");

    Ladder ladder = {.job = job,
                     .input_bytes = problem_input_bytes(problem),
                     .output_bytes = problem_output_bytes(problem),
                     .laps = 1};
    ladder.slots = ROUNDS * CLAMP(GROUP_BYTES / ladder.input_bytes, 1, MOST_GROUP);
    CaseSpec all = job->spec;
    all.problem.batch *= ladder.slots;
    if (!memory_check_host(2 * problem_footprint_bytes(&all.problem) + reference_bytes(&all.problem), error))
        return FALSE;
    g_autofree char *input = ladder.input = input_new(&all, job->settings.seed, error);
    g_autofree char *output = ladder.output =
        input ? memory_new(problem_output_bytes(&all.problem), error) : NULL;

    const gboolean done =
        output && climb(&ladder, PHASE_STREAM_PUBLISHED, pass_as_published, error) &&
        open_lanes(&ladder, 1, 1, error) && climb(&ladder, PHASE_STREAM_KEPT, pass_through_lanes, error) &&
        move_to_pinned(&ladder, error) && climb(&ladder, PHASE_STREAM_PINNED, pass_through_lanes, error) &&
        tune(&ladder, error) && climb(&ladder, PHASE_STREAM_OVERLAPPED, pass_through_lanes, error);
    close_lanes(&ladder);
    return done;
}
