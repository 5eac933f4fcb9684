/* Lists the kernels of a call by capturing it into a graph, which needs no profiler and no privilege. */
#include <cuda.h>
#include <math.h>

#include "bench/runtimes/cuda/runtime.h"
#include "db/model/kernel.h"

/* cuda.h renames some of these to the version that fits its structures, and so the names that are looked up.
 */
#define DRIVER_FUNCTIONS(X)                                                                                  \
    X(cuStreamBeginCapture)                                                                                  \
    X(cuStreamEndCapture) X(cuGraphGetNodes) X(cuGraphNodeGetType) X(cuGraphKernelNodeGetParams)             \
        X(cuFuncGetAttribute) X(cuGraphClone) X(cuGraphNodeFindInClone) X(cuGraphDestroyNode)                \
            X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuGraphExecDestroy) X(cuGraphDestroy)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    DRIVER_FUNCTIONS(DECLARE)
    CUresult (*name_function)(const char **name,
                              CUfunction function); /* NULL before the driver of CUDA 12.3 */
} driver;

/* A span itself takes a few microseconds, which a short kernel shares among several launches. */
enum { SPANS = 3, LAUNCHES_OF_SHORT = 4 };
static const double short_kernel_ms = 0.25;

typedef struct {
    CUgraph graph;
    CUgraphNode *nodes;
    size_t count;
} Capture;

static gboolean find_driver(void)
{
#define FIND(name)                                                                                           \
    if (!driver.name && !(driver.name = cuda_driver_function(G_STRINGIFY(name))))                            \
        return FALSE;
    DRIVER_FUNCTIONS(FIND)
    driver.name_function = cuda_driver_function("cuFuncGetName");
    return TRUE;
}

gboolean cuda_capture_begin(void)
{
    return find_driver() &&
           driver.cuStreamBeginCapture(cuda_stream(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL) == CUDA_SUCCESS;
}

/* The best of a few spans. The first launch uploads the graph, and so must not wait behind a span's gate. */
static double time_launches(CUgraphExec launchable)
{
    double best_ms = NAN;
    gboolean sound =
        driver.cuGraphLaunch(launchable, cuda_stream()) == CUDA_SUCCESS && cuda_runtime.wait(NULL);
    for (int span = 0; sound && span < SPANS && cuda_runtime.span_begin(NULL); span++) {
        const int launches = best_ms < short_kernel_ms ? LAUNCHES_OF_SHORT : 1;
        for (int i = 0; i < launches; i++)
            sound &= driver.cuGraphLaunch(launchable, cuda_stream()) == CUDA_SUCCESS;
        double elapsed_ms = NAN;
        gboolean gated;
        sound &= cuda_runtime.span_end(&elapsed_ms, &gated, NULL);
        best_ms = fmin(best_ms, elapsed_ms / launches);
    }
    return sound ? best_ms : NAN;
}

/* In a copy of the graph without its other nodes, the kernel keeps every attribute of its launch. */
static double time_alone(const Capture *capture, size_t index)
{
    CUgraph clone;
    if (driver.cuGraphClone(&clone, capture->graph) != CUDA_SUCCESS)
        return NAN;
    gboolean alone = TRUE;
    for (size_t i = 0; alone && i < capture->count; i++) {
        CUgraphNode twin;
        alone =
            i == index || (driver.cuGraphNodeFindInClone(&twin, capture->nodes[i], clone) == CUDA_SUCCESS &&
                           driver.cuGraphDestroyNode(twin) == CUDA_SUCCESS);
    }
    double time_ms = NAN;
    CUgraphExec launchable;
    if (alone && driver.cuGraphInstantiateWithFlags(&launchable, clone, 0) == CUDA_SUCCESS) {
        time_ms = time_launches(launchable);
        driver.cuGraphExecDestroy(launchable);
    }
    driver.cuGraphDestroy(clone);
    return time_ms;
}

static double function_attribute(CUfunction function, CUfunction_attribute which)
{
    int value;
    return driver.cuFuncGetAttribute(&value, which, function) == CUDA_SUCCESS ? (double)value : NAN;
}

static void describe_kernel(const Capture *capture, size_t index, int number, Facts *facts)
{
    CUDA_KERNEL_NODE_PARAMS launch = {0};
    if (driver.cuGraphKernelNodeGetParams(capture->nodes[index], &launch) != CUDA_SUCCESS)
        return;
    KernelLaunch kernel = {
        .grid = {launch.gridDimX, launch.gridDimY, launch.gridDimZ},
        .block = {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
        .registers = function_attribute(launch.func, CU_FUNC_ATTRIBUTE_NUM_REGS),
        .shared_bytes =
            launch.sharedMemBytes + function_attribute(launch.func, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
        .time_ms = time_alone(capture, index),
    };
    if (!driver.name_function || driver.name_function(&kernel.symbol, launch.func) != CUDA_SUCCESS)
        kernel.symbol = NULL;
    kernel_to_facts(&kernel, number, facts);
}

static void describe_graph(CUgraph graph, Facts *facts)
{
    size_t count = 0;
    if (driver.cuGraphGetNodes(graph, NULL, &count) != CUDA_SUCCESS)
        return;
    g_autofree CUgraphNode *nodes = g_new(CUgraphNode, count);
    if (driver.cuGraphGetNodes(graph, nodes, &count) != CUDA_SUCCESS)
        return;
    int kernels = 0;
    for (size_t i = 0; i < count; i++) {
        CUgraphNodeType type;
        if (driver.cuGraphNodeGetType(nodes[i], &type) == CUDA_SUCCESS && type == CU_GRAPH_NODE_TYPE_KERNEL &&
            ++kernels <= KERNELS_MOST_DESCRIBED)
            describe_kernel(&(Capture){graph, nodes, count}, i, kernels, facts);
    }
    facts_set_integer(facts, "kernel_count", kernels);
}

void cuda_capture_end(Facts *facts)
{
    CUgraph graph = NULL;
    if (driver.cuStreamEndCapture(cuda_stream(), &graph) == CUDA_SUCCESS && facts)
        describe_graph(graph, facts);
    if (graph)
        driver.cuGraphDestroy(graph);
    cudaGetLastError();
}
