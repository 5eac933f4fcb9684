/* "copy BYTES LAYOUT": the time that the loops of a layout take to move elements of that size, by the faster
 * of two kernels. `fftlab advise` asks for it, as the price of making data contiguous. */
#include <math.h>
#include <string.h>

#include "bench/probes/cuda/gpu.h"

static const Quantity TIME = {"", "ms", BETTER_LOWER};

enum { CHECKED_ELEMENTS = 1 << 16, BLOCKS_PER_MULTIPROCESSOR = 32 };

G_STATIC_ASSERT((int)COPY_LOOPS == (int)LAYOUT_MAX_LOOPS);

static void swap_loops(CopyArguments *copy, int a, int b)
{
    const CopyLoop loop = copy->loops[a];
    copy->loops[a] = copy->loops[b];
    copy->loops[b] = loop;
}

/* A layout's loops end with the one that is fastest in the output. */
static gboolean read_request(const char *text, CopyArguments *copy, GError **error)
{
    char *rest;
    Layout layout;
    const uint64_t bytes = g_ascii_strtoull(text, &rest, 10);
    if (bytes < 2 || bytes > 16 || (bytes & (bytes - 1)) || *rest != ' ')
        return error_set(error, ERROR_INPUT, "the probe 'copy' takes 2, 4, 8 or 16 bytes, and a layout");
    if (!layout_parse(rest + 1, &layout, error))
        return FALSE;
    uint64_t count = 1;
    for (int i = 0; i < COPY_LOOPS; i++) {
        const Dimension loop =
            i < layout.loop_count ? layout.loops[layout.loop_count - 1 - i] : (Dimension){1, 0, 0};
        copy->loops[i] = (CopyLoop){(uint32_t)loop.n, loop.in, loop.out};
        count = count_multiply(count, loop.n);
    }
    copy->element_bytes = (uint32_t)bytes;
    copy->count = (uint32_t)count;
    for (int i = 2; i < layout.loop_count; i++)
        if (copy->loops[i].from < copy->loops[1].from)
            swap_loops(copy, 1, i);
    return count <= G_MAXINT32 || error_set(error, ERROR_UNSUPPORTED, "a copy has at most 2^31 elements");
}

static Verdict check(const CopyArguments *copy, const char *from, const char *to)
{
    for (uint32_t i = 0; i < CHECKED_ELEMENTS; i++) {
        const uint32_t element = i ? scramble(i) % copy->count : copy->count - 1;
        const CopyLoop at = copy_place(copy->loops, 0, element);
        if (memcmp(from + at.from * copy->element_bytes, to + at.to * copy->element_bytes,
                   copy->element_bytes) != 0)
            return verdict_of(STATUS_WRONG, "element %u was not copied", element);
    }
    return verdict_ok();
}

gboolean probe_copy(void *device, Readings *readings, GError **error)
{
    Gpu *gpu = device;
    CopyArguments copy;
    if (!read_request(readings->argument, &copy, error))
        return FALSE;
    const CopyLoop last = copy_place(copy.loops, 0, copy.count - 1);
    const size_t words = ((last.from + 1) * copy.element_bytes + 3) / 4,
                 to_bytes = (last.to + 1) * copy.element_bytes;
    copy.to = gpu_allocate(gpu, to_bytes);
    g_autofree uint32_t *from = g_new(uint32_t, words);
    for (size_t i = 0; i < words; i++)
        from[i] = scramble((uint32_t)i);
    copy.from = gpu_upload(gpu, from, words * sizeof *from);

    const uint32_t blocks =
        MIN(BLOCKS_PER_MULTIPROCESSOR * gpu_attribute(gpu, cudaDevAttrMultiProcessorCount),
            copy.count / BLOCK_THREADS + 1);
    const Launch straight = {copy_straight, blocks, &copy, copy.to, to_bytes};
    const Launch tiled = {copy_tiled, blocks, &copy, copy.to, to_bytes};
    const double straight_s = gpu_time_alone(gpu, &straight), tiled_s = gpu_time_alone(gpu, &tiled);
    g_autofree char *to = gpu_run(gpu, tiled_s < straight_s ? &tiled : &straight);
    const Verdict verdict = check(&copy, (const char *)from, to);
    probe_add(readings, readings->argument, &TIME, 0, 1e3 * fmin(straight_s, tiled_s), &verdict);
    return gpu_finish(gpu, error);
}
