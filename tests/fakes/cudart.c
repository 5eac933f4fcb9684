/* A CUDA runtime with two made-up cards whose memory is the host's, so that the cuFFT worker's own logic is
 * tested where there is no GPU. */
#include <cuda_runtime_api.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/worker/clock.h"

enum { MEMORY_BYTES = 64 << 20 };

#define ANSWER(name, parameters, work)                                                                       \
    cudaError_t name parameters                                                                              \
    {                                                                                                        \
        work;                                                                                                \
        return cudaSuccess;                                                                                  \
    }

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 2;
    return getenv("FAKE_NO_GPU") ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    *prop =
        (struct cudaDeviceProp){.major = 9, .totalGlobalMem = MEMORY_BYTES, .uuid.bytes[15] = (char)device};
    snprintf(prop->name, sizeof prop->name, "Test Card %d", device);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    static const int values[cudaDevAttrMax] = {
        [cudaDevAttrMultiProcessorCount] = 10,  [cudaDevAttrClockRate] = 1500000,
        [cudaDevAttrMemoryClockRate] = 5501000, [cudaDevAttrGlobalMemoryBusWidth] = 192,
        [cudaDevAttrL2CacheSize] = 1 << 20,     [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2,
    };
    *value = values[attr];
    return *value ? cudaSuccess : cudaErrorInvalidValue;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return "a made-up error";
}

ANSWER(cudaGetLastError, (void), )
ANSWER(cudaSetDevice, (int device), )
ANSWER(cudaDeviceSynchronize, (void), )
ANSWER(cudaDriverGetVersion, (int *driverVersion), *driverVersion = 12040)
ANSWER(cudaRuntimeGetVersion, (int *runtimeVersion), *runtimeVersion = 12020)
ANSWER(cudaDeviceGetPCIBusId, (char *pciBusId, int len, int device),
       snprintf(pciBusId, len, "ffff:f%d:00.0", device))
ANSWER(cudaMemGetInfo, (size_t * free, size_t *total), *free = *total = MEMORY_BYTES)
ANSWER(cudaMalloc, (void **devPtr, size_t size), *devPtr = calloc(size, 1))
ANSWER(cudaFree, (void *devPtr), free(devPtr))
ANSWER(cudaHostAlloc, (void **pHost, size_t size, unsigned flags), *pHost = calloc(size, 1))
ANSWER(cudaFreeHost, (void *ptr), free(ptr))
ANSWER(cudaHostRegister, (void *ptr, size_t size, unsigned flags), )
ANSWER(cudaHostUnregister, (void *ptr), )
ANSWER(cudaHostGetDevicePointer, (void **pDevice, void *pHost, unsigned flags), *pDevice = pHost)
ANSWER(cudaMemcpy, (void *dst, const void *src, size_t count, enum cudaMemcpyKind kind),
       memcpy(dst, src, count))
ANSWER(cudaMemcpyAsync,
       (void *dst, const void *src, size_t count, enum cudaMemcpyKind kind, cudaStream_t stream),
       memcpy(dst, src, count))
ANSWER(cudaMemsetAsync, (void *devPtr, int value, size_t count, cudaStream_t stream),
       memset(devPtr, value, count))
ANSWER(cudaStreamCreateWithFlags, (cudaStream_t * pStream, unsigned flags), *pStream = NULL)
ANSWER(cudaStreamSynchronize, (cudaStream_t stream), )
ANSWER(cudaStreamDestroy, (cudaStream_t stream), )
ANSWER(cudaEventCreate, (cudaEvent_t * event), *event = (cudaEvent_t)(void *)g_new(int64_t, 1))
ANSWER(cudaEventDestroy, (cudaEvent_t event), free(event))
ANSWER(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), *(int64_t *)event = clock_ns())
ANSWER(cudaEventSynchronize, (cudaEvent_t event), )
ANSWER(cudaEventElapsedTime, (float *ms, cudaEvent_t start, cudaEvent_t end),
       *ms = (float)(*(int64_t *)end - *(int64_t *)start) / 1e6F)
