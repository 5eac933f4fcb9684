/* Google Benchmark's JSON. A phase of a case is a benchmark, and a launch is a repetition of it. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "db/exchange/writers.h"
#include "db/model/summary.h"

static void begin(Output *output, const Run *first)
{
    g_autoptr(json_t) context = json_pack("{ss}", "executable", "fftlab");
    /* Several runs have no one date or host. */
    if (output->runs == 1) {
        const char *const texts[][2] = {{"date", first->started},
                                        {"host_name", first->host},
                                        {"fftlab_run", first->uuid},
                                        {"fftlab_label", run_label(first)},
                                        {"fftlab_source", first->source}};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            if (texts[i][1])
                json_object_set_new(context, texts[i][0], json_string(texts[i][1]));
        const double cores = facts_number(first->facts, "cpu_usable_cores");
        if (cores >= 1 && cores <= G_MAXINT)
            json_object_set_new(context, "num_cpus", json_integer((int)cores));
    }
    fputs("{\"context\": ", output->stream);
    write_json_line(output->stream, context);
    fputs(", \"benchmarks\": [", output->stream);
}

static gboolean shares_backend(const Run *run, const Target *target)
{
    for (guint i = 0; i < run->targets->len; i++) {
        const Target *other = g_ptr_array_index(run->targets, i);
        if (other != target && strcmp(other->backend, target->backend) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Tools pair two files by name, and pool entries of one name. So a name has the run and the device only where
 * it would otherwise stand for several. */
static char *name_case(const Output *output, const Run *run, const Target *target, const CaseSpec *spec)
{
    const Problem *problem = &spec->problem;
    g_autofree char *shape = shape_to_text(&problem->shape);
    GString *name = g_string_new(NULL);
    if (output->runs > 1)
        g_string_append_printf(name, "run:%.8s/", run->uuid);
    if (shares_backend(run, target))
        g_string_append_printf(name, "device:%d/", target->ordinal);
    g_string_append_printf(name, "%s/%s/%s/batch:%" PRIu64 "/%s/%s", target->backend,
                           kind_names[problem->kind], shape, problem->batch,
                           precision_names[problem->precision], placement_names[problem->placement]);
    if (spec->threads)
        g_string_append_printf(name, "/threads:%d", spec->threads);
    if (spec->planner != PLANNER_NONE)
        g_string_append_printf(name, "/%s", planner_names[spec->planner]);
    if (spec->signal == SIGNAL_PAPER)
        g_string_append(name, "/signal:paper");
    if (spec->method != METHOD_STEADY)
        g_string_append_printf(name, "/method:%s", method_names[spec->method]);
    for (EACH_CASE_FIELD(field)) {
        g_autofree char *text = case_field_is_added(field) ? case_field_text(field, spec) : NULL;
        if (text && !field->incidental)
            g_string_append_printf(name, "/%s:%s", field->name, text);
    }
    return g_string_free(name, FALSE);
}

/* The format wants a CPU time too, and gets the same figure. */
static json_t *new_entry(const Output *output, const char *name, const Target *target, int repetitions,
                         guint iterations, double time_ms)
{
    return json_pack("{ss si si ss ss si si si sf sf ss ss}", "name", name, "family_index",
                     (int)output->families, "per_family_instance_index", 0, "run_name", name, "run_type",
                     "iteration", "repetitions", repetitions, "threads", 1, "iterations", (int)iterations,
                     "real_time", time_ms, "cpu_time", time_ms, "time_unit", "ms", "label", target->device);
}

static void write_phase(Output *output, const char *stem, const Target *target, const Case *item, Phase phase)
{
    Summary summary;
    if (!summary_of_phase(item, phase, &summary))
        return;
    g_autofree char *name = g_strdup_printf("%s/%s", stem, phase_names[phase]);
    int repetition = 0;
    for (guint i = 0; i < item->attempts->len; i++) {
        const Attempt *attempt = g_ptr_array_index(item->attempts, i);
        const GArray *samples = attempt->samples_ms[phase];
        if (attempt->status != STATUS_OK || !samples)
            continue;
        g_autoptr(json_t) entry =
            new_entry(output, name, target, summary.launches, samples->len, summary_quantile(samples, 0.5));
        json_object_set_new(entry, "repetition_index", json_integer(repetition++));
        write_json_entry(output, entry);
    }
    if (summary.launches > 1) {
        g_autoptr(json_t) entry =
            new_entry(output, name, target, summary.launches, (guint)summary.launches, summary.median_ms);
        g_autofree char *median = g_strconcat(name, "_median", NULL);
        g_autoptr(json_t) aggregate = json_pack("{ss ss ss ss}", "name", median, "run_type", "aggregate",
                                                "aggregate_name", "median", "aggregate_unit", "time");
        json_object_update(entry, aggregate);
        write_json_entry(output, entry);
    }
    output->families++;
}

/* As Google Benchmark writes a benchmark that did not run: no iterations, and the reason. */
static void write_failure(Output *output, const char *name, const Target *target, const Case *item)
{
    const Status status = case_status(item);
    const char *message = NULL;
    for (guint i = 0; i < item->attempts->len && !message; i++) {
        const Attempt *attempt = g_ptr_array_index(item->attempts, i);
        message = attempt->status == status ? attempt->message : NULL;
    }
    g_autofree char *reason = g_strjoin(": ", status_names[status], message, NULL);
    const gboolean failed = status_is_failure(status);
    g_autoptr(json_t) entry = new_entry(output, name, target, 1, 0, 0);
    json_object_set_new(entry, failed ? "error_occurred" : "skipped", json_true());
    json_object_set_new(entry, failed ? "error_message" : "skip_message", json_string(reason));
    write_json_entry(output, entry);
    output->families++;
}

static void write_case(Output *output, const Run *run, const Target *target, const Case *item)
{
    g_autofree char *name = name_case(output, run, target, &item->spec);
    if (case_status(item) == STATUS_OK)
        for (Phase phase = 0; phase < PHASE_COUNT; phase++)
            write_phase(output, name, target, item, phase);
    else if (item->attempts->len)
        write_failure(output, name, target, item);
}

const Writer gbench_writer = {.begin = begin, .write_case = write_case, .end = "\n]}\n"};
