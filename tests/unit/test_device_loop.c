/* What the measuring loop does on a device alone: placements, queues and graphs. FFTW plays the device. */
#include <math.h>

#include "base/error.h"
#include "bench/worker/input.h"
#include "bench/worker/trial.h"
#include "tests/unit/faulty_fftw.h"

static GHashTable *places; /* the outputs that calls have gone to */
static int queue_turns;
static int allocations, refused_allocation; /* counted from the first sample; 0 refuses none */
static int graph_launches;
static gboolean captured, in_graph_span;

static enum {
    GRAPH_SOUND,
    GRAPH_REFUSED,
    GRAPH_UNGATED,
    GRAPH_IDLE,
    GRAPH_LOSES_THE_END,
    GRAPH_OF_LONG_LOOP
} graph_fault;

/* The last call, which a graph repeats. */
static Plan *last_plan;
static Operands last_operands;

static void *allocate_or_refuse(uint64_t bytes, GError **error)
{
    if (watched->samples_ms[PHASE_EXECUTE] && ++allocations == refused_allocation) {
        error_set(error, ERROR_NO_MEMORY, "another process took it");
        return NULL;
    }
    return fftw_backend.runtime->allocate(bytes, error);
}

static gboolean begin_capture(void)
{
    return TRUE;
}

static Graph *end_capture(void)
{
    return g_malloc(1);
}

static gboolean launch_graph(const Graph *graph, GError **error)
{
    if (graph_fault == GRAPH_REFUSED)
        return error_set(error, ERROR_ENVIRONMENT, "no room for the graph");
    in_graph_span = graph_launches++ > 0;
    if (graph_fault != GRAPH_IDLE)
        fftw_backend.execute(last_plan, &last_operands, 1, NULL);
    if (graph_fault == GRAPH_LOSES_THE_END)
        ((char *)last_operands.out)[problem_output_bytes(&last_plan->problem) - 1] ^= 1;
    return TRUE;
}

static void describe_graph(const Graph *graph, Facts *facts)
{
    facts_set_integer(facts, "kernel_count", 1);
}

static void free_graph(Graph *graph)
{
    g_free(graph);
}

static void describe_loop(const Plan *plan, Facts *facts)
{
    facts_set_integer(facts, "library_calls", graph_fault == GRAPH_OF_LONG_LOOP ? 100000 : 1);
}

static guint all_calls, calls_at_reading, fewest_queued = G_MAXUINT;

/* Each call takes 2 J. */
static double read_energy(void)
{
    if (calls_at_reading)
        fewest_queued = MIN(fewest_queued, all_calls - calls_at_reading);
    calls_at_reading = all_calls;
    return 2.0 * all_calls;
}

static gboolean execute_and_note(Plan *plan, const Operands *operands, guint count, GError **error)
{
    all_calls += count;
    g_hash_table_add(places, operands[0].out);
    last_plan = plan;
    last_operands = operands[0];
    return execute(plan, operands, count, error);
}

static gboolean short_and_scattered;

/* Every span takes 0.1 ms a call on every other queue, and a tenth more on the rest. */
static gboolean end_span(double *elapsed_ms, gboolean *gated, GError **error)
{
    *elapsed_ms = short_and_scattered ? 0.003 + 0.0001 * (queue_turns % 7) : queue_turns % 2 ? 0.11 : 0.1;
    *gated = !(in_graph_span && graph_fault == GRAPH_UNGATED);
    in_graph_span = FALSE;
    return TRUE;
}

static void next_queue(void)
{
    queue_turns++;
}

static uint64_t little_is_free(void)
{
    return 8 << 20;
}

static gboolean measure_on_device(Job *job, uint64_t (*free_bytes)(void), GError **error)
{
    Runtime runtime = *fftw_backend.runtime;
    runtime.is_host = FALSE;
    runtime.span_end = end_span;
    runtime.next_queue = next_queue;
    runtime.energy_j = read_energy;
    runtime.allocate = allocate_or_refuse;
    runtime.capture_begin = begin_capture;
    runtime.capture_end = end_capture;
    runtime.graph_launch = launch_graph;
    runtime.graph_describe = describe_graph;
    runtime.graph_free = free_graph;
    runtime.free_bytes = free_bytes ? free_bytes : runtime.free_bytes;
    Backend backend = fftw_backend;
    backend.runtime = &runtime;
    backend.prepare_plan = count_plan;
    backend.execute = execute_and_note;
    backend.describe_plan = describe_loop;
    backend.can_be_captured = captured;
    const DeviceTraits traits = {.sample_ms = 0.01, .most_calls = 1, .placement_matters = TRUE};
    g_autofree void *input = input_new(&job->spec, job->settings.seed, NULL);
    true_input = input;
    job->settings.budget_ms = 1e6;
    places = g_hash_table_new(NULL, NULL);
    allocations = graph_launches = 0;
    watched = job->attempt;
    const gboolean measured = measure_phases(&backend, &traits, job, error);
    watched = NULL;
    return measured;
}

/* Each sample is half of one kind of queue, and half of the other. */
static void assert_queues_are_mixed(const Attempt *attempt)
{
    const GArray *samples_ms = attempt->samples_ms[PHASE_EXECUTE];
    for (guint i = 0; i < samples_ms->len; i++)
        g_assert_cmpfloat(fabs(g_array_index(samples_ms, double, i) - 0.105), <, 1e-9);
}

static void test_the_device_has_work_while_its_energy_is_read(void)
{
    fault = SOUND;
    Job job = job_for((Problem){KIND_C2C, {1, {64}}, 3, PRECISION_SINGLE, .placement = PLACEMENT_OUT});
    job.settings.energy = TRUE;
    g_assert_true(measure_on_device(&job, NULL, NULL));
    g_assert_cmpfloat(facts_number(job.attempt->facts, "joules"), ==, 2);
    g_assert_cmpfloat(facts_number(job.attempt->facts, "watts"), >, 0);
    g_assert_cmpfloat(fewest_queued * 0.105, >=, 20);
    g_hash_table_unref(places);
    attempt_free(job.attempt);
}

static void test_a_short_call_takes_ten_samples(void)
{
    fault = SOUND;
    short_and_scattered = TRUE;
    Job job = job_for((Problem){KIND_C2C, {1, {64}}, 3, PRECISION_SINGLE, .placement = PLACEMENT_OUT});
    g_assert_true(measure_on_device(&job, NULL, NULL));
    g_assert_cmpuint(job.attempt->samples_ms[PHASE_EXECUTE]->len, ==, 10);
    g_assert_null(facts_find(job.attempt->facts, "placements"));
    short_and_scattered = FALSE;
    g_hash_table_unref(places);
    attempt_free(job.attempt);
}

static void test_a_device_is_sampled_in_several_places(void)
{
    for (int i = 0; i < 10; i++) {
        fault = i < 8 ? SOUND : i == 8 ? STOPS_AFTER_ONE_CALL : SPOILS_ONE_ITEM;
        Job job = job_for((Problem){i % 4, {1, {4096}}, 3, PRECISION_SINGLE, .placement = i / 4 % 2});
        g_assert_cmpint(measure_on_device(&job, NULL, NULL), ==, fault == SOUND);
        g_assert_cmpfloat(facts_number(job.attempt->facts, "placements"), ==, 6);
        g_assert_cmpuint(g_hash_table_size(places), >=, 2);
        assert_queues_are_mixed(job.attempt);
        g_assert_null(facts_find(job.attempt->facts, "control_ms"));
        g_hash_table_unref(places);
        attempt_free(job.attempt);
    }
    g_assert_cmpint(calls_on_spoiled_input, ==, 0);
}

static void test_a_case_that_fills_the_device_stays_in_one_place(void)
{
    fault = SOUND;
    Job job = job_for((Problem){KIND_C2C, {1, {4096}}, 3, PRECISION_SINGLE, .placement = PLACEMENT_OUT});
    job.settings.repeats = 2;
    g_assert_true(measure_on_device(&job, little_is_free, NULL));
    g_assert_null(facts_find(job.attempt->facts, "placements"));
    g_assert_cmpuint(job.attempt->samples_ms[PHASE_EXECUTE]->len, >=, 10);
    assert_queues_are_mixed(job.attempt);
    g_assert_cmpuint(job.attempt->samples_ms[PHASE_UPLOAD]->len, ==, 2);
    g_assert_cmpuint(job.attempt->samples_ms[PHASE_DOWNLOAD]->len, ==, 2);
    g_hash_table_unref(places);
    attempt_free(job.attempt);
}

/* A spacer, the input or the output, of the first move or of the second. */
static void test_a_move_that_runs_out_of_memory_costs_no_case(void)
{
    fault = SOUND;
    for (int i = 0; i < 12; i++) {
        Job job = job_for((Problem){KIND_R2C, {1, {4096}}, 3, PRECISION_SINGLE, .placement = i % 2});
        job.settings.repeats = 2;
        refused_allocation = 1 + i / 2;
        g_assert_true(measure_on_device(&job, NULL, NULL));
        g_assert_cmpfloat(facts_number(job.attempt->facts, "placements"), <=, 2);
        g_assert_cmpuint(job.attempt->samples_ms[PHASE_EXECUTE]->len, >=, 10);
        g_hash_table_unref(places);
        attempt_free(job.attempt);
    }
    refused_allocation = 0;
    g_assert_cmpint(calls_on_spoiled_input, ==, 0);
}

static void test_a_troubled_graph_costs_only_its_phase(void)
{
    fault = SOUND;
    captured = TRUE;
    for (int i = 0; i < 4 * (GRAPH_OF_LONG_LOOP + 1); i++) {
        graph_fault = i / 4;
        Job job = job_for(
            (Problem){KIND_C2C, {1, {64}}, i % 2 ? 1 : 1200, PRECISION_SINGLE, .placement = i / 2 % 2});
        job.settings.repeats = 2;
        g_assert_true(measure_on_device(&job, little_is_free, NULL));
        g_assert_cmpint(job.attempt->samples_ms[PHASE_EXECUTE_GRAPH] != NULL, ==, graph_fault == GRAPH_SOUND);
        g_assert_cmpint(facts_find(job.attempt->facts, "graph_differs") != NULL, ==,
                        graph_fault == GRAPH_IDLE || graph_fault == GRAPH_LOSES_THE_END);
        g_assert_nonnull(job.attempt->samples_ms[PHASE_EXECUTE_COLD]);
        g_assert_cmpfloat(facts_number(job.attempt->facts, "gated"), ==, 1);
        g_assert_cmpint(facts_find(job.attempt->facts, "kernel_count") == NULL, ==,
                        graph_fault == GRAPH_OF_LONG_LOOP);
        g_hash_table_unref(places);
        attempt_free(job.attempt);
    }
    graph_fault = GRAPH_SOUND;
    captured = FALSE;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_true(library_load(NULL, NULL));
    g_test_add_func("/device-loop/short-call", test_a_short_call_takes_ten_samples);
    g_test_add_func("/device-loop/energy", test_the_device_has_work_while_its_energy_is_read);
    g_test_add_func("/device-loop/placements", test_a_device_is_sampled_in_several_places);
    g_test_add_func("/device-loop/one-place", test_a_case_that_fills_the_device_stays_in_one_place);
    g_test_add_func("/device-loop/failed-move", test_a_move_that_runs_out_of_memory_costs_no_case);
    g_test_add_func("/device-loop/troubled-graph", test_a_troubled_graph_costs_only_its_phase);
    return g_test_run();
}
