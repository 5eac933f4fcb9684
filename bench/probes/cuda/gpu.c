#include "bench/probes/cuda/gpu.h"

#include <math.h>

#include "collectors/cuda/devices.h"

/* Long enough that starting a kernel is about 0.1% of it, and far from a display's watchdog. */
static const double LAUNCH_S = 4e-3;
/* An idle card takes this long to raise its clocks. */
static const double WAKE_S = 0.15;
enum { SAMPLES = 5, MAX_REPEATS = 1 << 20 };

struct Gpu {
    int number;
    gboolean awake;
    cudaEvent_t start, stop;
    GError *error;
    GPtrArray *buffers;
    GPtrArray *images;
    GArray *textures;
};

#define CALL(gpu, ...) ((void)((gpu)->error || CUDA_CALL(&(gpu)->error, __VA_ARGS__)))

void *gpu_open(int number, GError **error)
{
    static Gpu only;
    Gpu *gpu = &only;
    gpu->number = number;
    gpu->buffers = g_ptr_array_new();
    gpu->images = g_ptr_array_new();
    gpu->textures = g_array_new(FALSE, FALSE, sizeof(cudaTextureObject_t));
    CALL(gpu, cudaSetDevice, number);
    CALL(gpu, cudaEventCreate, &gpu->start);
    CALL(gpu, cudaEventCreate, &gpu->stop);
    return gpu_finish(gpu, error) ? gpu : NULL;
}

gboolean gpu_finish(Gpu *gpu, GError **error)
{
    for (guint i = 0; i < gpu->textures->len; i++)
        cudaDestroyTextureObject(g_array_index(gpu->textures, cudaTextureObject_t, i));
    for (guint i = 0; i < gpu->images->len; i++)
        cudaFreeArray(g_ptr_array_index(gpu->images, i));
    for (guint i = 0; i < gpu->buffers->len; i++)
        cudaFree(g_ptr_array_index(gpu->buffers, i));
    g_array_set_size(gpu->textures, 0);
    g_ptr_array_set_size(gpu->images, 0);
    g_ptr_array_set_size(gpu->buffers, 0);
    gpu->awake = FALSE;
    if (!gpu->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&gpu->error));
    return FALSE;
}

gboolean gpu_failed(const Gpu *gpu)
{
    return gpu->error != NULL;
}

uint32_t gpu_attribute(Gpu *gpu, enum cudaDeviceAttr attribute)
{
    int value = 1;
    CALL(gpu, cudaDeviceGetAttribute, &value, attribute, gpu->number);
    return (uint32_t)value;
}

size_t gpu_free_bytes(Gpu *gpu)
{
    size_t free_bytes = 0, total_bytes = 0;
    CALL(gpu, cudaMemGetInfo, &free_bytes, &total_bytes);
    return free_bytes;
}

uint32_t gpu_resident_blocks(Gpu *gpu, const void *kernel)
{
    int blocks = 1;
    CALL(gpu, cudaOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel, BLOCK_THREADS, 0);
    return (uint32_t)MAX(blocks, 1) * gpu_attribute(gpu, cudaDevAttrMultiProcessorCount);
}

void *gpu_allocate(Gpu *gpu, size_t bytes)
{
    void *buffer = NULL;
    CALL(gpu, cudaMalloc, &buffer, bytes);
    if (buffer)
        g_ptr_array_add(gpu->buffers, buffer);
    return buffer;
}

void *gpu_upload(Gpu *gpu, const void *data, size_t bytes)
{
    void *buffer = gpu_allocate(gpu, bytes);
    CALL(gpu, cudaMemcpy, buffer, data, bytes, cudaMemcpyHostToDevice);
    return buffer;
}

void *gpu_download(Gpu *gpu, const void *data, size_t bytes)
{
    void *copy = g_malloc0(bytes);
    CALL(gpu, cudaMemcpy, copy, data, bytes, cudaMemcpyDeviceToHost);
    return copy;
}

cudaArray_t gpu_image(Gpu *gpu, const void *texels, size_t width, size_t height, int channels)
{
    const struct cudaChannelFormatDesc format = {32, channels == 2 ? 32 : 0, 0, 0,
                                                 cudaChannelFormatKindFloat};
    const size_t row_bytes = width * (size_t)channels * sizeof(float);
    cudaArray_t image = NULL;
    CALL(gpu, cudaMallocArray, &image, &format, width, height, cudaArrayDefault);
    if (image)
        g_ptr_array_add(gpu->images, image);
    CALL(gpu, cudaMemcpy2DToArray, image, 0, 0, texels, row_bytes, row_bytes, height, cudaMemcpyHostToDevice);
    return image;
}

cudaTextureObject_t gpu_texture(Gpu *gpu, cudaArray_t image, gboolean linear, gboolean wrap,
                                gboolean normalised)
{
    const enum cudaTextureAddressMode edge = wrap ? cudaAddressModeWrap : cudaAddressModeClamp;
    const struct cudaResourceDesc resource = {.resType = cudaResourceTypeArray, .res.array.array = image};
    const struct cudaTextureDesc reading = {
        .addressMode = {edge, edge},
        .filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint,
        .readMode = cudaReadModeElementType,
        .normalizedCoords = normalised,
    };
    cudaTextureObject_t texture = 0;
    CALL(gpu, cudaCreateTextureObject, &texture, &resource, &reading, NULL);
    if (!gpu->error)
        g_array_append_val(gpu->textures, texture);
    return texture;
}

/* All ones is a NAN in either precision. */
static double launch_once(Gpu *gpu, const Launch *launch)
{
    void *arguments[] = {launch->arguments};
    const dim3 grid = {launch->blocks, 1, 1}, block = {BLOCK_THREADS, 1, 1};
    float elapsed_ms = 0;
    CALL(gpu, cudaMemsetAsync, launch->output, 0xFF, launch->output_bytes, NULL);
    CALL(gpu, cudaEventRecord, gpu->start, NULL);
    CALL(gpu, cudaLaunchKernel, launch->kernel, grid, block, arguments, 0, NULL);
    CALL(gpu, cudaEventRecord, gpu->stop, NULL);
    CALL(gpu, cudaEventSynchronize, gpu->stop);
    CALL(gpu, cudaEventElapsedTime, &elapsed_ms, gpu->start, gpu->stop);
    return gpu->error ? NAN : elapsed_ms / 1e3;
}

void *gpu_run(Gpu *gpu, const Launch *launch)
{
    launch_once(gpu, launch);
    return gpu_download(gpu, launch->output, launch->output_bytes);
}

/* The faster of two launches, so that a stall does not end the search early. */
static void calibrate(Gpu *gpu, const Launch *launch, uint32_t *repeats)
{
    while (*repeats < MAX_REPEATS) {
        const double elapsed_s = fmin(launch_once(gpu, launch), launch_once(gpu, launch));
        if (gpu->error || elapsed_s > 0.9 * LAUNCH_S)
            return;
        *repeats = (uint32_t)fmin(ceil(*repeats * fmin(LAUNCH_S / elapsed_s, 16)), MAX_REPEATS);
    }
}

double gpu_time_alone(Gpu *gpu, const Launch *launch)
{
    double samples_s[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples_s[i] = launch_once(gpu, launch);
    return gpu->error ? NAN : probe_median(samples_s, SAMPLES);
}

double gpu_time(Gpu *gpu, const Launch *launch, uint32_t *repeats, void **output)
{
    *repeats = 1;
    calibrate(gpu, launch, repeats);
    if (!gpu->awake) {
        for (double busy_s = 0; busy_s < WAKE_S;)
            busy_s += launch_once(gpu, launch);
        calibrate(gpu, launch, repeats);
        gpu->awake = TRUE;
    }
    const double median_s = gpu_time_alone(gpu, launch);
    *output = gpu_download(gpu, launch->output, launch->output_bytes);
    return gpu->error ? NAN : median_s;
}
