#include "bench/probes/opencl/measure.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "collectors/opencl/devices.h"

static const Quantity SINGLE_RATE = {"_single", "Gbutterfly/s", BETTER_HIGHER};
static const Quantity DOUBLE_RATE = {"_double", "Gbutterfly/s", BETTER_HIGHER};
static const Quantity FIRST_CALL = {"_first_call", "ms", BETTER_LOWER};
static const Quantity LAUNCH = {"_launch", "us", BETTER_LOWER};

/* The input repeats with this period, which keeps the host's work small. A prime, so that no mistake of a
 * vector's or an array's length lands on the same numbers. */
enum { PERIOD = 1021, SEED = 1 };
enum { SAMPLES = 5, MAX_LAUNCHES = 4096, LAUNCH_SAMPLES = 31, WAITS_PER_SAMPLE = 16 };
static const double SAMPLE_S = 0.01;

typedef struct {
    double input[BUTTERFLY_INPUTS][PERIOD]; /* all exact in a float */
    double output[BUTTERFLY_OUTPUTS][PERIOD];
} Reference;

static Reference *reference_new(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Reference *reference = g_new(Reference, 1);
    for (int i = 0; i < PERIOD; i++) {
        double x[BUTTERFLY_INPUTS];
        const double angle = g_rand_double_range(random, 0, 2 * G_PI);
        for (int array = 0; array < BUTTERFLY_OUTPUTS; array++)
            x[array] = probe_to_float(g_rand_double_range(random, -1, 1));
        x[4] = probe_to_float(cos(angle));
        x[5] = probe_to_float(sin(angle));

        long double complex a = x[0] + x[1] * I, b = x[2] + x[3] * I;
        for (int pass = 0; pass < BUTTERFLY_ROUNDS; pass++) {
            const long double complex t = b * (x[4] + x[5] * I);
            b = a - t;
            a = a + t;
        }
        const long double y[] = {creall(a), cimagl(a), creall(b), cimagl(b)};
        for (int array = 0; array < BUTTERFLY_INPUTS; array++)
            reference->input[array][i] = x[array];
        for (int array = 0; array < BUTTERFLY_OUTPUTS; array++)
            reference->output[array][i] = (double)y[array];
    }
    return reference;
}

/* The host's copy of the buffers, for every width of one precision. */
typedef struct {
    ButterflyShape shape;
    Reference *reference;
    void *input, *output;
    size_t output_bytes;
} Trial;

static Trial trial_new(gboolean is_double, size_t count)
{
    const size_t array_bytes = count * (is_double ? sizeof(double) : sizeof(float));
    const Trial trial = {{is_double, 1, count},
                         reference_new(),
                         g_malloc(BUTTERFLY_INPUTS * array_bytes),
                         g_malloc(BUTTERFLY_OUTPUTS * array_bytes),
                         BUTTERFLY_OUTPUTS * array_bytes};
    for (size_t array = 0; array < BUTTERFLY_INPUTS; array++) {
        for (size_t i = 0; i < count; i++) {
            const double value = trial.reference->input[array][i % PERIOD];
            if (is_double)
                ((double *)trial.input)[array * count + i] = value;
            else
                ((float *)trial.input)[array * count + i] = (float)value;
        }
    }
    return trial;
}

static void trial_clear(Trial *trial)
{
    g_free(trial->reference);
    g_free(trial->input);
    g_free(trial->output);
}

/* The output starts as NANs. */
static void trial_begin(const Trial *trial, const Side *side, GError **error)
{
    memset(trial->output, 0xFF, trial->output_bytes);
    side->api->load(side->session, &trial->shape, trial->input, trial->output, error);
}

/* Each round multiplies the norm by sqrt(2), and adds a few roundings to the error. */
static Verdict check(const Trial *trial)
{
    const size_t count = trial->shape.count;
    double error = 0;
    for (size_t array = 0; array < BUTTERFLY_OUTPUTS; array++) {
        for (size_t i = 0; i < count; i++) {
            const size_t at = array * count + i;
            const double found =
                trial->shape.is_double ? ((double *)trial->output)[at] : ((float *)trial->output)[at];
            error = probe_worse(error, fabs(found - trial->reference->output[array][i % PERIOD]));
        }
    }
    return verdict_within(ldexp(error, -BUTTERFLY_ROUNDS / 2),
                          4 * BUTTERFLY_ROUNDS * (trial->shape.is_double ? DBL_EPSILON : FLT_EPSILON));
}

/* Takes the error, if the trial had one. */
static Verdict trial_end(const Trial *trial, const Side *side, GError *error)
{
    if (!error && side->api->read(side->session, trial->output, &error))
        return check(trial);
    const Verdict verdict =
        verdict_of(error->code == ERROR_NO_MEMORY ? STATUS_SKIPPED : STATUS_FAILED, "%s", error->message);
    g_error_free(error);
    return verdict;
}

/* Seconds for `waits` calls of `launches` launches each. Once *error is set it does nothing, and gives NAN.
 */
static double time_runs(const Side *side, int waits, int launches, GError **error)
{
    const gint64 start_us = g_get_monotonic_time();
    for (int i = 0; i < waits && !*error; i++)
        side->api->run(side->session, launches, error);
    return *error ? NAN : (double)(g_get_monotonic_time() - start_us) / 1e6;
}

static void measure_rate(const Trial *trial, const Side *side, Readings *readings)
{
    GError *error = NULL;
    int launches = 1;
    trial_begin(trial, side, &error);
    time_runs(side, 1, 1, &error);
    while (launches < MAX_LAUNCHES && time_runs(side, 1, launches, &error) < SAMPLE_S)
        launches *= 2;
    double samples_s[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples_s[i] = time_runs(side, 1, launches, &error);

    const double elapsed_s = error ? NAN : probe_median(samples_s, SAMPLES);
    const Verdict verdict = trial_end(trial, side, error);
    probe_add(readings, side->api->name, trial->shape.is_double ? &DOUBLE_RATE : &SINGLE_RATE,
              trial->shape.width, (double)trial->shape.count * BUTTERFLY_ROUNDS * launches / elapsed_s / 1e9,
              &verdict);
}

/* A power of two, which any size of work-group divides, and at the widest still about a thousand work-items
 * for each compute unit. */
static size_t count_for(cl_device_id device)
{
    cl_uint units = 1;
    cl_ulong buffer_bytes = 0;
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof buffer_bytes, &buffer_bytes, NULL);
    const size_t most = MIN(1 << 22, buffer_bytes / BUTTERFLY_INPUTS / sizeof(double));
    size_t count = 1 << 16;
    while (2 * count <= most && count < (size_t)units * 1024 * BUTTERFLY_MAX_WIDTH)
        count *= 2;
    return count;
}

void measure_widths(cl_device_id device, const Side *sides, size_t side_count, Readings *readings)
{
    const Verdict no_double = verdict_of(STATUS_UNSUPPORTED, "the device has no double precision");
    for (int is_double = 0; is_double < 2; is_double++) {
        Trial trial = trial_new(is_double, count_for(device));
        for (; trial.shape.width <= BUTTERFLY_MAX_WIDTH; trial.shape.width *= 2) {
            for (const Side *side = sides; side < sides + side_count; side++) {
                if (is_double && !opencl_has_double(device))
                    probe_add(readings, side->api->name, &DOUBLE_RATE, trial.shape.width, NAN, &no_double);
                else
                    measure_rate(&trial, side, readings);
            }
        }
        trial_clear(&trial);
    }
}

/* If this fails, so does the measurement that follows, and that says why. */
static void warm_up(const Side *side)
{
    g_autoptr(GError) error = NULL;
    Trial trial = trial_new(FALSE, 2);
    trial.shape.width = 2;
    trial_begin(&trial, side, &error);
    time_runs(side, 1, 1, &error);
    trial_clear(&trial);
}

static void measure_overhead(const Side *side, Readings *readings)
{
    GError *error = NULL;
    Trial trial = trial_new(FALSE, 1);
    trial_begin(&trial, side, &error);
    const double first_s = time_runs(side, 1, 1, &error);
    double samples_s[LAUNCH_SAMPLES];
    for (int i = 0; i < LAUNCH_SAMPLES; i++)
        samples_s[i] = time_runs(side, WAITS_PER_SAMPLE, 1, &error) / WAITS_PER_SAMPLE;

    const double launch_s = error ? NAN : probe_median(samples_s, LAUNCH_SAMPLES);
    const Verdict verdict = trial_end(&trial, side, error);
    probe_add(readings, side->api->name, &FIRST_CALL, 0, first_s * 1e3, &verdict);
    probe_add(readings, side->api->name, &LAUNCH, 0, launch_s * 1e6, &verdict);
    trial_clear(&trial);
}

void measure_overheads(const Side *sides, size_t side_count, Readings *readings)
{
    for (size_t i = 0; i < side_count; i++)
        warm_up(&sides[i]);
    for (size_t i = 0; i < side_count; i++)
        measure_overhead(&sides[i], readings);
}

gboolean measure_sides(cl_device_id device, Side *sides, size_t side_count, Readings *readings,
                       GError **error)
{
    size_t opened = 0;
    while (opened < side_count && (sides[opened].session = sides[opened].api->open(device, error)))
        opened++;
    if (opened == side_count && side_count > 1)
        measure_overheads(sides, side_count, readings);
    if (opened == side_count)
        measure_widths(device, sides, side_count, readings);
    for (size_t i = 0; i < opened; i++)
        sides[i].api->close(sides[i].session);
    return opened == side_count;
}
