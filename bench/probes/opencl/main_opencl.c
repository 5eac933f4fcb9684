/* probe-opencl: vector or scalar, on any OpenCL device. */
#include "bench/probes/opencl/measure.h"
#include "collectors/opencl/devices.h"

static void *open_device(int number, GError **error)
{
    return opencl_device(number, error);
}

static gboolean probe_vector(void *device, Readings *readings, GError **error)
{
    Side side = {.api = &butterfly_opencl};
    return measure_sides(device, &side, 1, readings, error);
}

int main(void)
{
    static const Probe probes[] = {{"vector", probe_vector}, {0}};
    return probe_serve(&(ProbeWorker){"probe-opencl", opencl_targets, open_device, probes});
}
