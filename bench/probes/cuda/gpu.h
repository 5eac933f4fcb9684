/* The CUDA device, for one probe. The first call that fails is remembered and the later ones do nothing, so
 * a probe reads as a list of steps and ends with gpu_finish(). */
#pragma once

#include <cuda_runtime_api.h>

#include "bench/probes/cuda/kernels.h"
#include "bench/probes/probe.h"

typedef struct Gpu Gpu;

typedef struct {
    const void *kernel;
    uint32_t blocks; /* of BLOCK_THREADS */
    void *arguments;
    void *output; /* on the device; filled with NANs before the launch whose result is checked */
    size_t output_bytes;
} Launch;

void *gpu_open(int number, GError **error); /* the one Gpu of this process */

/* Frees all that the probe allocated, and hands over its first failure. */
gboolean gpu_finish(Gpu *gpu, GError **error);
gboolean gpu_failed(const Gpu *gpu);

uint32_t gpu_attribute(Gpu *gpu, enum cudaDeviceAttr attribute);
size_t gpu_free_bytes(Gpu *gpu);
uint32_t gpu_resident_blocks(Gpu *gpu, const void *kernel); /* as many as the whole device runs at once */

void *gpu_allocate(Gpu *gpu, size_t bytes);
void *gpu_upload(Gpu *gpu, const void *data, size_t bytes);
void *gpu_download(Gpu *gpu, const void *data, size_t bytes); /* free with g_free */

/* An image of one or two floats for each texel. */
cudaArray_t gpu_image(Gpu *gpu, const void *texels, size_t width, size_t height, int channels);
cudaTextureObject_t gpu_texture(Gpu *gpu, cudaArray_t image, gboolean linear, gboolean wrap,
                                gboolean normalised);

/* Runs the kernel once, and gives its output. Free with g_free. */
void *gpu_run(Gpu *gpu, const Launch *launch);

/* Raises *repeats, which is among the launch's arguments, until a launch takes some milliseconds. Gives the
 * median time of such launches, in seconds, and the last one's output. */
double gpu_time(Gpu *gpu, const Launch *launch, uint32_t *repeats, void **output);

/* The median time of launches that are not lengthened, each with the cost of starting it, in seconds. */
double gpu_time_alone(Gpu *gpu, const Launch *launch);

/* The probes. */
gboolean probe_arithmetic(void *device, Readings *readings, GError **error);
gboolean probe_bandwidth(void *device, Readings *readings, GError **error);
gboolean probe_copy(void *device, Readings *readings, GError **error);
gboolean probe_rounding(void *device, Readings *readings, GError **error);
gboolean probe_texture(void *device, Readings *readings, GError **error);
gboolean probe_twiddle(void *device, Readings *readings, GError **error);
