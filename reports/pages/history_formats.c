/* A history in words, tables and records. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "reports/pages/formats.h"
#include "reports/pages/page.h"
#include "reports/pages/records.h"
#include "reports/pages/wording.h"

enum { MOST_STEPS_AT_ONCE = 8, FEW_TRACKS = 8 };

static void print_versions(Page *page, const Timeline *timeline)
{
    g_autoptr(GPtrArray) cells = strings_new((const char *const[]){"version", "runs", "from", "to", NULL});
    for (guint start = 0, end; start < timeline->sittings->len; start = end) {
        end = timeline_version_end(timeline, start);
        g_ptr_array_add(cells, sitting_version(timeline->sittings->pdata[start]));
        strings_add(cells, "%u", end - start);
        g_ptr_array_add(cells, sitting_when(timeline->sittings->pdata[start]));
        g_ptr_array_add(cells,
                        end - start > 1 ? sitting_when(timeline->sittings->pdata[end - 1]) : g_strdup(""));
    }
    page_table(page, "lrll", cells);
}

/* Each track's geometric mean under each version. */
static void print_levels(Page *page, const Timeline *timeline)
{
    g_autoptr(GPtrArray) cells =
        strings_new((const char *const[]){"case", "phase", "version", "level", "ratio", NULL});
    for (guint i = 0; i < timeline->tracks->len; i++) {
        const Track *track = timeline->tracks->pdata[i];
        const Observation *const *observations = (const Observation *const *)track->observations->pdata;
        double first = NAN;
        for (guint j = 0; j < track->observations->len;) {
            const Sitting *sitting = observations[j]->sitting;
            const guint end = timeline_version_end(timeline, timeline_index(timeline, sitting));
            Moments levels = {0};
            for (; j < track->observations->len && timeline_index(timeline, observations[j]->sitting) < end;
                 j++)
                moments_add(&levels, observation_level(observations[j], track->phase));
            strings_add(cells, "%s", isnan(first) ? track->subject->text : "");
            strings_add(cells, "%s", isnan(first) ? rule_phase_name(track->phase) : "");
            first = isnan(first) ? levels.mean : first;
            g_ptr_array_add(cells, sitting_version(sitting));
            g_ptr_array_add(cells, wording_value(exp(levels.mean), track->subject->unit));
            strings_add(cells, "%.3f", exp(levels.mean - first));
        }
    }
    page_table(page, "lllrr", cells);
}

static void add_step_cells(GPtrArray *cells, const Step *step)
{
    const Change *change = &step->change;
    strings_add(cells, "%s", change->subject->text);
    strings_add(cells, "%s", step->track ? rule_phase_name(change->phase) : "status");
    g_ptr_array_add(cells, step->track ? g_strdup_printf("%.3f", change_ratio(change)) : g_strdup(""));
    g_ptr_array_add(cells, step->track ? wording_interval(change) : g_strdup(""));
    strings_add(cells, "%s%s", step_verdict(step),
                step->track && !change_is_confirmed(change) ? ", unconfirmed" : "");
    g_ptr_array_add(cells, step_sequel(step));
}

/* Prints the steps from `start` on that share its place and its cause, and gives the index after them. */
static guint print_steps_at(Page *page, const Timeline *timeline, guint start, guint most)
{
    const Step *first = timeline->steps->pdata[start];
    g_autofree char *when = sitting_when(first->after->sitting);
    g_autofree char *cause = step_cause(first);
    g_autofree char *heading =
        g_strdup_printf("From %s (run %.8s): %s", when, first->after->sitting->run->uuid, cause);
    page_paragraph(page, heading);

    g_autoptr(GPtrArray) cells = strings_new(
        (const char *const[]){"case", "phase", "ratio", "95% interval", "verdict", "later", NULL});
    guint end = start;
    for (; end < timeline->steps->len; end++) {
        const Step *step = timeline->steps->pdata[end];
        g_autofree char *its_cause = step_cause(step);
        if (step->after->sitting != first->after->sitting || strcmp(its_cause, cause) != 0)
            break;
        if (end - start < most)
            add_step_cells(cells, step);
    }
    page_table(page, "llrrll", cells);
    if (end - start > most) {
        g_autofree char *more =
            g_strdup_printf("... and %u more; --all lists everything.", end - start - most);
        page_paragraph(page, more);
    }
    return end;
}

static void print_timeline(Page *page, const Timeline *timeline, gboolean all)
{
    const guint steps = timeline->steps->len;
    g_autofree char *title = timeline_title(timeline);
    g_autofree char *heading =
        g_strdup_printf("%s: %u %s in %u runs, in order of %s", title, steps, plural(steps, "step", "steps"),
                        timeline->sittings->len, timeline->by_version ? "version" : "time");
    page_heading(page, heading);
    print_versions(page, timeline);
    if (all || timeline->tracks->len <= FEW_TRACKS)
        print_levels(page, timeline);
    for (guint i = 0; i < steps;)
        i = print_steps_at(page, timeline, i, all ? G_MAXUINT : MOST_STEPS_AT_ONCE);
}

static json_t *record_step(const Step *step)
{
    const Sitting *sitting = step->after->sitting;
    g_autofree char *cause = step_cause(step);
    json_t *record = record_new(sitting, step->change.subject);
    record_set_text(record, "run", sitting->run->uuid);
    record_set_text(record, "label", run_label(sitting->run));
    record_set_text(record, "started", sitting->run->started);
    record_set_text(record, "driver", sitting->target->driver);
    record_set_text(record, "library_version", sitting->target->library_version);
    record_set_text(record, "cause", cause);
    json_object_set_new(record, "differences", differences_to_json(step->causes));
    record_set_text(record, "fixed_in_run",
                    step->undone_by ? step->undone_by->after->sitting->run->uuid : NULL);
    record_set_text(record, "phase", "status");
    record_set_text(record, "verdict", step_verdict(step));
    if (step->track)
        record_set_change(record, &step->change);
    return record;
}

static void print_records(const History *history, Format format, FILE *stream)
{
    static const char *const columns[] = {"run",   "label",        "started",  "driver", "library_version",
                                          "cause", "fixed_in_run", "evidence", "phase",  "ratio",
                                          "low",   "high",         "verdict",  NULL};
    g_autoptr(json_t) steps = json_array();
    for (guint i = 0; i < history->timelines->len; i++) {
        const Timeline *timeline = history->timelines->pdata[i];
        for (guint j = 0; j < timeline->steps->len; j++)
            json_array_append_new(steps, record_step(timeline->steps->pdata[j]));
    }
    if (format == FORMAT_JSON) {
        g_autoptr(json_t) document =
            json_pack("{sf sO}", "threshold", history->options.threshold, "steps", steps);
        records_print_json(document, stream);
        return;
    }
    record_print_csv(NULL, columns, stream);
    for (size_t i = 0; i < json_array_size(steps); i++)
        record_print_csv(json_array_get(steps, i), columns, stream);
}

void history_print(const History *history, Format format, gboolean all, FILE *stream)
{
    Page page = {.stream = stream, .markdown = format == FORMAT_MARKDOWN};
    if (format == FORMAT_CSV || format == FORMAT_JSON)
        print_records(history, format, stream);
    else
        for (guint i = 0; i < history->timelines->len; i++)
            print_timeline(&page, history->timelines->pdata[i], all);
}
