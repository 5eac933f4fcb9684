#include "bench/runtimes/opencl/nvidia.h"

#include <dlfcn.h>
#include <string.h>

/* From cl_khr_device_uuid, and from the CUDA driver's API. */
enum { DEVICE_UUID = 0x106A, UUID_BYTES = 16, ATTRIBUTE_L2_BYTES = 38, PCI_ID_BYTES = 32 };
enum { VENDOR_NVIDIA = 0x10DE, NO_CARD = -1 };

static void *driver_function(const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver ? dlsym(driver, name) : NULL;
}

/* The same card as CUDA knows it. */
static int find_card(cl_device_id device)
{
    cl_uint vendor;
    char wanted[UUID_BYTES], found[UUID_BYTES];
    if (clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL) != CL_SUCCESS ||
        vendor != VENDOR_NVIDIA ||
        clGetDeviceInfo(device, DEVICE_UUID, sizeof wanted, wanted, NULL) != CL_SUCCESS)
        return NO_CARD;

    int (*start)(unsigned) = driver_function("cuInit");
    int (*card_at)(int *, int) = driver_function("cuDeviceGet");
    int (*uuid_of)(char *, int) = driver_function("cuDeviceGetUuid_v2");
    if (!start || !card_at || !uuid_of || start(0) != 0)
        return NO_CARD;
    for (int place = 0, card; card_at(&card, place) == 0; place++)
        if (uuid_of(found, card) == 0 && memcmp(found, wanted, UUID_BYTES) == 0)
            return card;
    return NO_CARD;
}

uint64_t nvidia_l2_bytes(cl_device_id device)
{
    const int card = find_card(device);
    int (*attribute)(int *, int, int) = card == NO_CARD ? NULL : driver_function("cuDeviceGetAttribute");
    int bytes;
    return attribute && attribute(&bytes, ATTRIBUTE_L2_BYTES, card) == 0 ? (uint64_t)bytes : 0;
}

NvmlDevice *nvidia_nvml_device(cl_device_id device)
{
    const int card = find_card(device);
    int (*pci_id_of)(char *, int, int) = card == NO_CARD ? NULL : driver_function("cuDeviceGetPCIBusId");
    char pci_id[PCI_ID_BYTES];
    return pci_id_of && pci_id_of(pci_id, sizeof pci_id, card) == 0 ? nvml_find(pci_id) : NULL;
}
