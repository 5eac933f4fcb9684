#include "bench/runtimes/cuda/gate.h"

#include <signal.h>
#include <stdint.h>
#include <unistd.h>

#include "bench/worker/clock.h"
#include "collectors/cuda/devices.h"

/* A call that synchronises, or a queue that fills up, would wait on the gate for ever. So an alarm forces
 * the gate, and it then stays open for a while, to spare the samples that follow the same wait. */
enum { FORCE_AFTER_S = 2, REST_MS = 2000 };
enum { WAIT_UNTIL_EQUAL = 1 }; /* CU_STREAM_WAIT_VALUE_EQ */

static struct {
    gboolean prepared;
    int (*wait_value)(cudaStream_t stream, unsigned long long address, uint32_t value, unsigned flags);
    volatile uint32_t *flag;
    void *flag_on_device;
    volatile uint32_t ticket; /* the value that opens it this time */
    gboolean closed;
    volatile sig_atomic_t forced;
    int64_t forced_ns;
} gate;

static void force_open(G_GNUC_UNUSED int signal_number)
{
    gate.forced = TRUE;
    *gate.flag = gate.ticket;
}

static void prepare(void)
{
    gate.prepared = TRUE;
    void *flag;
    if (!CUDA_CALL(NULL, cudaHostAlloc, &flag, sizeof *gate.flag, cudaHostAllocMapped) ||
        !CUDA_CALL(NULL, cudaHostGetDevicePointer, &gate.flag_on_device, flag, 0))
        return;
    gate.flag = flag;
    *gate.flag = gate.ticket;
    gate.wait_value = cuda_driver_function("cuStreamWaitValue32_v2");
    if (!gate.wait_value)
        gate.wait_value = cuda_driver_function("cuStreamWaitValue32");
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = force_open, .sa_flags = SA_RESTART}, NULL);
}

void gate_close(cudaStream_t stream)
{
    if (!gate.prepared)
        prepare();
    if (!gate.wait_value || (gate.forced && clock_ms_since(gate.forced_ns) < REST_MS))
        return;
    gate.forced = FALSE;
    gate.ticket++;
    alarm(FORCE_AFTER_S);
    gate.closed = TRUE;
    if (gate.wait_value(stream, (uintptr_t)gate.flag_on_device, gate.ticket, WAIT_UNTIL_EQUAL) != 0) {
        gate_open();
        gate.wait_value = NULL;
    }
}

gboolean gate_open(void)
{
    if (!gate.closed)
        return FALSE;
    alarm(0);
    gate.closed = FALSE;
    __sync_synchronize();
    *gate.flag = gate.ticket;
    if (gate.forced)
        gate.forced_ns = clock_ns();
    return !gate.forced;
}
