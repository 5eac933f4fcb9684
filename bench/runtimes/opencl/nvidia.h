/* What OpenCL does not say of an NVIDIA card, asked of the rest of its driver. */
#pragma once

#include <CL/cl.h>

#include "collectors/cuda/nvml.h"

/* OpenCL gives the sum of the L1 caches as this card's cache. 0 for any other device. */
uint64_t nvidia_l2_bytes(cl_device_id device);

/* NULL for any other device. */
NvmlDevice *nvidia_nvml_device(cl_device_id device);
