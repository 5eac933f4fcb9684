#include "collectors/opencl/devices.h"

#include <string.h>

#include "base/error.h"
#include "collectors/device.h"

/* From cl_khr_device_uuid and cl_khr_icd, which older headers lack. */
enum { DEVICE_UUID = 0x106A, PLATFORM_NOT_FOUND = -1001 };
enum { VENDOR_NVIDIA = 0x10DE };

#define NAMED(code)                                                                                          \
    {                                                                                                        \
        code, #code                                                                                          \
    }

static const struct {
    cl_int code;
    const char *name;
} error_names[] = {
    NAMED(CL_DEVICE_NOT_AVAILABLE),    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_OUT_OF_RESOURCES),        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_HOST_MEMORY),      NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_INVALID_VALUE),           NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_COMMAND_QUEUE),   NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
};

gboolean opencl_check(cl_int code, const char *call, GError **error)
{
    if (code == CL_SUCCESS)
        return TRUE;
    const gboolean no_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
                               code == CL_INVALID_BUFFER_SIZE;
    const char *name = "an OpenCL error";
    for (size_t i = 0; i < G_N_ELEMENTS(error_names); i++)
        if (error_names[i].code == code)
            name = error_names[i].name;
    return error_set(error, no_memory ? ERROR_NO_MEMORY : ERROR_ENVIRONMENT, "%s gave %s (%d)", call, name,
                     code);
}

static void add_devices(cl_platform_id platform, GPtrArray *devices)
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS || count == 0)
        return;
    g_autofree cl_device_id *found = g_new(cl_device_id, count);
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, found, NULL) != CL_SUCCESS)
        return;
    /* A driver that two ICD files name is listed twice. */
    for (cl_uint i = 0; i < count; i++)
        if (!g_ptr_array_find(devices, found[i], NULL))
            g_ptr_array_add(devices, found[i]);
}

GPtrArray *opencl_devices(GError **error)
{
    cl_uint count = 0;
    const cl_int code = clGetPlatformIDs(0, NULL, &count);
    if (code != PLATFORM_NOT_FOUND && !opencl_check(code, "clGetPlatformIDs", error))
        return NULL;
    if (count == 0) {
        error_set(error, ERROR_ENVIRONMENT,
                  "no OpenCL driver is installed; install the device's own, or pocl-opencl-icd for the CPU");
        return NULL;
    }
    g_autofree cl_platform_id *platforms = g_new(cl_platform_id, count);
    if (!opencl_check(clGetPlatformIDs(count, platforms, NULL), "clGetPlatformIDs", error))
        return NULL;

    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (cl_uint i = 0; i < count; i++)
        add_devices(platforms[i], devices);
    if (devices->len == 0) {
        error_set(error, ERROR_ENVIRONMENT, "the OpenCL drivers list no device");
        return NULL;
    }
    return g_steal_pointer(&devices);
}

cl_device_id opencl_device(int number, GError **error)
{
    g_autoptr(GPtrArray) devices = opencl_devices(error);
    if (!devices)
        return NULL;
    if (number < 0 || (guint)number >= devices->len) {
        error_set(error, ERROR_ENVIRONMENT, "there is no OpenCL device %d", number);
        return NULL;
    }
    return g_ptr_array_index(devices, (guint)number);
}

/* Drivers pad their names with spaces. */
static char *tidy(const char *text)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(text, -1));
    return *valid ? g_steal_pointer(&valid) : NULL;
}

static char *device_text(cl_device_id device, cl_device_info what)
{
    size_t size = 0;
    if (clGetDeviceInfo(device, what, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    g_autofree char *text = g_malloc0(size + 1);
    return clGetDeviceInfo(device, what, size, text, NULL) == CL_SUCCESS ? tidy(text) : NULL;
}

static char *platform_name(cl_device_id device)
{
    cl_platform_id platform = NULL;
    char name[256] = "";
    if (clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) != CL_SUCCESS ||
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL) != CL_SUCCESS)
        return NULL;
    return tidy(name);
}

/* These two give 0 for what the driver does not say. */
static cl_uint device_uint(cl_device_id device, cl_device_info what)
{
    cl_uint value = 0;
    return clGetDeviceInfo(device, what, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

static cl_ulong device_ulong(cl_device_id device, cl_device_info what)
{
    cl_ulong value = 0;
    return clGetDeviceInfo(device, what, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

gboolean opencl_has_double(cl_device_id device)
{
    return device_ulong(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
}

static char *device_uuid(cl_device_id device, const char *name)
{
    static const cl_uchar blank[UUID_BYTES];
    cl_uchar bytes[UUID_BYTES] = {0};
    g_autofree char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
    if (!extensions || !strstr(extensions, "cl_khr_device_uuid") ||
        clGetDeviceInfo(device, DEVICE_UUID, sizeof bytes, bytes, NULL) != CL_SUCCESS ||
        memcmp(bytes, blank, sizeof bytes) == 0)
        return NULL;
    return device_uuid_to_text(bytes, name, device_uint(device, CL_DEVICE_VENDOR_ID) == VENDOR_NVIDIA);
}

static const char *device_type(cl_device_id device)
{
    const cl_device_type type = device_ulong(device, CL_DEVICE_TYPE);
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    return type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

Target *opencl_target(cl_device_id device, const char *backend)
{
    g_autofree char *name = device_text(device, CL_DEVICE_NAME);
    g_autofree char *vendor = device_text(device, CL_DEVICE_VENDOR);
    g_autofree char *version = device_text(device, CL_DEVICE_VERSION);
    g_autofree char *platform = platform_name(device);

    Target *target = target_new(backend);
    target->device = g_strdup(name ? name : "unnamed OpenCL device");
    target->device_uuid = device_uuid(device, target->device);
    target->driver = device_text(device, CL_DRIVER_VERSION);

    Facts *facts = target->facts;
    facts_set_text(facts, "device_type", device_type(device));
    facts_set_text(facts, "vendor", vendor);
    facts_set_text(facts, "opencl_platform", platform);
    facts_set_text(facts, "opencl_version", version);
    device_set_count(facts, "compute_units", device_uint(device, CL_DEVICE_MAX_COMPUTE_UNITS));
    device_set_count(facts, "sm_clock_mhz", device_uint(device, CL_DEVICE_MAX_CLOCK_FREQUENCY));
    device_set_count(facts, "memory_bytes", (double)device_ulong(device, CL_DEVICE_GLOBAL_MEM_SIZE));
    if (strcmp(device_type(device), "gpu") == 0 && device_uint(device, CL_DEVICE_HOST_UNIFIED_MEMORY))
        facts_set_integer(facts, "integrated", TRUE);
    device_set_count(facts, "preferred_width_single",
                     device_uint(device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT));
    device_set_count(facts, "preferred_width_double",
                     device_uint(device, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE));
    return target;
}

GPtrArray *opencl_targets(const char *backend, GError **error)
{
    g_autoptr(GPtrArray) devices = opencl_devices(error);
    if (!devices)
        return NULL;
    GPtrArray *targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    for (guint i = 0; i < devices->len; i++)
        g_ptr_array_add(targets, opencl_target(g_ptr_array_index(devices, i), backend));
    return targets;
}
