/* fill-archive FILE FIRST COUNT [CASES CARDS]: stores made-up runs, numbered from FIRST, for benchmarks.
 * The cards take turns, and each has a run a night. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "db/archive.h"
#include "db/model/settings.h"

enum { MOST_CASES = 200, LAUNCHES = 3, SAMPLES = 5, MODELS = 5, NIGHTS_OF_A_DRIVER = 100 };

static int cases = MOST_CASES, cards = MODELS;

static Attempt *make_attempt(const Problem *problem, int launch, double slowness, GRand *random)
{
    static const Phase phases[] = {PHASE_ALLOCATE, PHASE_PLAN,     PHASE_UPLOAD,  PHASE_EXECUTE_FIRST,
                                   PHASE_EXECUTE,  PHASE_DOWNLOAD, PHASE_DESTROY, PHASE_FREE};
    Attempt *attempt = attempt_new(launch);
    attempt->relative_error = problem->precision == PRECISION_SINGLE ? 2e-7 : 4e-16;
    facts_set_integer(attempt->facts, "workspace_bytes", (int64_t)problem_input_bytes(problem));
    facts_set_integer(attempt->facts, "load_sm_clock_mhz", 1980);
    const double execute_ms = slowness * (0.003 + (double)problem_traffic_bytes(problem) / 1e9);
    for (size_t i = 0; i < G_N_ELEMENTS(phases); i++)
        for (int sample = 0; sample < SAMPLES; sample++)
            attempt_add_sample(attempt, phases[i],
                               execute_ms * (phases[i] == PHASE_EXECUTE ? 1 : 10) *
                                   g_rand_double_range(random, 1, 1.02));
    return attempt;
}

static Target *make_target(int number, GRand *random)
{
    Target *target = target_new("cufft");
    target->device = g_strdup_printf("Made-up GPU %d", number % cards % MODELS);
    target->device_uuid = g_strdup_printf("GPU-%d", number % cards);
    target->driver = g_strdup_printf("%d.10", 500 + number / cards / NIGHTS_OF_A_DRIVER);
    target->library_version = g_strdup("12.0.0");
    facts_set_text(target->facts, "device_type", "gpu");
    for (int place = 0; place < cases; place++) {
        const int i = place * MOST_CASES / cases;
        const CaseSpec spec = {.problem = {.kind = (Kind)(i / 50),
                                           .shape = {1, {UINT64_C(8) << i % 25}},
                                           .batch = 1,
                                           .precision = i / 25 % 2 ? PRECISION_DOUBLE : PRECISION_SINGLE,
                                           .placement = PLACEMENT_OUT},
                               .signal = SIGNAL_RANDOM};
        Case *item = case_new(&spec);
        for (int launch = 1; launch <= LAUNCHES; launch++)
            g_ptr_array_add(item->attempts,
                            make_attempt(&spec.problem, launch, 1 + number % cards % MODELS, random));
        g_ptr_array_add(target->cases, item);
    }
    return target;
}

static Run *make_run(int number)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)number);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(1700000000 + INT64_C(86400) * number / cards);
    Run *run = run_new();
    run->uuid = g_strdup_printf("%08x-0000-4000-8000-%012d", g_rand_int(random), number);
    run->label = g_strdup_printf("run-%d", number);
    run->started = g_date_time_format(time, "%Y-%m-%dT%H:%M:00.000000Z");
    run->finished = g_date_time_format(time, "%Y-%m-%dT%H:%M:59.000000Z");
    run->host = g_strdup_printf("node%d", number % cards);
    run->source = g_strdup("fftlab");
    const Settings settings = settings_default();
    settings_to_facts(&settings, run->facts);
    run_add_target(run, make_target(number, random));
    return run;
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 6) {
        fputs("usage: fill-archive FILE FIRST COUNT [CASES CARDS]\n", stderr);
        return 2;
    }
    const int first = (int)strtol(argv[2], NULL, 10), count = (int)strtol(argv[3], NULL, 10);
    if (argc == 6) {
        cases = (int)strtol(argv[4], NULL, 10);
        cards = (int)strtol(argv[5], NULL, 10);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Archive) archive = archive_open(argv[1], ARCHIVE_WRITE, &error);
    gboolean sound = archive && archive_begin(archive, &error);
    for (int number = first; sound && number < first + count; number++) {
        g_autoptr(Run) run = make_run(number);
        sound = archive_store_run(archive, run, NULL, &error);
    }
    if (sound && archive_commit(archive, &error))
        return 0;
    fprintf(stderr, "fill-archive: %s\n", error->message);
    return 1;
}
