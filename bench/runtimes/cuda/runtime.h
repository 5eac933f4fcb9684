/* A CUDA device, for every back end that runs on one. */
#pragma once

#include "bench/worker/runtime.h"
#include "collectors/cuda/devices.h"

extern const Runtime cuda_runtime;

/* The stream on which a back end must queue its work. */
cudaStream_t cuda_stream(void);

/* The runtime's measure_ceilings(). */
gboolean cuda_measure_ceilings(GPtrArray *readings, GError **error);
