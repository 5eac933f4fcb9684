/* The samples format. A case that did not work has no times, only a row for each launch that went wrong. */
#include <math.h>

#include "base/delimited.h"
#include "base/spelling.h"
#include "db/exchange/writers.h"

/* The columns of the fields of a case, or with no `spec` their names. Each is preceded by a comma. */
static char *field_cells(const CaseSpec *spec, gboolean added)
{
    GString *cells = g_string_new(NULL);
    for (EACH_CASE_FIELD(field)) {
        g_autofree char *text = spec ? case_field_text(field, spec) : g_strdup(field->name);
        if (case_field_is_added(field) == added)
            delimited_append(g_string_append_c(cells, ','), text);
    }
    return g_string_free(cells, FALSE);
}

static void begin(Output *output, const Run *first G_GNUC_UNUSED)
{
    g_autofree char *fields = field_cells(NULL, FALSE), *added = field_cells(NULL, TRUE);
    fprintf(output->stream,
            "run,label,started,host,source,device,device_uuid,driver,backend,library_version%s,"
            "tuned,launch,status,relative_error,stage,message,phase,time_ms%s\n",
            fields, added);
}

static void write_attempt(FILE *stream, const Run *run, const Target *target, const CaseSpec *spec,
                          const Attempt *attempt)
{
    g_autoptr(GString) row = g_string_new(run->uuid);
    const char *const texts[] = {run_label(run), run->started,    run->host,
                                 run->source,    target->device,  target->device_uuid,
                                 target->driver, target->backend, target->library_version};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        delimited_append(g_string_append_c(row, ','), texts[i]);

    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *fields = field_cells(spec, FALSE), *added = field_cells(spec, TRUE);
    const double tuned = facts_number(attempt->facts, "tuned");
    const char *mark = tuned > 0 ? "1" : "0";
    g_string_append_printf(
        row, "%s,%s,%d,%s,%s", fields, isnan(tuned) ? "" : mark, attempt->launch,
        status_names[attempt->status],
        isfinite(attempt->relative_error) ? spelling_write_number(attempt->relative_error, buffer) : "");
    delimited_append(g_string_append_c(row, ','), attempt->stage);
    delimited_append(g_string_append_c(row, ','), attempt->message);
    if (attempt->status != STATUS_OK) {
        fprintf(stream, "%s,,%s\n", row->str, added);
        return;
    }
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        const GArray *samples = attempt->samples_ms[phase];
        for (guint i = 0; samples && i < samples->len; i++)
            fprintf(stream, "%s,%s,%s%s\n", row->str, phase_names[phase],
                    spelling_write_number(g_array_index(samples, double, i), buffer), added);
    }
}

static void write_case(Output *output, const Run *run, const Target *target, const Case *item)
{
    const gboolean worked = case_status(item) == STATUS_OK;
    for (guint i = 0; i < item->attempts->len; i++) {
        const Attempt *attempt = g_ptr_array_index(item->attempts, i);
        if (worked || attempt->status != STATUS_OK)
            write_attempt(output->stream, run, target, &item->spec, attempt);
    }
}

const Writer csv_writer = {.begin = begin, .write_case = write_case, .end = ""};
