/* Holds the measuring loop's `execute` against a bare loop on the same FFTW plan. The two
 * take turns, and each is judged by its lower quartile, which other work on the machine moves least. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "bench/backends/fftw/fftw.h"
#include "bench/worker/clock.h"
#include "bench/worker/input.h"
#include "bench/worker/trial.h"
#include "db/model/summary.h"

enum { TURNS = 40, BARE_SAMPLES = 21 };

static double bare_loop_ms(const CaseSpec *spec)
{
    const int length = (int)spec->problem.shape.n[0], calls = MAX(1, (1 << 18) / length);
    fftwf_complex *in = fftwf_alloc_complex(length), *out = fftwf_alloc_complex(length);
    fftwf_plan plan = fftwf_plan_dft_1d(length, in, out, FFTW_FORWARD, FFTW_ESTIMATE);
    g_autofree void *input = input_new(spec, 1, NULL);
    memcpy(in, input, problem_input_bytes(&spec->problem));
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(double));
    for (int sample = 0; sample < BARE_SAMPLES; sample++) {
        const int64_t start_ns = clock_ns();
        for (int call = 0; call < calls; call++)
            fftwf_execute(plan);
        const double call_ms = clock_ms_since(start_ns) / calls;
        g_array_append_val(samples, call_ms);
    }
    fftwf_destroy_plan(plan);
    fftwf_free(in);
    fftwf_free(out);
    return summary_quantile(samples, 0.5);
}

static double harness_ms(const CaseSpec *spec, const DeviceTraits *traits)
{
    g_autoptr(Attempt) attempt = attempt_new(1);
    Job job = {.spec = *spec, .settings = settings_default(), .attempt = attempt};
    job.settings.wisdom = FALSE;
    return measure_phases(&fftw_backend, traits, &job, NULL)
               ? summary_quantile(attempt->samples_ms[PHASE_EXECUTE], 0.5)
               : NAN;
}

int main(void)
{
    DeviceTraits traits;
    if (!library_load(NULL, NULL) || !fftw_backend.runtime->open(0, &traits, NULL))
        return 1;
    puts("C2C single, out of place (target: within 5%)\n  length   bare (us)  fftlab (us)  difference");
    for (uint64_t length = 64; length <= 1 << 18; length *= 4) {
        const CaseSpec spec = {
            .problem = {KIND_C2C, {1, {length}}, 1, PRECISION_SINGLE, .placement = PLACEMENT_OUT},
            .threads = 1};
        g_autoptr(GArray) bare = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(double));
        for (int turn = 0; turn < TURNS; turn++) {
            const double one = bare_loop_ms(&spec), other = harness_ms(&spec, &traits);
            g_array_append_val(bare, one);
            g_array_append_val(ours, other);
        }
        const double bare_us = 1e3 * summary_quantile(bare, 0.25),
                     our_us = 1e3 * summary_quantile(ours, 0.25);
        printf("%8d %11.4f %12.4f %+10.1f%%\n", (int)length, bare_us, our_us, 100 * (our_us / bare_us - 1));
    }
    return 0;
}
