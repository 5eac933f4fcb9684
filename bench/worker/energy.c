#include "bench/worker/energy.h"

#include <math.h>

#include "bench/worker/clock.h"
#include "db/model/summary.h"

/* The counter steps about every 100 ms, and the calls are counted from one step to another. */
static const double ramp_ms = 200, window_ms = 1000, give_up_ms = 10000;

/* The work that is queued before each reading. A reading takes several milliseconds, and a card that ran out
 * of work meanwhile would add its idle draw to the calls' energy. */
static const double stretch_ms = 20;

gboolean energy_measure(const Ring *ring, GError **error)
{
    const Trial *trial = ring->trial;
    const Runtime *runtime = trial->runtime;
    Attempt *attempt = trial->job->attempt;
    /* Restoring an input takes energy too, and the counter cannot tell it apart. */
    if (!runtime->energy_j || ring->pristine)
        return TRUE;

    const guint stretch = (guint)ceil(stretch_ms / summary_quantile(attempt->samples_ms[PHASE_EXECUTE], 0.5));
    const int64_t begin_ns = clock_ns();
    int64_t start_ns = 0;
    double last_j = runtime->energy_j(), start_j = 0, calls = 0;
    while (!isnan(last_j) && clock_ms_since(begin_ns) < give_up_ms) {
        for (guint left = stretch; left > 0; left -= MIN(left, ring->count))
            if (!trial->backend->execute(trial->plan, ring->operands, MIN(left, ring->count), error))
                return FALSE;
        const double now_j = runtime->energy_j();
        if (!runtime->wait(error))
            return FALSE;
        calls += stretch;
        if (now_j != last_j && start_ns && clock_ms_since(start_ns) >= window_ms) {
            facts_set_real(attempt->facts, "joules", (now_j - start_j) / calls);
            facts_set_real(attempt->facts, "watts", 1e3 * (now_j - start_j) / clock_ms_since(start_ns));
            break;
        }
        if (now_j != last_j && !start_ns && clock_ms_since(begin_ns) >= ramp_ms) {
            start_ns = clock_ns();
            start_j = now_j;
            calls = 0;
        }
        last_j = now_j;
    }
    return TRUE;
}
