/* The CUDA probes on a stand-in for gpu.c whose kernels compute nothing: no reading may pass. */
#include <math.h>
#include <string.h>

#include "bench/probes/cuda/gpu.h"

struct Gpu {
    int leftover; /* the byte that fills each output */
    GPtrArray *buffers;
};

/* NOLINTBEGIN(misc-unused-parameters): the signatures are gpu.h's */
gboolean gpu_finish(Gpu *gpu, GError **error)
{
    g_ptr_array_set_size(gpu->buffers, 0);
    return TRUE;
}

gboolean gpu_failed(const Gpu *gpu)
{
    return FALSE;
}

uint32_t gpu_attribute(Gpu *gpu, enum cudaDeviceAttr attribute)
{
    return 1;
}

size_t gpu_free_bytes(Gpu *gpu)
{
    return 1 << 20;
}

uint32_t gpu_resident_blocks(Gpu *gpu, const void *kernel)
{
    return 2;
}

void *gpu_allocate(Gpu *gpu, size_t bytes)
{
    g_ptr_array_add(gpu->buffers, g_malloc0(bytes));
    return gpu->buffers->pdata[gpu->buffers->len - 1];
}

void *gpu_upload(Gpu *gpu, const void *data, size_t bytes)
{
    return memcpy(gpu_allocate(gpu, bytes), data, bytes);
}

void *gpu_download(Gpu *gpu, const void *data, size_t bytes)
{
    return bytes ? memcpy(g_malloc(bytes), data, bytes) : NULL;
}

cudaArray_t gpu_image(Gpu *gpu, const void *texels, size_t width, size_t height, int channels)
{
    return NULL;
}

cudaTextureObject_t gpu_texture(Gpu *gpu, cudaArray_t image, gboolean linear, gboolean wrap,
                                gboolean normalised)
{
    return 0;
}

void *gpu_run(Gpu *gpu, const Launch *launch)
{
    return gpu_download(gpu, memset(launch->output, gpu->leftover, launch->output_bytes),
                        launch->output_bytes);
}

double gpu_time(Gpu *gpu, const Launch *launch, uint32_t *repeats, void **output)
{
    *repeats = 3;
    *output = gpu_run(gpu, launch);
    return 1e-3;
}

double gpu_time_alone(Gpu *gpu, const Launch *launch)
{
    return 1e-3;
}
/* NOLINTEND(misc-unused-parameters) */

static void test_idle_device(gconstpointer data)
{
    const Probe *probe = data;
    for (int leftover = 0; leftover <= 0xFF; leftover += 0xFF) {
        g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)reading_free);
        Readings readings = {probe->name, list, "8 1:1*40:1:50*50:40:1"};
        g_assert_true(probe->run(&(Gpu){leftover, buffers}, &readings, NULL));
        g_assert_cmpuint(list->len, >, 0);
        for (guint i = 0; i < list->len; i++) {
            const Reading *reading = list->pdata[i];
            g_assert_cmpint(reading->status, ==, STATUS_WRONG);
            g_assert_true(isnan(reading->value));
        }
    }
}

int main(int argc, char **argv)
{
    static const Probe probes[] = {
        {"/probe/arithmetic", probe_arithmetic}, {"/probe/bandwidth", probe_bandwidth},
        {"/probe/rounding", probe_rounding},     {"/probe/texture", probe_texture},
        {"/probe/twiddle", probe_twiddle},       {"/probe/copy", probe_copy},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++)
        g_test_add_data_func(probes[i].name, &probes[i], test_idle_device);
    return g_test_run();
}
