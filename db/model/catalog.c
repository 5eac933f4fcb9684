#include "db/model/catalog.h"

#include <inttypes.h>
#include <string.h>

#include "base/format.h"

/* Besides these, a run has "env.NAME" for each recorded environment variable, "slurm.NAME" for the job's
 * identity, "setting.NAME" for its Settings, and "absent.BACKEND" for why a back end was left out. */
const CatalogEntry catalog[] = {
    {TOPIC_HOST, "cpu_model", "CPU", ""},
    {TOPIC_HOST, "cpu_usable_cores", "Usable cores", ""},
    {TOPIC_HOST, "cpu_l1d_bytes", "L1 data cache", "bytes"},
    {TOPIC_HOST, "cpu_l2_bytes", "L2 cache", "bytes"},
    {TOPIC_HOST, "cpu_l3_bytes", "L3 cache", "bytes"},
    {TOPIC_HOST, "cpu_governor", "Frequency governor", ""},
    {TOPIC_HOST, "host_memory_bytes", "Host memory", "bytes"},
    {TOPIC_HOST, "huge_pages", "Transparent huge pages", ""},
    {TOPIC_HOST, "kernel", "Kernel", ""},
    {TOPIC_HOST, "os", "Operating system", ""},

    {TOPIC_BUILD, "fftlab_version", "fftlab version", ""},
    {TOPIC_BUILD, "fftlab_commit", "fftlab commit", ""},
    {TOPIC_BUILD, "compiler", "Compiler", ""},
    {TOPIC_BUILD, "command", "Command", ""},

    {TOPIC_DEVICE, "device_type", "Type", ""}, /* "gpu", "cpu" or "accelerator" */
    {TOPIC_DEVICE, "vendor", "Vendor", ""},
    {TOPIC_DEVICE, "capability", "Compute capability", ""}, /* text: "9.0" */
    {TOPIC_DEVICE, "sm_count", "Multiprocessors", ""},
    {TOPIC_DEVICE, "cores_per_sm", "Cores per multiprocessor", ""},
    {TOPIC_DEVICE, "compute_units", "Compute units", ""},
    {TOPIC_DEVICE, "sm_clock_mhz", "Core clock", "MHz"},
    {TOPIC_DEVICE, "memory_clock_mhz", "Memory clock", "MHz"},
    {TOPIC_DEVICE, "bus_width_bits", "Memory bus", "bit"},
    {TOPIC_DEVICE, "memory_bytes", "Memory", "bytes"},
    {TOPIC_DEVICE, "integrated", "Shares the host's memory", "flag"}, /* present only if it does */
    {TOPIC_DEVICE, "mig_slice", "MIG slice of a card", "flag"},       /* present only if it is */
    {TOPIC_DEVICE, "l2_bytes", "L2 cache", "bytes"},
    {TOPIC_DEVICE, "ecc", "ECC", "flag"},
    {TOPIC_DEVICE, "pci_id", "PCI address", ""},
    {TOPIC_DEVICE, "pcie_generation", "PCIe generation", ""},
    {TOPIC_DEVICE, "pcie_lanes", "PCIe lanes", ""},
    {TOPIC_DEVICE, "power_limit_w", "Power limit", "W"},
    {TOPIC_DEVICE, "vbios", "VBIOS", ""},
    {TOPIC_DEVICE, "peak_bandwidth_gbs", "Peak bandwidth", "GB/s"},
    {TOPIC_DEVICE, "peak_single_gflops", "Peak FP32", "GFLOP/s"},
    {TOPIC_DEVICE, "peak_double_gflops", "Peak FP64", "GFLOP/s"},
    {TOPIC_DEVICE, "preferred_width_single", "Preferred vector width, float", ""},
    {TOPIC_DEVICE, "preferred_width_double", "Preferred vector width, double", ""},

    {TOPIC_SM, "fp64_per_sm", "FP64 units", ""},
    {TOPIC_SM, "registers_per_sm", "32-bit registers", ""},
    {TOPIC_SM, "shared_bytes_per_sm", "Shared memory", "bytes"},
    {TOPIC_SM, "threads_per_sm", "Resident threads", ""},
    {TOPIC_SM, "blocks_per_sm", "Resident blocks", ""},
    {TOPIC_SM, "warp_size", "Threads per warp", ""},

    {TOPIC_SOFTWARE, "kernel_module", "Kernel module", ""}, /* NVIDIA's; the driver is the libcuda over it */
    {TOPIC_SOFTWARE, "driver_path", "Driver file", ""},
    {TOPIC_SOFTWARE, "cuda_runtime", "CUDA runtime", ""},
    {TOPIC_SOFTWARE, "cuda_driver_api", "Newest CUDA the driver supports", ""},
    {TOPIC_SOFTWARE, "module_loading", "Module loading", ""},
    {TOPIC_SOFTWARE, "nvrtc_version", "NVRTC", ""},
    {TOPIC_SOFTWARE, "kernel_cache", "Disk cache of compiled kernels", ""},
    {TOPIC_SOFTWARE, "opencl_platform", "OpenCL platform", ""},
    {TOPIC_SOFTWARE, "opencl_version", "OpenCL version", ""},
    {TOPIC_SOFTWARE, "mpi_library", "MPI", ""},
    {TOPIC_SOFTWARE, "mpi_launcher", "MPI launcher", ""},
    {TOPIC_SOFTWARE, "library_name", "Library loaded", ""},
    {TOPIC_SOFTWARE, "library_build", "Library build", ""},
    {TOPIC_SOFTWARE, "simd", "SIMD set", ""},
    {TOPIC_SOFTWARE, "library_path", "Library file", ""},
    {TOPIC_SOFTWARE, "library_bytes", "Library size", "bytes"},
    {TOPIC_SOFTWARE, "library_xxh64", "Library hash (XXH64)", ""},

    {TOPIC_ATTEMPT, "error_bound", "Error bound", ""},
    {TOPIC_ATTEMPT, "output_digest", "Output digest", ""},
    {TOPIC_ATTEMPT, "workspace_bytes", "Plan workspace", "bytes"},
    {TOPIC_ATTEMPT, "plan_text", "Plan", ""},
    {TOPIC_ATTEMPT, "library_calls", "Library calls in one execution", ""}, /* present only for a loop */
    {TOPIC_ATTEMPT, "composed", "Composed of transforms", ""}, /* present only past the library's rank */
    {TOPIC_ATTEMPT, "gaps_written", "Numbers written in the layout's gaps", ""},
    {TOPIC_ATTEMPT, "tuned", "Plan from saved wisdom", "flag"},
    {TOPIC_ATTEMPT, "jit_loaded", "JIT linker loaded", "flag"},
    {TOPIC_ATTEMPT, "fits_cache", "Fits in cache", "flag"},
    {TOPIC_ATTEMPT, "calls_per_sample", "Calls per sample", ""},
    {TOPIC_ATTEMPT, "gated", "Launch latency kept out", "flag"},
    {TOPIC_ATTEMPT, "graph_differs", "A graph gave other output", "flag"}, /* present only if so */
    {TOPIC_ATTEMPT, "load_sm_clock_mhz", "Core clock under load", "MHz"},
    {TOPIC_ATTEMPT, "load_memory_clock_mhz", "Memory clock under load", "MHz"},
    {TOPIC_ATTEMPT, "load_temperature_c", "Temperature under load", "°C"},
    {TOPIC_ATTEMPT, "load_pcie_generation", "PCIe generation under load", ""},
    {TOPIC_ATTEMPT, "throttle", "Throttled by", ""}, /* present only when throttled */
    {TOPIC_ATTEMPT, "other_processes", "Other processes on the GPU", ""},
    {TOPIC_ATTEMPT, "graphics_processes", "Graphics processes on the GPU", ""}, /* present only if any */
    {TOPIC_ATTEMPT, "cpu_load_cores", "Cores used by other programs", ""},
    {TOPIC_ATTEMPT, "cpu_steal_percent", "CPU time taken by the hypervisor", "%"},
    {TOPIC_ATTEMPT, "suspended_s", "Suspended for", "s"},    /* present only after a suspend */
    {TOPIC_ATTEMPT, "control_ms", "Control workload", "ms"}, /* beside a CPU case; uses no FFT library */
    {TOPIC_ATTEMPT, "disturbed", "Disturbed by", ""},        /* present only if no try was quiet */
    {TOPIC_ATTEMPT, "disturbed_tries", "Tries discarded as disturbed", ""},
    {TOPIC_ATTEMPT, "set", "Set of processes", ""}, /* see paired.h */
    {TOPIC_ATTEMPT, "placements", "Placements in memory", ""},
    {TOPIC_ATTEMPT, "joules", "Energy per execution", "J"}, /* of the whole batch */
    {TOPIC_ATTEMPT, "watts", "Power while the card is kept full", "W"},
    {TOPIC_ATTEMPT, "leak_bytes", "Memory lost with each plan", "bytes"}, /* the sum of the next two */
    {TOPIC_ATTEMPT, "leak_host_bytes", "Host memory lost with each plan", "bytes"},
    {TOPIC_ATTEMPT, "leak_device_bytes", "Device memory lost with each plan", "bytes"},
    {TOPIC_ATTEMPT, "leak_plans", "Plans made in search of a leak", ""},
    {TOPIC_ATTEMPT, "shared_device", "Shared a card or cores",
     "flag"}, /* present only if its GPUs or ranks did */
    {TOPIC_ATTEMPT, "nodes", "Nodes of the ranks", ""},
    {TOPIC_ATTEMPT, "empty_ranks", "Ranks without input", ""},
    {TOPIC_ATTEMPT, "exchange_percent", "Share of the exchange between ranks", "%"},
    {TOPIC_ATTEMPT, "streams", "Streams of the top rung", ""},
    {TOPIC_ATTEMPT, "transforms_per_copy", "Transforms per copy of the top rung", ""},
    {TOPIC_ATTEMPT, "peak1_bin", "First peak, bin", ""}, /* in order of bin */
    {TOPIC_ATTEMPT, "peak1_height", "First peak, height", ""},
    {TOPIC_ATTEMPT, "peak2_bin", "Second peak, bin", ""},
    {TOPIC_ATTEMPT, "peak2_height", "Second peak, height", ""},
    {TOPIC_ATTEMPT, "peak3_bin", "Third peak, bin", ""},
    {TOPIC_ATTEMPT, "peak3_height", "Third peak, height", ""},
    {0},
};

const CatalogEntry *catalog_find(const char *name)
{
    for (const CatalogEntry *entry = catalog; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

char *catalog_format(const Fact *fact)
{
    if (!fact || fact->type == FACT_NULL)
        return NULL;
    if (fact->type == FACT_TEXT)
        return g_strdup(fact->text);

    const CatalogEntry *entry = catalog_find(fact->name);
    const char *unit = entry ? entry->unit : "";
    const char *space = *unit ? " " : "";
    const double value = fact->type == FACT_REAL ? fact->real : (double)fact->integer;
    if (strcmp(unit, "bytes") == 0)
        return g_strdup(format_bytes(value).text);
    if (strcmp(unit, "flag") == 0)
        return g_strdup(value != 0 ? "yes" : "no");
    if (fact->type == FACT_INTEGER)
        return g_strdup_printf("%" PRId64 "%s%s", fact->integer, space, unit);
    return g_strconcat(format_number(value).text, space, unit, NULL);
}
