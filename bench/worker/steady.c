/* Times a plan that is in use: many calls back to back, each on intact input. */
#include <math.h>

#include "base/error.h"
#include "bench/worker/clock.h"
#include "bench/worker/control.h"
#include "bench/worker/energy.h"
#include "bench/worker/placement.h"
#include "bench/worker/protocol.h"
#include "bench/worker/replay.h"
#include "bench/worker/stopping.h"
#include "db/model/summary.h"

/* A device that has idled this long may have lowered its clocks, and gets this long to raise them. */
static const double idle_ms = 200, wake_up_ms = 50;

/* A shorter call is mostly the starting of its kernels, wherever its data lies. */
static const double least_moved_ms = 0.01;

/* Longer calls show neither which queue they are on, nor a first cache that has gone cold. */
static const double queue_felt_ms = 0.15, cache_felt_ms = 2;

/* Nor does a longer call show whether any cache had its data. */
static const double cache_dwarfed_ms = 50;

/* Of the budget. Beyond it, another launch tells more than further placements do. */
static const double placements_share = 0.5;

enum { SAMPLES_PER_PLACEMENT = 2, QUEUES_PER_SAMPLE = 2, SAMPLES_PER_CONTROL = 5 };

/* What the warm-up found. */
typedef struct {
    guint calls; /* in a sample */
    double call_ms;
    gboolean brisk; /* the budget has room for a sample */
} Pace;

static gboolean take_cold_sample(Ring *ring, double *call_ms, GError **error)
{
    const Trial *trial = ring->trial;
    *call_ms = 0;
    return ring_restore(ring, 1, error) && trial->runtime->evict(trial->problem, trial->operands, error) &&
           ring_time(ring, 1, call_ms, error);
}

static int64_t last_busy_ns;
static gboolean idled = TRUE; /* since the last warm-up */

void steady_note_work(int64_t start_ns)
{
    idled |= (double)(start_ns - last_busy_ns) / 1e6 > idle_ms;
    last_busy_ns = clock_ns();
}

/* Runs the plan for the warm-up time, and finds how many calls make a sample. */
static gboolean warm_up(Ring *ring, Pace *pace, GError **error)
{
    const DeviceTraits *traits = &ring->trial->traits;
    steady_note_work(clock_ns());
    /* Sides that take turns meet the same clocks, whatever those are. */
    const Job *job = ring->trial->job;
    const double warmup_ms = job->turns.sides ? 0 : fmax(job->settings.warmup_ms, idled ? wake_up_ms : 0);

    const int64_t start_ns = clock_ns();
    for (int round = 0; round < 2 || clock_ms_since(start_ns) < warmup_ms; round++) {
        double call_ms;
        if (!ring_sample(ring, pace->calls, &call_ms, error))
            return FALSE;
        pace->call_ms = fmin(pace->call_ms, call_ms);
        pace->calls = (guint)fmax(1, fmin(ceil(traits->sample_ms / pace->call_ms), traits->most_calls));
    }
    pace->brisk = pace->calls * pace->call_ms <= ring->trial->job->settings.budget_ms;
    last_busy_ns = clock_ns();
    idled = FALSE;
    return TRUE;
}

/* Queues come in a faster and a slower kind, and the median of such a mixture would be now one and now the
 * other. So a sample is the mean of two queues, unless the call is too long to show the difference. */
static gboolean take_mixed_sample(Ring *ring, const Pace *pace, double *call_ms, GError **error)
{
    const Runtime *runtime = ring->trial->runtime;
    if (!runtime->next_queue || pace->call_ms > queue_felt_ms)
        return ring_sample(ring, pace->calls, call_ms, error);
    *call_ms = 0;
    for (int i = 0; i < QUEUES_PER_SAMPLE; i++) {
        double part_ms;
        runtime->next_queue();
        if (!ring_sample(ring, pace->calls, &part_ms, error))
            return FALSE;
        *call_ms += part_ms / QUEUES_PER_SAMPLE;
    }
    return TRUE;
}

/* A machine's speed can change within milliseconds, so the control goes between the samples. A call that is
 * short enough to miss the cache that the control took from it is then made once untimed. */
static gboolean take_control(Ring *ring, const Pace *pace, GArray *controls_ms, GError **error)
{
    const double control_ms = control_time_ms();
    g_array_append_val(controls_ms, control_ms);
    double unused_ms;
    return pace->call_ms > cache_felt_ms || ring_sample(ring, 1, &unused_ms, error);
}

/* The samples of each kind, and the phase that they go to. */
typedef enum { SAMPLE_STEADY, SAMPLE_POISONED, SAMPLE_COLD, SAMPLE_GRAPH } SampleKind;
static const Phase sampled_phases[] = {PHASE_EXECUTE, PHASE_EXECUTE, PHASE_EXECUTE_COLD, PHASE_EXECUTE_GRAPH};

static gboolean sample_phase(Ring *ring, SampleKind kind, const Pace *pace, GError **error)
{
    const Job *job = ring->trial->job;
    const Phase phase = sampled_phases[kind];
    Effort effort = phase == PHASE_EXECUTE ? EFFORT_STEADY : EFFORT_OTHER(&job->settings);
    effort.brisk = pace->brisk;
    /* A short call scatters with its queues, and would always take the most. Suites have them by the
     * thousand. */
    if (ring->trial->runtime->next_queue && pace->call_ms < least_moved_ms)
        effort.most = MIN(effort.most, EFFORT_STEADY.least);
    protocol_stage(phase_names[phase]);
    g_autoptr(GArray) controls_ms = g_array_new(FALSE, FALSE, sizeof(double));
    const gboolean controlled = ring->trial->runtime->is_host && phase == PHASE_EXECUTE;
    const int64_t start_ns = clock_ns();
    for (guint taken = 0;
         !stopping_is_done(job->attempt->samples_ms[phase], clock_ms_since(start_ns), effort, &job->settings);
         taken++) {
        if (controlled && taken % SAMPLES_PER_CONTROL == 0 && !take_control(ring, pace, controls_ms, error))
            return FALSE;
        double call_ms;
        if (!(kind == SAMPLE_POISONED ? ring_sample_poisoned(ring, 1, &call_ms, error)
              : kind == SAMPLE_COLD   ? take_cold_sample(ring, &call_ms, error)
              : kind == SAMPLE_STEADY ? take_mixed_sample(ring, pace, &call_ms, error)
                                      : ring_sample(ring, pace->calls, &call_ms, error)))
            return FALSE;
        attempt_add_sample(job->attempt, phase, call_ms);
    }
    if (controlled) {
        const double last_ms = control_time_ms();
        g_array_append_val(controls_ms, last_ms);
        facts_set_real(job->attempt->facts, "control_ms", summary_quantile(controls_ms, 0.5));
    }
    return TRUE;
}

static gboolean sample_placement(Ring *ring, const Pace *pace, GArray *means_ms, GError **error)
{
    double mean_ms = 0;
    for (int i = 0; i < SAMPLES_PER_PLACEMENT; i++) {
        double call_ms;
        if (!take_mixed_sample(ring, pace, &call_ms, error))
            return FALSE;
        attempt_add_sample(ring->trial->job->attempt, PHASE_EXECUTE, call_ms);
        mean_ms += call_ms / SAMPLES_PER_PLACEMENT;
    }
    g_array_append_val(means_ms, mean_ms);
    return TRUE;
}

/* A card that has paused for a move stalls once, a millisecond or so after it starts again. */
static gboolean warm_up_again(Ring *ring, const Pace *pace, GError **error)
{
    gboolean sound = TRUE;
    double unused_ms;
    for (const int64_t start_ns = clock_ns();
         sound && clock_ms_since(start_ns) < ring->trial->job->settings.warmup_ms;)
        sound = ring_sample(ring, pace->calls, &unused_ms, error);
    return sound;
}

/* Memory that was free may since have gone to another process. The case then makes do with one place, and
 * `moved` is FALSE. */
static gboolean move(Ring *ring, const Pace *pace, Spacers *spacers, gboolean *moved, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *moved = placement_move(ring, spacers, &cause);
    if (cause && cause->code != ERROR_NO_MEMORY) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    return (*moved || placement_retreat(ring, spacers, error)) && warm_up_again(ring, pace, error);
}

/* Samples in one place agree far better than two places do, so the stopping rule counts places. */
static gboolean sample_placements(Ring *ring, const Pace *pace, GError **error)
{
    const Job *job = ring->trial->job;
    Effort effort = EFFORT_PLACEMENTS;
    effort.brisk = pace->brisk;
    g_autoptr(GArray) means_ms = g_array_new(FALSE, FALSE, sizeof(double));
    g_auto(Spacers) spacers = {.runtime = ring->trial->runtime};
    const int64_t start_ns = clock_ns();
    while (sample_placement(ring, pace, means_ms, error)) {
        facts_set_integer(job->attempt->facts, "placements", means_ms->len);
        if (stopping_is_done(means_ms, clock_ms_since(start_ns) / placements_share, effort, &job->settings))
            return TRUE;
        gboolean moved;
        if (!move(ring, pace, &spacers, &moved, error))
            break;
        if (!moved)
            return sample_phase(ring, SAMPLE_STEADY, pace, error);
    }
    return FALSE;
}

static gboolean sample_steadily(Ring *ring, Pace *pace, GError **error)
{
    if (!warm_up(ring, pace, error))
        return FALSE;
    return pace->call_ms >= least_moved_ms && placement_can_move(ring->trial)
               ? sample_placements(ring, pace, error)
               : sample_phase(ring, SAMPLE_STEADY, pace, error);
}

/* The fact `gated` speaks for every phase, so a later one whose median includes launch latency is dropped. */
static gboolean sample_later_phase(Ring *ring, SampleKind kind, const Pace *pace, GError **error)
{
    Attempt *attempt = ring->trial->job->attempt;
    GArray **samples_ms = &attempt->samples_ms[sampled_phases[kind]];
    ring->ungated_spans = 0;
    if (!sample_phase(ring, kind, pace, error))
        return FALSE;
    if (facts_number(attempt->facts, "gated") == 1 && 2 * ring->ungated_spans >= (*samples_ms)->len)
        g_clear_pointer(samples_ms, g_array_unref);
    return TRUE;
}

/* The calls of one span, as a graph. Its first launch uploads it, and so must not wait behind a span's hold.
 * A graph that cannot be launched costs the case only this phase. */
static gboolean sample_graph(Ring *ring, Pace pace, GBytes **replayed, GError **error)
{
    const Runtime *runtime = ring->trial->runtime;
    pace.calls = MIN(pace.calls, ring->count);
    ring->graph = operands_capture(ring->trial, ring->operands, pace.calls);
    if (!ring->graph)
        return TRUE;
    gboolean sampled = ring_restore(ring, pace.calls, error);
    if (sampled && runtime->graph_launch(ring->graph, NULL))
        sampled = runtime->wait(error) && sample_later_phase(ring, SAMPLE_GRAPH, &pace, error) &&
                  (*replayed = replay_output(ring, pace.calls, error));
    g_clear_pointer(&ring->graph, runtime->graph_free);
    return sampled;
}

static void record_conditions(const Ring *ring, guint calls)
{
    const Trial *trial = ring->trial;
    Facts *facts = trial->job->attempt->facts;
    if (trial->runtime->collect_load)
        trial->runtime->collect_load(facts);
    facts_set_integer(facts, "calls_per_sample", calls);
    if (!trial->runtime->is_host)
        facts_set_integer(facts, "gated", ring->ungated_spans == 0);
    if (trial->traits.cache_bytes)
        facts_set_integer(facts, "fits_cache",
                          problem_footprint_bytes(trial->problem) <= trial->traits.cache_bytes);
}

/* A CPU call that alone outlasts the budget has warmed up already and dwarfs any cache. To spare whole calls,
 * its samples are the poisoned ones. They are dropped if they show that only the first call was slow, through
 * page faults or a stall of the process. */
static gboolean sample_if_slow(Ring *ring, const Pace *pace, GError **error)
{
    const Job *job = ring->trial->job;
    GArray **samples_ms = job->attempt->samples_ms;
    const double slow_ms = fmax(job->settings.budget_ms, wake_up_ms);
    if (!ring->trial->runtime->is_host || summary_quantile(samples_ms[PHASE_EXECUTE_FIRST], 0) <= slow_ms)
        return TRUE;
    if (!sample_phase(ring, SAMPLE_POISONED, pace, error))
        return FALSE;
    if (summary_quantile(samples_ms[PHASE_EXECUTE], 0) <= slow_ms)
        g_clear_pointer(&samples_ms[PHASE_EXECUTE], g_array_unref);
    return TRUE;
}

gboolean steady_measure(Trial *trial, GError **error)
{
    const Job *job = trial->job;
    const Runtime *runtime = trial->runtime;
    protocol_stage(phase_names[PHASE_EXECUTE]);
    g_auto(Ring) ring = {.trial = trial};
    if (!ring_fill(&ring, error))
        return FALSE;

    Pace pace = {.calls = 1, .call_ms = INFINITY};
    if (!sample_if_slow(&ring, &pace, error))
        return FALSE;
    const gboolean slow = job->attempt->samples_ms[PHASE_EXECUTE] != NULL;
    if (!slow && !sample_steadily(&ring, &pace, error))
        return FALSE;
    record_conditions(&ring, pace.calls);
    if (slow)
        return TRUE;

    g_autoptr(GBytes) replayed = NULL;
    if (!sample_graph(&ring, pace, &replayed, error) ||
        (runtime->evict && !sample_later_phase(&ring, SAMPLE_COLD, &pace, error)))
        return FALSE;
    double unused_ms;
    protocol_stage(phase_names[PHASE_EXECUTE]);
    /* Energy comes last, since a second at full power may lower the clocks. */
    return (!job->settings.energy || energy_measure(&ring, error)) &&
           ring_sample_poisoned(&ring, 1, &unused_ms, error) &&
           (!replayed || replay_judge(trial, replayed, error));
}

/* Where placement matters, a process is dear to start and has little bias. The noise is that of places and
 * queues, and a few cases have most of it, so the turns go to those. */
static gboolean has_enough_turns(const Trial *trial, guint taken)
{
    enum { LEAST = 4 * SAMPLES_PER_PLACEMENT, MOST = 4 * TURNS_USUAL };
    const double noise_percent = 0.15;
    if (!trial->traits.placement_matters)
        return taken >= TURNS_USUAL;
    return taken >= MOST ||
           (taken >= LEAST &&
            stopping_noise_percent(trial->job->attempt->samples_ms[PHASE_EXECUTE]) <= noise_percent);
}

gboolean steady_take_turns(Trial *trial, double first_call_ms, GError **error)
{
    const Job *job = trial->job;
    protocol_stage(phase_names[PHASE_EXECUTE]);
    g_auto(Ring) ring = {.trial = trial};
    g_auto(Spacers) spacers = {.runtime = trial->runtime};
    Pace pace = {.calls = 1, .call_ms = first_call_ms};
    if (!ring_fill(&ring, error) ||
        ((!trial->runtime->is_host || first_call_ms < cache_dwarfed_ms) && !warm_up(&ring, &pace, error)))
        return FALSE;

    gboolean moves = pace.call_ms >= least_moved_ms && placement_can_move(trial);
    double call_ms;
    for (guint taken = 0; turns_await(&job->turns, PHASE_EXECUTE, has_enough_turns(trial, taken)); taken++) {
        /* The other sides have taken the caches, and on a GPU the context. A move ends with a warm-up too. */
        const gboolean ready =
            moves && taken && taken % SAMPLES_PER_PLACEMENT == 0
                ? move(&ring, &pace, &spacers, &moves, error)
                : pace.call_ms >= cache_dwarfed_ms || ring_sample(&ring, pace.calls, &call_ms, error);
        if (!ready || !take_mixed_sample(&ring, &pace, &call_ms, error))
            return FALSE;
        attempt_add_sample(job->attempt, PHASE_EXECUTE, call_ms);
    }
    record_conditions(&ring, pace.calls);
    return ring_sample_poisoned(&ring, 1, &call_ms, error);
}
