/* probe-cuda: the multiprocessor and texture probes. */
#include "bench/probes/cuda/gpu.h"
#include "collectors/cuda/devices.h"

int main(void)
{
    static const Probe probes[] = {
        {"arithmetic", probe_arithmetic},
        {"bandwidth", probe_bandwidth},
        {"rounding", probe_rounding},
        {"texture", probe_texture},
        {"twiddle", probe_twiddle},
        {"copy", probe_copy},
        {0},
    };
    return probe_serve(&(ProbeWorker){"probe-cuda", cuda_list_devices, gpu_open, probes});
}
