/* Stores one made-up run of the paper's suite, for tests of the report. Its times follow known laws. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "db/archive.h"
#include "db/model/settings.h"

static int gpus = 1, extra_cases, day = 1, largest = 27, launches = 3;
static double slowness = 1;
static char *name, *label, *host = "node1", *source = "fftlab", *driver = "580.65.06";
static gboolean contrary, trouble, tuned, no_cpu, extras, mkl, old_driver;
static double host_gbs;

static const GOptionEntry options[] = {
    {"gpus", 0, 0, G_OPTION_ARG_INT, &gpus, "Each is slower than the one before", "N"},
    {"cases", 0, 0, G_OPTION_ARG_INT, &extra_cases, "Batched cases besides the paper's", "N"},
    {"day", 0, 0, G_OPTION_ARG_INT, &day, "Of March 2026; it decides the run's id too", "N"},
    {"largest", 0, 0, G_OPTION_ARG_INT, &largest, "Sizes run from 2^20 to 2^N", "N"},
    {"launches", 0, 0, G_OPTION_ARG_INT, &launches, "", "N"},
    {"slowness", 0, 0, G_OPTION_ARG_DOUBLE, &slowness, "Multiplies a GPU's transform times", "X"},
    {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "Of every GPU", "TEXT"},
    {"label", 0, 0, G_OPTION_ARG_FILENAME, &label, "", "TEXT"},
    {"host", 0, 0, G_OPTION_ARG_FILENAME, &host, "", "TEXT"},
    {"source", 0, 0, G_OPTION_ARG_STRING, &source, "", "TEXT"},
    {"driver", 0, 0, G_OPTION_ARG_FILENAME, &driver, "", "TEXT"},
    {"contrary", 0, 0, G_OPTION_ARG_NONE, &contrary, "Laws that go against the paper's conclusions", NULL},
    {"trouble", 0, 0, G_OPTION_ARG_NONE, &trouble, "Failures, throttling and no finish", NULL},
    {"tuned", 0, 0, G_OPTION_ARG_NONE, &tuned, "FFTW used saved wisdom", NULL},
    {"no-cpu", 0, 0, G_OPTION_ARG_NONE, &no_cpu, "", NULL},
    {"extras", 0, 0, G_OPTION_ARG_NONE, &extras, "Short lengths, graphs and fewer multiprocessors", NULL},
    {"old-driver", 0, 0, G_OPTION_ARG_NONE, &old_driver, "It has no green contexts", NULL},
    {"mkl", 0, 0, G_OPTION_ARG_NONE, &mkl, "It takes 0.4 of FFTW's time", NULL},
    {"host-gbs", 0, 0, G_OPTION_ARG_DOUBLE, &host_gbs, "The host's ceiling; a GPU's is 3000", "X"},
    {0},
};

static GRand *dice;

/* The first launch gives the law's own value, and the others lie evenly on both sides, so it is the median.
 */
static void add_time(Attempt *attempt, Phase phase, double ms, double noise)
{
    const int step = attempt->launch / 2 * (attempt->launch % 2 ? 1 : -1);
    const int samples = phase == PHASE_EXECUTE ? 5 : 1;
    for (int i = 0; i < samples; i++)
        attempt_add_sample(attempt, phase, ms * (1 + noise * step) * (1 + 0.001 * (i - (samples - 1) / 2.0)));
}

static void add_spectrum(Attempt *attempt, uint64_t n)
{
    const uint64_t bins[] = {n / 17, n / 5, n / 3}, stretch = n / 1024;
    for (uint64_t start = 0; start < n / 2; start += stretch) {
        SpectrumPoint point = {start, g_rand_double_range(dice, 2.4, 3.3) * 0.0577 / sqrt((double)n)};
        for (int i = 0; i < 3; i++)
            if (bins[i] / stretch == start / stretch) {
                point = (SpectrumPoint){bins[i], i == 1 ? 0.25 : 0.15};
                g_autofree char *bin = g_strdup_printf("peak%d_bin", i + 1);
                g_autofree char *height = g_strdup_printf("peak%d_height", i + 1);
                facts_set_integer(attempt->facts, bin, (int64_t)point.bin);
                facts_set_real(attempt->facts, height, point.magnitude);
            }
        g_array_append_val(attempt->spectrum, point);
    }
}

static void time_published(Attempt *attempt, double m, double scale)
{
    const double usual[] = {0.3, 0.22 * m, 3 + 0.013 * m * scale, 3.2 * m, 0.05 * m};
    const double other[] = {0.3 * m, 0.22 * m * m, 3 * m * scale, 3.2 * m * m, 0.05 * m * m};
    double total = 0;
    for (int step = 0; step < 5; step++) {
        add_time(attempt, PHASE_PUBLISHED_ALLOCATE + step, (contrary ? other : usual)[step], 0.02);
        total += (contrary ? other : usual)[step];
    }
    add_time(attempt, PHASE_PUBLISHED_TOTAL, total, 0.02);
}

/* `m` is the size in units of 2^20 points, which take 16 multiprocessors 50 us. */
static double gpu_time_ms(const CaseSpec *spec, double m, double scale)
{
    if (spec->multiprocessors)
        return fmax(0.8 * m / spec->multiprocessors, contrary ? 0 : 0.006);
    if (contrary)
        return 0.0125 * m * scale;
    const gboolean is_short = extras && m < 1;
    return is_short ? 0.003 + 0.0145 * m : 0.005 + 0.0125 * (1 + fmax(m - 1, 0) * scale);
}

/* Threads cost a short transform 10 us. */
static double cpu_time_ms(int threads, double m, double scale)
{
    const gboolean is_short = extras && m < 1;
    return scale *
           (is_short ? 2 * m / sqrt(threads) + 0.01 * (threads > 1) : 2 * pow(m, 1.25) / sqrt(threads));
}

static void time_steady(Attempt *attempt, const CaseSpec *spec, double m, double scale)
{
    const gboolean cpu = spec->threads > 0;
    const double execute =
        cpu ? cpu_time_ms(spec->threads, m, fmin(scale, 1)) : gpu_time_ms(spec, m, scale) * slowness;
    add_time(attempt, PHASE_ALLOCATE, cpu ? 0.02 : 0.25, 0.1);
    add_time(attempt, PHASE_PLAN_FIRST, 3.1, 0.05);
    add_time(attempt, PHASE_PLAN, 1.3, 0.05);
    add_time(attempt, PHASE_EXECUTE_FIRST, execute * 1.1 + 0.03, 0.04);
    if (spec->method == METHOD_SINGLE_CALL)
        return;
    add_time(attempt, PHASE_EXECUTE, execute, cpu ? 0.04 : 0.002);
    add_time(attempt, PHASE_EXECUTE_COLD, execute + 0.003, 0.01);
    add_time(attempt, PHASE_DESTROY, 0.11, 0.1);
    add_time(attempt, PHASE_FREE, 0.2 + 0.01 * m, 0.1);
    if (cpu) {
        facts_set_integer(attempt->facts, "tuned", tuned && spec->planner);
        return;
    }
    const double latency_ms = extras && m < 1 ? 0.005 : 0;
    if (extras)
        add_time(attempt, PHASE_EXECUTE_GRAPH, execute - 0.0015, 0.002);
    add_time(attempt, PHASE_CONTEXT, 250, 0.1);
    add_time(attempt, PHASE_UPLOAD, latency_ms + 0.5 * m, 0.03);
    add_time(attempt, PHASE_UPLOAD_PINNED, latency_ms + 0.1 * m, 0.01);
    add_time(attempt, PHASE_DOWNLOAD, latency_ms + 0.5 * m, 0.03);
    add_time(attempt, PHASE_DOWNLOAD_PINNED, latency_ms + 0.09 * m, 0.01);
}

static void add_case(Target *target, CaseSpec spec, double scale)
{
    const uint64_t n = spec.problem.shape.n[0];
    const double m = (double)(n * spec.problem.batch) / (1 << 20);
    Case *item = case_new(&spec);
    for (int launch = 1; launch <= launches; launch++) {
        Attempt *attempt = attempt_new(launch);
        attempt->relative_error = 1.5e-8 * log2((double)n);
        if (spec.multiprocessors && old_driver) {
            attempt->status = STATUS_UNSUPPORTED;
            attempt->message = g_strdup("this driver has no green contexts");
        } else if (spec.method == METHOD_PUBLISHED)
            time_published(attempt, m, scale);
        else
            time_steady(attempt, &spec, m, scale);
        if (spec.method != METHOD_PUBLISHED && spec.signal == SIGNAL_PAPER && launch == 1)
            add_spectrum(attempt, n);
        g_ptr_array_add(item->attempts, attempt);
    }
    g_ptr_array_add(target->cases, item);
}

static void add_extra(Target *target, CaseSpec spec, int exponent, uint64_t batch, double scale)
{
    spec.signal = SIGNAL_RANDOM;
    spec.problem =
        (Problem){KIND_R2C, {1, {1ULL << exponent}}, batch, PRECISION_SINGLE, .placement = PLACEMENT_OUT};
    add_case(target, spec, scale);
}

/* As the suites crossover and multiprocessors have them. */
static void add_extras(Target *target, CaseSpec spec, double scale)
{
    for (int exponent = 8; exponent < 20; exponent++)
        add_extra(target, spec, exponent, 1, scale);
    for (int exponent = 4; exponent <= 16; exponent++)
        add_extra(target, spec, exponent, 64, scale);
    static const int exponents[] = {10, 16, 20, 24};
    for (size_t i = 0; !spec.threads && i < G_N_ELEMENTS(exponents); i++)
        for (spec.multiprocessors = 8; spec.multiprocessors <= 128; spec.multiprocessors *= 2)
            add_extra(target, spec, exponents[i], 1, scale);
}

static void add_ceiling(Target *target, const char *what, double x, double gbs)
{
    Reading *reading = reading_new("ceiling", what, x, gbs, "GB/s", BETTER_HIGHER);
    reading->launch = 1;
    g_ptr_array_add(target->readings, reading);
}

static void add_cases(Target *target, int threads, double scale)
{
    const Method method = strcmp(source, "fftlab") ? METHOD_SINGLE_CALL : METHOD_STEADY;
    const Planner planner = strcmp(target->backend, "fftw") == 0 ? PLANNER_ESTIMATE : PLANNER_NONE;
    for (int exponent = 20; exponent <= largest; exponent++) {
        Problem problem = {
            KIND_R2C, {1, {1ULL << exponent}}, 1, PRECISION_SINGLE, .placement = PLACEMENT_OUT};
        add_case(target, (CaseSpec){problem, method, SIGNAL_PAPER, planner, threads}, scale);
        problem.placement = PLACEMENT_IN;
        if (!threads && method == METHOD_STEADY)
            add_case(target, (CaseSpec){problem, METHOD_PUBLISHED, SIGNAL_PAPER, planner, 0}, scale);
    }
    if (extras)
        add_extras(target, (CaseSpec){.method = method, .planner = planner, .threads = threads}, scale);
    if (host_gbs > 0)
        add_ceiling(target, threads ? "host_copy" : "device_copy", threads,
                    threads ? host_gbs * sqrt(threads) / 4 : 3000);
    for (int i = 0; i < extra_cases; i++) {
        const Problem problem = {i / 2 % 2 ? KIND_R2C : KIND_C2C,
                                 {1, {64UL * (i / 4 + 1)}},
                                 4096,
                                 i % 2 ? PRECISION_DOUBLE : PRECISION_SINGLE,
                                 PLACEMENT_OUT};
        add_case(target, (CaseSpec){problem, method, SIGNAL_RANDOM, planner, threads}, scale * (1 + i % 2));
    }
}

static void spoil(Target *target, guint ordinal, Status status, const char *stage, const char *message)
{
    Attempt *attempt = ((Case *)target->cases->pdata[ordinal])->attempts->pdata[0];
    attempt->status = status;
    attempt->stage = g_strdup(stage);
    attempt->message = g_strdup(message);
}

static Target *make_gpu(int index)
{
    const struct {
        const char *name;
        int64_t value;
    } numbers[] = {
        {"sm_count", 264 / (2 + index)},
        {"cores_per_sm", 128},
        {"sm_clock_mhz", 1980},
        {"memory_clock_mhz", 2619},
        {"bus_width_bits", 5120},
        {"memory_bytes", 80LL << 30},
        {"l2_bytes", 50 << 20},
        {"ecc", 1},
        {"pcie_generation", 5},
        {"pcie_lanes", 16},
        {"power_limit_w", 700},
        {"peak_bandwidth_gbs", 3352},
        {"peak_single_gflops", 66908},
        {"fp64_per_sm", 64},
        {"registers_per_sm", 65536},
        {"shared_bytes_per_sm", 228 << 10},
        {"threads_per_sm", 2048},
        {"blocks_per_sm", 32},
        {"warp_size", 32},
    };
    Target *target = target_new("cufft");
    target->device = name ? g_strdup(name) : g_strdup_printf("NVIDIA Mock G%d 80GB", 100 + 10 * index);
    target->device_uuid = g_strdup_printf("GPU-%08x-0000-4000-8000-%012d", g_str_hash(host), index);
    target->driver = g_strdup(driver);
    target->library_version = g_strdup("12.0.0");
    facts_set_text(target->facts, "device_type", "gpu");
    facts_set_text(target->facts, "capability", "9.0");
    facts_set_text(target->facts, "library_path",
                   "/usr/local/cuda-13.0/targets/x86_64-linux/lib/libcufft.so.12");
    facts_set_null(target->facts, "vbios");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        facts_set_integer(target->facts, numbers[i].name, numbers[i].value);
    add_cases(target, 0, 1 + index * 0.5);
    if (trouble) {
        spoil(target, 2, STATUS_WRONG, "verify", "the relative error 0.7 is over the bound");
        spoil(target, 5, STATUS_CRASHED, "plan", "the worker died of signal 11");
        Attempt *attempt = ((Case *)target->cases->pdata[0])->attempts->pdata[0];
        facts_set_text(attempt->facts, "throttle", "power cap");
        facts_set_integer(attempt->facts, "other_processes", 1);
        g_ptr_array_set_size(((Case *)target->cases->pdata[7])->attempts, 0);
    }
    return target;
}

static Target *make_cpu(gboolean is_mkl)
{
    Target *target = target_new(is_mkl ? "mkl" : "fftw");
    target->device = g_strdup("Mock(R) CPU 9000");
    target->library_version = g_strdup(is_mkl ? "2025.3" : "3.3.10");
    facts_set_text(target->facts, "device_type", "cpu");
    if (!is_mkl)
        facts_set_text(target->facts, "simd", "sse2 avx");
    add_cases(target, 1, is_mkl ? 0.4 : 1);
    add_cases(target, 16, is_mkl ? 0.4 : 1);
    return target;
}

static Run *make_run(void)
{
    Run *run = run_new();
    run->uuid = g_strdup_printf("%08x-0000-4000-8000-000000000000", 0xabc00000 + day);
    run->label = g_strdup(label);
    run->started = g_strdup_printf("2026-03-%02dT10:00:00.000000Z", day);
    run->finished = trouble ? NULL : g_strdup_printf("2026-03-%02dT10:02:30.000000Z", day);
    run->host = g_strdup(host);
    run->source = g_strdup(source);
    run->suite_name = g_strdup("paper");
    run->suite_text =
        g_strdup_printf("# %s\n\n[paper]\nsize = 2^20..2^%d\n", label ? label : "Made up", largest);
    Settings settings = settings_default();
    settings.launches = launches;
    settings_to_facts(&settings, run->facts);
    facts_set_text(run->facts, "cpu_model", "Mock(R) CPU 9000");
    facts_set_integer(run->facts, "cpu_usable_cores", 16);
    facts_set_text(run->facts, "fftlab_version", "0.0");
    facts_set_text(run->facts, "command", "fftlab run paper");
    if (!gpus)
        facts_set_text(run->facts, "absent.cufft", "no NVIDIA driver is installed");
    for (int i = 0; i < gpus; i++)
        run_add_target(run, make_gpu(i));
    if (!no_cpu)
        run_add_target(run, make_cpu(FALSE));
    if (mkl)
        run_add_target(run, make_cpu(TRUE));
    return run;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("ARCHIVE");
    g_option_context_add_main_entries(context, options, NULL);
    if (g_option_context_parse(context, &argc, &argv, &error) && argc == 2) {
        dice = g_rand_new_with_seed(1);
        g_autoptr(Run) run = make_run();
        g_autoptr(Archive) archive = archive_open(argv[1], ARCHIVE_WRITE, &error);
        if (archive && archive_store_run(archive, run, NULL, &error))
            return 0;
    }
    fprintf(stderr, "%s\n", error ? error->message : "name one archive");
    return 1;
}
