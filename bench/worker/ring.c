#include "bench/worker/ring.h"

#include "bench/worker/memory.h"

/* Where one execution is a longer loop of the library's calls, its graph would take too long to build. */
enum { MOST_CAPTURED_CALLS = 1024 };

gboolean operands_allocate(const Trial *trial, Operands *operands, GError **error)
{
    *operands = (Operands){.in = trial->runtime->allocate(trial->input_bytes, error)};
    if (operands->in)
        operands->out = trial->problem->placement == PLACEMENT_IN
                            ? operands->in
                            : trial->runtime->allocate(trial->output_bytes, error);
    return operands->out != NULL;
}

void operands_release(const Trial *trial, Operands *operands)
{
    if (operands->out && operands->out != operands->in)
        trial->runtime->release(operands->out);
    if (operands->in)
        trial->runtime->release(operands->in);
    *operands = (Operands){0};
}

Graph *operands_capture(const Trial *trial, const Operands *operands, guint count)
{
    const Runtime *runtime = trial->runtime;
    if (!trial->backend->can_be_captured ||
        facts_number(trial->job->attempt->facts, "library_calls") > MOST_CAPTURED_CALLS ||
        !runtime->capture_begin())
        return NULL;
    const gboolean queued = trial->backend->execute(trial->plan, operands, count, NULL);
    Graph *graph = runtime->capture_end();
    if (graph && !queued)
        g_clear_pointer(&graph, runtime->graph_free);
    return graph;
}

static void release_copies(Ring *ring)
{
    for (guint i = 1; ring->pristine && i < ring->count; i++)
        ring->trial->runtime->release(ring->operands[i].in);
    g_clear_pointer(&ring->operands, g_free);
    ring->count = 0;
}

void ring_clear(Ring *ring)
{
    release_copies(ring);
    if (ring->pristine)
        ring->trial->runtime->release(ring->pristine);
}

gboolean ring_fill(Ring *ring, GError **error)
{
    const Trial *trial = ring->trial;
    const Runtime *runtime = trial->runtime;
    release_copies(ring);
    if (problem_is_destructive(trial->problem) && !ring->pristine &&
        (!(ring->pristine = runtime->allocate(trial->input_bytes, error)) ||
         !runtime->copy(COPY_UPLOAD, ring->pristine, trial->host_input, trial->input_bytes, error)))
        return FALSE;

    const uint64_t most = trial->traits.most_calls;
    const uint64_t wanted =
        ring->pristine ? CLAMP(trial->traits.ring_bytes / trial->input_bytes, 1, most) : most;
    ring->operands = g_new(Operands, wanted);
    for (; ring->count < wanted; ring->count++) {
        Operands next = trial->operands;
        if (ring->pristine && ring->count > 0 && !(next.in = runtime->allocate(trial->input_bytes, error)))
            return FALSE;
        if (trial->problem->placement == PLACEMENT_IN)
            next.out = next.in;
        ring->operands[ring->count] = next;
    }
    return TRUE;
}

gboolean ring_restore(const Ring *ring, guint count, GError **error)
{
    const Trial *trial = ring->trial;
    for (guint i = 0; ring->pristine && i < count; i++)
        if (!trial->runtime->copy(COPY_WITHIN, ring->operands[i].in, ring->pristine, trial->input_bytes,
                                  error))
            return FALSE;
    return TRUE;
}

gboolean ring_time(Ring *ring, guint count, double *total_ms, GError **error)
{
    const Trial *trial = ring->trial;
    if (!trial->runtime->span_begin(error))
        return FALSE;
    const gboolean queued = ring->graph ? trial->runtime->graph_launch(ring->graph, error)
                                        : trial->backend->execute(trial->plan, ring->operands, count, error);
    double elapsed_ms = 0;
    gboolean gated = FALSE;
    const gboolean ended = trial->runtime->span_end(&elapsed_ms, &gated, queued ? error : NULL);
    *total_ms += elapsed_ms;
    ring->ungated_spans += !gated;
    return queued && ended;
}

gboolean ring_sample(Ring *ring, guint calls, double *call_ms, GError **error)
{
    double total_ms = 0;
    for (guint left = calls, count; left > 0; left -= count) {
        count = MIN(left, ring->count);
        if (!ring_restore(ring, count, error) || !ring_time(ring, count, &total_ms, error))
            return FALSE;
    }
    *call_ms = total_ms / calls;
    return TRUE;
}

gboolean ring_sample_poisoned(Ring *ring, guint calls, double *call_ms, GError **error)
{
    const Trial *trial = ring->trial;
    return trial->runtime->fill(trial->operands.out, POISON, trial->output_bytes, error) &&
           ring_sample(ring, calls, call_ms, error);
}
