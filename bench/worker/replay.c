#include "bench/worker/replay.h"

/* A lost kernel spoils all of a transform or an end of the batch, and the whole would take long to fetch. */
enum { END_BYTES = 256 << 10 };

static GBytes *fetch_ends(const Trial *trial, GError **error)
{
    const Runtime *runtime = trial->runtime;
    const uint64_t head = MIN(trial->output_bytes, END_BYTES),
                   tail = MIN(trial->output_bytes - head, END_BYTES);
    const char *out = trial->operands.out;
    g_autofree char *ends = g_malloc(head + tail);
    if (!runtime->copy(COPY_DOWNLOAD, ends, out, head, error) ||
        (tail && !runtime->copy(COPY_DOWNLOAD, ends + head, out + trial->output_bytes - tail, tail, error)))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&ends), head + tail);
}

GBytes *replay_output(Ring *ring, guint calls, GError **error)
{
    double unused_ms;
    return ring_sample_poisoned(ring, calls, &unused_ms, error) ? fetch_ends(ring->trial, error) : NULL;
}

gboolean replay_judge(const Trial *trial, GBytes *replayed, GError **error)
{
    Attempt *attempt = trial->job->attempt;
    g_autoptr(GBytes) called = fetch_ends(trial, error);
    if (called && !g_bytes_equal(called, replayed)) {
        g_clear_pointer(&attempt->samples_ms[PHASE_EXECUTE_GRAPH], g_array_unref);
        facts_set_integer(attempt->facts, "graph_differs", 1);
    }
    return called != NULL;
}
