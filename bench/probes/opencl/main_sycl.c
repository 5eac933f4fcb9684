/* probe-sycl: the same kernels through SYCL and through OpenCL, on each OpenCL device that SYCL offers. */
#include "bench/probes/opencl/measure.h"
#include "collectors/opencl/devices.h"

static GPtrArray *shared_devices(GError **error)
{
    g_autoptr(GPtrArray) devices = opencl_devices(error);
    if (!devices)
        return NULL;
    for (guint i = devices->len; i > 0; i--)
        if (!butterfly_sycl_sees(g_ptr_array_index(devices, i - 1)))
            g_ptr_array_remove_index(devices, i - 1);
    if (devices->len > 0)
        return g_steal_pointer(&devices);
    error_set(error, ERROR_ENVIRONMENT,
              "SYCL offers none of the OpenCL devices; for the CPU, install intel-opencl-rt");
    return NULL;
}

static GPtrArray *describe(const char *name, GError **error)
{
    g_autoptr(GPtrArray) devices = shared_devices(error);
    if (!devices)
        return NULL;
    GPtrArray *targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    for (guint i = 0; i < devices->len; i++) {
        Target *target = opencl_target(g_ptr_array_index(devices, i), name);
        target->library_version = g_strdup(butterfly_sycl_version);
        facts_set_text(target->facts, "library_build", butterfly_sycl_compiler);
        g_ptr_array_add(targets, target);
    }
    return targets;
}

static void *open_device(int number, GError **error)
{
    g_autoptr(GPtrArray) devices = shared_devices(error);
    if (devices && number >= 0 && (guint)number < devices->len)
        return g_ptr_array_index(devices, (guint)number);
    if (devices)
        error_set(error, ERROR_ENVIRONMENT, "there is no SYCL device %d", number);
    return NULL;
}

static gboolean probe_sycl(void *device, Readings *readings, GError **error)
{
    Side sides[] = {{&butterfly_opencl, NULL}, {&butterfly_sycl, NULL}};
    return measure_sides(device, sides, G_N_ELEMENTS(sides), readings, error);
}

int main(void)
{
    static const Probe probes[] = {{"sycl", probe_sycl}, {0}};
    return probe_serve(&(ProbeWorker){"probe-sycl", describe, open_device, probes});
}
