#include "reports/pages/records.h"

#include <math.h>
#include <string.h>

#include "base/delimited.h"
#include "reports/pages/wording.h"

enum { DIGITS = 7 }; /* of a number in JSON */

static const char *const case_columns[] = {"device", "device_uuid", "backend",   "kind",    "shape",
                                           "batch",  "precision",   "placement", "threads", "planner",
                                           "signal", "method",      "reading",   NULL};

void record_set_text(json_t *record, const char *key, const char *text)
{
    json_t *value = json_string(text);
    json_object_set_new_nocheck(record, key, value ? value : json_null());
}

void record_set_number(json_t *record, const char *key, double number)
{
    json_object_set_new_nocheck(record, key, isfinite(number) ? json_real(number) : json_null());
}

static void set_count(json_t *record, const char *key, uint64_t count)
{
    json_object_set_new_nocheck(record, key, count ? json_integer((json_int_t)count) : json_null());
}

json_t *record_new(const Sitting *sitting, const Subject *subject)
{
    json_t *record = json_object();
    record_set_text(record, "device", sitting->target->device);
    record_set_text(record, "device_uuid", sitting->target->device_uuid);
    record_set_text(record, "backend", sitting->target->backend);
    if (subject->probe) {
        record_set_text(record, "reading", subject->text);
        return record;
    }
    const CaseSpec *spec = &subject->spec;
    g_autofree char *shape = shape_to_text(&spec->problem.shape);
    record_set_text(record, "kind", kind_names[spec->problem.kind]);
    record_set_text(record, "shape", shape);
    set_count(record, "batch", spec->problem.batch);
    record_set_text(record, "precision", precision_names[spec->problem.precision]);
    record_set_text(record, "placement", placement_names[spec->problem.placement]);
    set_count(record, "threads", (uint64_t)spec->threads);
    record_set_text(record, "planner", spec->planner == PLANNER_NONE ? NULL : planner_names[spec->planner]);
    record_set_text(record, "signal", spec->signal == SIGNAL_UNKNOWN ? NULL : signal_names[spec->signal]);
    record_set_text(record, "method", method_names[spec->method]);
    return record;
}

void record_set_change(json_t *record, const Change *change)
{
    record_set_text(record, "phase", rule_phase_name(change->phase));
    record_set_number(record, "ratio", change_ratio(change));
    record_set_number(record, "low", change->low);
    record_set_number(record, "high", change->high);
    record_set_text(record, "verdict", change_verdict_name(change));
    record_set_text(record, "evidence", evidence_names[change->evidence]);
    json_object_set_new_nocheck(record, "confirmed", json_boolean(change_is_confirmed(change)));
    record_set_number(record, "base", change->base_value);
    record_set_number(record, "new", change->new_value);
    record_set_text(record, "unit", change->subject->unit);
    record_set_text(record, "replicate", change->by_run ? "run" : "launch");
    set_count(record, "base_replicates", (uint64_t)change->base_count);
    set_count(record, "new_replicates", (uint64_t)change->new_count);
    record_set_number(record, "p_value", isnan(change->low) ? NAN : change->p_value);
    record_set_number(record, "least_effect", change->least);
}

void record_print_csv(json_t *record, const char *const *columns, FILE *stream)
{
    g_autoptr(GString) line = g_string_new(NULL);
    const char *const *const lists[] = {case_columns, columns};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (const char *const *column = lists[list]; *column; column++) {
            json_t *value = json_object_get(record, *column);
            if (!record || json_is_string(value))
                delimited_append(line, record ? json_string_value(value) : *column);
            else if (json_is_number(value))
                g_string_append_printf(line, json_is_real(value) ? "%.6g" : "%.0f", json_number_value(value));
            g_string_append_c(line, ',');
        }
    }
    line->str[line->len - 1] = '\n';
    fputs(line->str, stream);
}

void records_print_json(json_t *document, FILE *stream)
{
    g_autofree char *text = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    fprintf(stream, "%s\n", text);
}

json_t *differences_to_json(const GPtrArray *differences)
{
    json_t *list = json_array();
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        json_array_append_new(list, json_pack("{ss ss ss}", "name", difference->name, "base",
                                              difference->base, "new", difference->new));
    }
    return list;
}

static json_t *record_row(const Row *row, const Comparison *comparison)
{
    json_t *record = record_new(pair_sitting(row->pair), row->change.subject);
    record_set_change(record, &row->change);
    record_set_number(record, "detectable", row->reach);
    record_set_number(record, "first_ratio", row->first_ratio);
    json_object_set_new_nocheck(record, "regression", json_boolean(row_is_regression(row, comparison)));
    return record;
}

static json_t *record_finding(const Finding *finding)
{
    json_t *record = record_new(pair_sitting(finding->pair), finding->subject);
    record_set_text(record, "phase",
                    finding->kind == FINDING_ACCURACY    ? "relative_error"
                    : finding->kind == FINDING_WORKSPACE ? "workspace"
                                                         : "status");
    record_set_number(record, "ratio", finding->ratio);
    record_set_text(record, "verdict", finding_names[finding->kind]);
    g_autofree char *text = finding_text(finding);
    record_set_text(record, "message", text);
    json_object_set_new_nocheck(record, "regression", json_boolean(finding->kind == FINDING_BROKEN));
    return record;
}

void comparison_print_csv(const Comparison *comparison, FILE *stream)
{
    static const char *const columns[] = {"evidence", "phase", "ratio", "low", "high", "verdict", NULL};
    const GPtrArray *rows = comparison->rows, *findings = comparison->findings;
    record_print_csv(NULL, columns, stream);
    for (guint i = 0; i < rows->len + findings->len; i++) {
        g_autoptr(json_t) record = i < rows->len ? record_row(rows->pdata[i], comparison)
                                                 : record_finding(findings->pdata[i - rows->len]);
        record_print_csv(record, columns, stream);
    }
}

static json_t *list_runs(const GPtrArray *sittings)
{
    json_t *list = json_array();
    for (guint i = 0; i < sittings->len; i++)
        json_array_append_new(list, json_string(((const Sitting *)sittings->pdata[i])->run->uuid));
    return list;
}

static json_t *list_pairs(const Comparison *comparison)
{
    json_t *list = json_array();
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const Pair *pair = comparison->pairs->pdata[i];
        g_autofree char *title = pair_title(pair);
        json_array_append_new(list, json_pack("{ss so so so sb sb so si}", "title", title, "base_runs",
                                              list_runs(pair->base), "new_runs", list_runs(pair->new),
                                              "recheck_runs", list_runs(pair->rechecks), "interleaved",
                                              pair->interleaved, "other_card", pair->other_card,
                                              "differences", differences_to_json(pair->differences),
                                              "plans_changed", (int)pair->plans_changed));
    }
    return list;
}

void comparison_print_json(const Comparison *comparison, FILE *stream)
{
    json_t *findings = json_array(), *notes = json_array();
    for (guint i = 0; i < comparison->findings->len; i++)
        json_array_append_new(findings, record_finding(comparison->findings->pdata[i]));
    g_autoptr(GPtrArray) sentences = wording_notes(comparison);
    for (guint i = 0; i < sentences->len; i++)
        json_array_append_new(notes, json_string(sentences->pdata[i]));
    g_autofree char *counts = wording_counts(comparison);
    g_autoptr(json_t) document =
        json_pack("{ss ss sf sb ss ss so so so}", "base", comparison->base_name, "new", comparison->new_name,
                  "threshold", comparison->options.threshold, "regression",
                  comparison_has_regression(comparison), "outcome", wording_outcome(comparison), "summary",
                  counts, "notes", notes, "pairs", list_pairs(comparison), "findings", findings);

    /* The results follow a line at a time: tens of thousands of them in one tree would double the time. */
    g_autofree char *head = json_dumps(document, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    fprintf(stream, "%.*s,\n \"results\": [", (int)(strlen(head) - strlen("\n}")), head);
    for (guint i = 0; i < comparison->rows->len; i++) {
        g_autoptr(json_t) record = record_row(comparison->rows->pdata[i], comparison);
        g_autofree char *line = json_dumps(record, JSON_REAL_PRECISION(DIGITS));
        fprintf(stream, "%s\n  %s", i ? "," : "", line);
    }
    fputs("\n ]\n}\n", stream);
}
