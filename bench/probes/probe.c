#include "bench/probes/probe.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "bench/worker/protocol.h"

typedef struct {
    const ProbeWorker *worker;
    void *device;
} Server;

Verdict verdict_ok(void)
{
    return (Verdict){.status = STATUS_OK};
}

Verdict verdict_of(Status status, const char *format, ...)
{
    Verdict verdict = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(verdict.message, sizeof verdict.message, format, arguments);
    va_end(arguments);
    return verdict;
}

Verdict verdict_within(double error, double bound)
{
    if (error <= bound)
        return verdict_ok();
    if (isnan(error))
        return verdict_of(STATUS_WRONG, "part of the output was not written, or is not a number");
    return verdict_of(STATUS_WRONG, "differs from the host's result by %.3g, where %.3g is allowed", error,
                      bound);
}

void probe_add(Readings *readings, const char *name, const Quantity *quantity, double x, double value,
               const Verdict *verdict)
{
    const gboolean ok = verdict->status == STATUS_OK;
    g_autofree char *full_name = g_strconcat(name, quantity->suffix, NULL);
    Reading *reading =
        reading_new(readings->probe, full_name, x, ok ? value : NAN, quantity->unit, quantity->better);
    reading->status = verdict->status;
    reading->message = ok ? NULL : g_utf8_make_valid(verdict->message, -1);
    g_ptr_array_add(readings->list, reading);
}

double probe_worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

double probe_to_float(double value)
{
    const volatile float narrow = (float)value;
    return narrow;
}

double probe_median(double *values, size_t count)
{
    gsl_sort(values, 1, count);
    return gsl_stats_median_from_sorted_data(values, 1, count);
}

static json_t *run_probe(Server *server, json_t *request, GError **error)
{
    const char *asked = json_string_value(json_object_get(request, "name"));
    g_auto(GStrv) words = g_strsplit(asked ? asked : "", " ", 2);
    const char *name = words[0];
    const Probe *probe = server->worker->probes;
    while (probe->name && g_strcmp0(probe->name, name) != 0)
        probe++;
    if (!probe->name) {
        error_set(error, ERROR_INPUT, "this worker has no probe '%s'", name ? name : "");
        return NULL;
    }
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)reading_free);
    Readings readings = {asked, list, words[1] ? words[1] : ""};
    protocol_stage(probe->name);
    if (!probe->run(server->device, &readings, error))
        return NULL;
    return protocol_readings_reply(list, (int)json_integer_value(json_object_get(request, "launch")));
}

static json_t *answer(const char *verb, json_t *request, void *context, GError **error)
{
    Server *server = context;
    if (strcmp(verb, "describe") == 0) {
        g_autoptr(GPtrArray) targets = server->worker->describe(server->worker->name, error);
        return targets ? protocol_targets_reply(targets) : NULL;
    }
    if (strcmp(verb, "open") == 0 && !server->device) {
        server->device =
            server->worker->open((int)json_integer_value(json_object_get(request, "device")), error);
        return server->device ? json_pack("{sb}", "opened", TRUE) : NULL;
    }
    if (strcmp(verb, "probe") == 0 && server->device)
        return run_probe(server, request, error);
    error_set(error, ERROR_INPUT, "a probe worker takes describe, open once, and then probe; not '%s' now",
              verb);
    return NULL;
}

int probe_serve(const ProbeWorker *worker)
{
    Server server = {worker, NULL};
    protocol_begin();
    protocol_serve(answer, &server);
    return 0;
}
