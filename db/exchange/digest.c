#include "db/exchange/digest.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "db/exchange/readers.h"
#include "db/model/codec.h"

static void add_bytes(GChecksum *sum, const char *text, size_t length)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)length);
    g_checksum_update(sum, (const guchar *)"", 1);
}

static void add_text(GChecksum *sum, const char *text)
{
    add_bytes(sum, text ? text : "", text ? strlen(text) : 0);
}

static void add_version(GChecksum *sum, const char *version)
{
    if (version && g_str_has_suffix(version, ".0"))
        add_bytes(sum, version, strlen(version) - 2);
    else
        add_text(sum, version);
}

/* A spreadsheet keeps 15 digits. */
static void add_number(GChecksum *sum, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    add_text(sum, g_ascii_formatd(text, sizeof text, "%.15g", value));
}

static void add_attempt(GChecksum *sum, const Attempt *attempt)
{
    add_number(sum, attempt->launch);
    add_text(sum, status_names[attempt->status]);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        const GArray *samples = attempt->samples_ms[phase];
        if (!samples || phase == PHASE_TOTAL) /* the first digests were made without it */
            continue;
        g_autofree double *sorted = g_new(double, samples->len);
        memcpy(sorted, samples->data, samples->len * sizeof *sorted);
        gsl_sort(sorted, 1, samples->len);
        add_text(sum, phase_names[phase]);
        for (guint i = 0; i < samples->len; i++)
            add_number(sum, sorted[i]);
    }
}

static void add_case(GChecksum *sum, const Case *item)
{
    const CaseSpec *spec = &item->spec;
    g_autofree char *shape = shape_to_text(&spec->problem.shape);
    g_autofree char *variant = case_spec_variant(spec);
    add_text(sum, kind_names[spec->problem.kind]);
    add_text(sum, shape);
    add_number(sum, (double)spec->problem.batch);
    add_text(sum, precision_names[spec->problem.precision]);
    add_text(sum, placement_names[spec->problem.placement]);
    add_text(sum, method_names[spec->method]);
    add_text(sum, planner_names[spec->planner]);
    add_number(sum, spec->threads);
    if (variant)
        add_text(sum, variant);
    for (guint i = 0; i < item->attempts->len; i++)
        add_attempt(sum, g_ptr_array_index(item->attempts, i));
}

char *digest_measurements(const Run *run)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    add_text(sum, facts_text(run->facts, FACT_IMPORT_NAME));
    add_text(sum, run->host);
    for (guint t = 0; t < run->targets->len; t++) {
        const Target *target = g_ptr_array_index(run->targets, t);
        add_text(sum, target->backend);
        add_text(sum, target->device);
        add_text(sum, target->device_uuid);
        add_version(sum, target->driver);
        add_version(sum, target->library_version);
        for (guint c = 0; c < target->cases->len; c++)
            add_case(sum, g_ptr_array_index(target->cases, c));
    }
    return g_strndup(g_checksum_get_string(sum), 32);
}

static gboolean texts_conflict(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

/* A spreadsheet may round an error to one digit, or to nothing. */
static gboolean attempts_agree(const Attempt *a, const Attempt *b)
{
    const double least = fmin(a->relative_error, b->relative_error);
    return !(least > 0 && fmax(a->relative_error, b->relative_error) > 1.5 * least) &&
           !texts_conflict(a->stage, b->stage) && !texts_conflict(a->message, b->message);
}

static gboolean cases_agree(const Case *a, const Case *b)
{
    gboolean agree = case_spec_compare(&a->spec, &b->spec) == 0 && case_is_tuned(a) == case_is_tuned(b) &&
                     a->attempts->len == b->attempts->len;
    for (guint i = 0; agree && i < a->attempts->len; i++)
        agree = attempts_agree(a->attempts->pdata[i], b->attempts->pdata[i]);
    return agree;
}

gboolean digest_confirm(const Run *a, const Run *b)
{
    gboolean agree = a->targets->len == b->targets->len;
    for (guint t = 0; agree && t < a->targets->len; t++) {
        const GPtrArray *ours = ((const Target *)a->targets->pdata[t])->cases;
        const GPtrArray *theirs = ((const Target *)b->targets->pdata[t])->cases;
        agree = ours->len == theirs->len;
        for (guint c = 0; agree && c < ours->len; c++)
            agree = cases_agree(ours->pdata[c], theirs->pdata[c]);
    }
    return agree;
}

gboolean digest_dates_conflict(const char *a, const char *b)
{
    g_autoptr(GDateTime) one = a ? g_date_time_new_from_iso8601(a, NULL) : NULL;
    g_autoptr(GDateTime) other = b ? g_date_time_new_from_iso8601(b, NULL) : NULL;
    if (!one || !other)
        return FALSE;
    const gboolean day_only = strstr(a, "T00:00:00.000000") || strstr(b, "T00:00:00.000000");
    return ABS(g_date_time_difference(one, other)) >= (day_only ? G_TIME_SPAN_DAY : G_TIME_SPAN_MINUTE);
}

static int add_json(const char *bytes, size_t length, void *sum)
{
    g_checksum_update(sum, (const guchar *)bytes, (gssize)length);
    return 0;
}

/* The first release did not read gearshifft's total, and a file keeps the id that it got then. */
static void drop_totals(json_t *run)
{
    const json_t *targets = json_object_get(run, "targets");
    for (size_t t = 0; t < json_array_size(targets); t++) {
        const json_t *cases = json_object_get(json_array_get(targets, t), "cases");
        for (size_t c = 0; c < json_array_size(cases); c++) {
            const json_t *attempt = json_array_get(json_object_get(json_array_get(cases, c), "attempts"), 0);
            json_object_del(json_object_get(attempt, "samples_ms"), phase_names[PHASE_TOTAL]);
        }
    }
}

char *digest_uuid(const Run *run)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(json_t) json = codec_write_run(run);
    if (strcmp(run->source, "gearshifft") == 0)
        drop_totals(json);
    json_dump_callback(json, add_json, sum, JSON_COMPACT | JSON_SORT_KEYS);
    const char *hex = g_checksum_get_string(sum);
    /* Version 8 is the one for UUIDs of one's own making. */
    return g_strdup_printf("%.8s-%.4s-8%.3s-8%.3s-%.12s", hex, hex + 8, hex + 12, hex + 15, hex + 18);
}
