/* Stores one made-up run for tests of the report's sections on limits and libraries. Its figures are round.
 */
#include <math.h>
#include <stdio.h>

#include "db/archive.h"

enum { LAUNCHES = 3, CACHE_BYTES = 50 << 20 };
static const double copy_gbs = 2000, both_ways_gbs = 80;

static int gpus = 1, extra_cases, day = 1;
static gboolean no_ceilings, no_ladder, no_rivals;

static const GOptionEntry options[] = {
    {"gpus", 0, 0, G_OPTION_ARG_INT, &gpus, "All alike", "N"},
    {"cases", 0, 0, G_OPTION_ARG_INT, &extra_cases, "More lengths, for each library", "N"},
    {"day", 0, 0, G_OPTION_ARG_INT, &day, "Of April 2026; it decides the run's id too", "N"},
    {"no-ceilings", 0, 0, G_OPTION_ARG_NONE, &no_ceilings, "", NULL},
    {"no-ladder", 0, 0, G_OPTION_ARG_NONE, &no_ladder, "", NULL},
    {"no-rivals", 0, 0, G_OPTION_ARG_NONE, &no_rivals, "cuFFT alone", NULL},
    {0},
};

typedef struct {
    double ms;
    double noise; /* the launches lie this share apart */
    double plan_ms;
    double joules;
    Status status; /* where there is no time */
} Result;

static Problem c2c(uint64_t length, uint64_t batch, Precision precision)
{
    return (Problem){KIND_C2C, {1, {length}}, batch, precision, .placement = PLACEMENT_OUT};
}

static double ms_at_share(Problem problem, double share)
{
    return (double)problem_traffic_bytes(&problem) / (share * copy_gbs) / 1e6;
}

static Attempt *add_attempt(Case *item, int launch)
{
    Attempt *attempt = attempt_new(launch);
    g_ptr_array_add(item->attempts, attempt);
    return attempt;
}

static void add_case(Target *target, Problem problem, Result result)
{
    Case *item = case_new(&(CaseSpec){problem, METHOD_STEADY, SIGNAL_RANDOM});
    g_ptr_array_add(target->cases, item);
    const gboolean cached = problem_footprint_bytes(&problem) <= CACHE_BYTES;
    const double bound =
        (problem.precision == PRECISION_DOUBLE ? 4e-16 : 2e-7) * log2((double)shape_points(&problem.shape));
    for (int launch = 1; launch <= LAUNCHES; launch++) {
        Attempt *attempt = add_attempt(item, launch);
        attempt->status = result.ms > 0 ? STATUS_OK : result.status;
        if (attempt->status != STATUS_OK) {
            attempt->message = g_strdup("it went 100% astray");
            return;
        }
        attempt->relative_error = bound / 10;
        attempt_add_sample(attempt, PHASE_PLAN_FIRST, result.plan_ms);
        attempt_add_sample(attempt, PHASE_EXECUTE_FIRST, result.ms);
        attempt_add_sample(attempt, PHASE_EXECUTE, result.ms * (1 + result.noise * (launch - 2)));
        attempt_add_sample(attempt, PHASE_EXECUTE_COLD, result.ms * (cached ? 1.5 : 1.02));
        facts_set_integer(attempt->facts, "fits_cache", cached);
        facts_set_integer(attempt->facts, "workspace_bytes", problem.shape.n[0] == 1009 ? 1 << 30 : 0);
        facts_set_real(attempt->facts, "error_bound", bound);
        if (result.joules > 0) {
            facts_set_real(attempt->facts, "joules", result.joules);
            facts_set_real(attempt->facts, "watts", 350); /* A power cap slows the sustained calls. */
        }
    }
}

/* Powers of two run at 8000 GFLOP/s in single precision, other powers at 6000, and double at half of each. */
static void add_throughput(Target *target)
{
    static const int bases[] = {2, 3, 5, 7};
    for (Precision precision = PRECISION_SINGLE; precision <= PRECISION_DOUBLE; precision++)
        for (int i = 0; i < 4; i++)
            for (uint64_t n = (uint64_t)pow(bases[i], i ? 8 - i : 11); n <= 1 << 20; n *= bases[i]) {
                const Problem problem = c2c(n, (1 << 25) / n, precision);
                const double gflops = (i ? 6000 : n == 1 << 20 ? 8100 : 8000) / (double)precision;
                add_case(target, problem, (Result){problem_flops(&problem) / gflops / 1e6, 0.001, 10});
            }
}

static void add_ladder(Target *target, int exponent)
{
    const Problem problem = {
        KIND_R2C, {1, {1ULL << exponent}}, 1, PRECISION_SINGLE, .placement = PLACEMENT_OUT};
    Case *item = case_new(&(CaseSpec){problem, METHOD_LADDER, SIGNAL_PAPER});
    g_ptr_array_add(target->cases, item);
    const double top_ms = (double)problem_traffic_bytes(&problem) / (0.95 * both_ways_gbs) / 1e6;
    for (int launch = 1; launch <= LAUNCHES; launch++) {
        Attempt *attempt = add_attempt(item, launch);
        attempt_add_sample(attempt, PHASE_STREAM_PUBLISHED, top_ms * 30);
        attempt_add_sample(attempt, PHASE_STREAM_KEPT, top_ms * 10);
        attempt_add_sample(attempt, PHASE_STREAM_PINNED, top_ms * 2);
        attempt_add_sample(attempt, PHASE_STREAM_OVERLAPPED, top_ms);
        facts_set_integer(attempt->facts, "streams", launch == 1 ? 3 : 4);
        facts_set_integer(attempt->facts, "transforms_per_copy", 8);
    }
}

static void add_ceiling(Target *target, const char *name, double gbs)
{
    Reading *reading = reading_new("ceiling", name, 0, gbs, "GB/s", BETTER_HIGHER);
    reading->launch = 1;
    g_ptr_array_add(target->readings, reading);
}

static Target *add_target(Run *run, const char *backend, int index)
{
    Target *target = target_new(backend);
    target->device = g_strdup_printf("Mock_L%d", 10 + index);
    target->device_uuid = g_strdup_printf("GPU-%d", index);
    target->library_version = g_strdup("1.0.0");
    facts_set_text(target->facts, "device_type", "gpu");
    facts_set_real(target->facts, "peak_bandwidth_gbs", 2500);
    if (!no_ceilings) {
        add_ceiling(target, "device_copy", copy_gbs);
        add_ceiling(target, "upload_pinned", 50);
        add_ceiling(target, "download_pinned", 55);
        add_ceiling(target, "both_pinned", both_ways_gbs);
    }
    for (int i = 0; i < extra_cases; i++) {
        const Problem problem = c2c(20 + i, 100, PRECISION_SINGLE);
        add_case(target, problem,
                 (Result){0.003 + ms_at_share(problem, 1 / (1 + fmod(i * *backend, 7))), 0.001, 10});
    }
    run_add_target(run, target);
    return target;
}

static void add_card(Run *run, int index)
{
    /* What cuFFT and VkFFT make of the same problems. The first two are a length and its padding. */
    const struct {
        Problem problem;
        Result cufft, vkfft;
    } races[] = {
        {c2c(1009, 10000, PRECISION_SINGLE), {1, 0.001, 10}, {0.5, 0.001, 1010}},
        {c2c(1024, 8000, PRECISION_SINGLE), {0.2, 0.001, 10, 0.08}, {0.202, 0.001, 300}},
        {c2c(360, 50000, PRECISION_SINGLE), {0.18, 0.001, 10}, {0.27, 0.001, 300}},
        {c2c(500, 50000, PRECISION_SINGLE), {0.5, 0.05, 10}, {0.47, 0.05, 300}},
        {c2c(64, 1000, PRECISION_SINGLE), {0.0004, 0.001, 10}, {.status = STATUS_WRONG}},
        {{KIND_R2C, {2, {64, 48}}, 1, PRECISION_SINGLE, .placement = PLACEMENT_IN},
         {0.005, 0.001, 10},
         {.status = STATUS_UNSUPPORTED}},
    };
    Target *cufft = add_target(run, "cufft", index);
    Target *vkfft = no_rivals ? NULL : add_target(run, "vkfft-cuda", index);
    for (size_t i = 0; i < G_N_ELEMENTS(races); i++) {
        add_case(cufft, races[i].problem, races[i].cufft);
        if (vkfft)
            add_case(vkfft, races[i].problem, races[i].vkfft);
    }
    if (vkfft)
        add_throughput(cufft);
    for (int exponent = 20; exponent <= 24 && !no_ladder; exponent++)
        add_ladder(cufft, exponent);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("ARCHIVE");
    g_option_context_add_main_entries(context, options, NULL);
    if (g_option_context_parse(context, &argc, &argv, &error) && argc == 2) {
        g_autoptr(Run) run = run_new();
        run->uuid = g_strdup_printf("%08x-0000-4000-8000-000000000000", 0xdef00000 + day);
        run->started = g_strdup_printf("2026-04-%02dT10:00:00.000000Z", day);
        run->finished = g_strdup(run->started);
        run->host = g_strdup("node1");
        run->source = g_strdup("fftlab");
        for (int i = 0; i < gpus; i++)
            add_card(run, i);
        g_autoptr(Archive) archive = archive_open(argv[1], ARCHIVE_WRITE, &error);
        if (archive && archive_store_run(archive, run, NULL, &error))
            return 0;
    }
    fprintf(stderr, "%s\n", error ? error->message : "name one archive");
    return 1;
}
