/* How fast an OpenCL device and its link can move bytes: the best of a few tries, by the device's clock. */
#include <math.h>

#include "bench/runtimes/opencl/runtime.h"
#include "bench/worker/memory.h"

enum { TRIES = 5, DEVICE_BYTES = 1 << 30, LINK_BYTES = 128 << 20 };

static gboolean measure_copy(const char *name, CopyKind kind, void *to, const void *from, uint64_t bytes,
                             GPtrArray *readings, GError **error)
{
    double best_ms = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double elapsed_ms;
        gboolean gated;
        if (!opencl_span_begin(error) || !opencl_runtime.copy(kind, to, from, bytes, error) ||
            !opencl_span_end(&elapsed_ms, &gated, error))
            return FALSE;
        best_ms = fmin(best_ms, elapsed_ms);
    }
    const double moved = (double)bytes * (kind == COPY_WITHIN ? 2 : 1);
    g_ptr_array_add(readings, reading_new("ceiling", name, 0, moved / best_ms / 1e6, "GB/s", BETTER_HIGHER));
    return TRUE;
}

gboolean opencl_measure_ceilings(GPtrArray *readings, GError **error)
{
    const Runtime *runtime = &opencl_runtime;
    uint64_t bytes = DEVICE_BYTES;
    while (bytes > runtime->free_bytes() / 8 && bytes > 1 << 20)
        bytes /= 2;
    const uint64_t link_bytes = MIN(LINK_BYTES, bytes);

    void *pinned, *source = NULL, *copy = NULL;
    const gboolean measured =
        (pinned = memory_pinned(runtime, link_bytes, error)) && (source = runtime->allocate(bytes, error)) &&
        (copy = runtime->allocate(bytes, error)) && runtime->fill(source, 0x5A, bytes, error) &&
        measure_copy("device_copy", COPY_WITHIN, copy, source, bytes, readings, error) &&
        measure_copy("download_pinned", COPY_DOWNLOAD, pinned, source, link_bytes, readings, error) &&
        measure_copy("upload_pinned", COPY_UPLOAD, copy, pinned, link_bytes, readings, error);
    runtime->release(source);
    runtime->release(copy);
    return measured;
}
