/* A CUDA device, for every back end that runs on one. */
#pragma once

#include "bench/worker/runtime.h"
#include "collectors/cuda/devices.h"

extern const Runtime cuda_runtime;

/* The stream on which a back end must queue its work. It may be another at each call. */
cudaStream_t cuda_stream(void);
cudaStream_t *cuda_stream_place(void); /* for a library that reads it through a pointer */

/* The runtime's functions that have files of their own. */
gboolean cuda_capture_begin(void);
void cuda_capture_end(Facts *facts);
gboolean cuda_measure_ceilings(GPtrArray *readings, GError **error);
