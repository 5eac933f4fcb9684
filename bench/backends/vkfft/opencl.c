/* vkfft-opencl: VkFFT on any OpenCL device. */
#include "bench/runtimes/opencl/runtime.h"

#define VKFFT_BACKEND 3
typedef cl_mem Buffer;
#include "bench/backends/vkfft/backend_template.h"

static gboolean attach(const Problem *problem, VkFFTConfiguration *configuration, VkFFTLaunchParams *launch,
                       GError **error)
{
    OpenclSession *session = opencl_session();
    if (problem->precision == PRECISION_DOUBLE && !opencl_has_double(session->device))
        return error_set(error, ERROR_UNSUPPORTED, "this device has no double precision");
    configuration->device = &session->device;
    configuration->context = &session->context;
    launch->commandQueue = &session->queue;
    return TRUE;
}

static GPtrArray *describe(GError **error)
{
    return library_describe(opencl_targets("vkfft-opencl", error));
}

int main(int argc, char **argv)
{
    return vkfft_main("vkfft-opencl", &opencl_runtime, describe, argc, argv);
}
