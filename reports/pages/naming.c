#include "reports/pages/naming.h"

#include <math.h>
#include <string.h>

#include "base/format.h"
#include "db/model/catalog.h"

enum { MOST_CAUSES = 4 };

Percent percent(double fraction)
{
    Percent shown = {"over 10000%"};
    if (fraction < 100)
        g_snprintf(shown.text, sizeof shown.text, fraction >= 0.0995 ? "%.0f%%" : "%.2g%%", 100 * fraction);
    return shown;
}

void common_add_subject(Common *common, const Subject *subject)
{
    if (!subject->probe)
        common_add(common, &subject->spec);
}

static char *describe_subject(const Subject *subject, View view, const Common *common)
{
    if (subject->probe || (view == VIEW_ALL && !common))
        return g_strdup(subject->text);
    g_autofree char *name = case_name(&subject->spec, common);
    const gboolean signal = g_str_has_suffix(subject->text, SUBJECT_PAPERS_SIGNAL) &&
                            (!common || common->cases < 2 || common->varies[CASE_SIGNAL]);
    return g_strconcat(name, signal ? SUBJECT_PAPERS_SIGNAL : "", NULL);
}

char *subject_name(const Subject *subject, View view)
{
    return subject_name_among(subject, view, NULL);
}

char *subject_name_among(const Subject *subject, View view, const Common *common)
{
    g_autofree char *text = describe_subject(subject, view, common);
    GString *name = g_string_new(NULL);
    gboolean raised = FALSE;
    for (const char *at = text; *at; at++) {
        raised = raised && g_ascii_isdigit(*at);
        if (view == VIEW_REPORT && *at == '^' && g_ascii_isdigit(at[1]))
            raised = TRUE;
        else if (raised)
            g_string_append_unichar(name, g_utf8_get_char(g_utf8_offset_to_pointer("⁰¹²³⁴⁵⁶⁷⁸⁹", *at - '0')));
        else
            g_string_append_c(name, *at);
    }
    return g_string_free(name, FALSE);
}

char *device_run_short_uuid(const DeviceRun *device_run)
{
    const char *uuid = device_run->target->device_uuid;
    return uuid && strlen(uuid) >= 36 ? g_utf8_substring(uuid, 0, MIN(12, g_utf8_strlen(uuid, -1)))
                                      : g_strdup(uuid);
}

char *cohort_title(const Cohort *cohort)
{
    const Target *target = cohort_device_run(cohort)->target;
    g_autofree char *text = target_to_text(target);
    GString *title = g_string_new(text);
    if (cohort_is_of_slices(cohort) && !strstr(text, "MIG"))
        g_string_append(title, " (slices)");
    if (target->driver)
        g_string_append_printf(title, ", driver %s", target->driver);
    for (guint i = 0; cohort_facts[i]; i++) {
        g_autofree char *own = catalog_format(facts_find(target->facts, cohort_facts[i]));
        if (own && cohort->parted_by >> i & 1)
            g_string_append_printf(title, "; %s %s", catalog_find(cohort_facts[i])->label, own);
    }
    return g_string_free(title, FALSE);
}

static char *place_title(const DeviceRun *device_run, gboolean twin)
{
    g_autofree char *uuid = device_run_short_uuid(device_run);
    const char *card = uuid ? uuid : device_run_card(device_run);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s on %s", device_run->target->backend, device_run->target->device);
    /* Hosts that share a name and a model of processor are told apart by their cache. */
    g_autofree char *cache =
        device_run->target->device_uuid ? NULL : catalog_format(device_run_fact(device_run, "cpu_l3_bytes"));
    if (twin && *card)
        g_string_append_printf(title, " (%.200s%s%s)", card, cache ? ", L3 " : "", cache ? cache : "");
    return g_string_free(title, FALSE);
}

char *pair_title(const Pair *pair)
{
    return place_title(pair_device_run(pair), pair->twin);
}

char *timeline_title(const Timeline *timeline)
{
    return place_title(timeline->device_runs->pdata[0], timeline->twin);
}

/* "wrong in 2 of 5 runs: the message" */
static char *describe_tally(const Tally *tally, gboolean by_launch, gboolean with_message)
{
    GString *text = g_string_new(status_names[tally->status]);
    if (by_launch)
        g_string_append_printf(text, " in %u of %u launches",
                               tally->status == STATUS_WRONG ? tally->wrong : tally->failed, tally->launches);
    else if (tally->runs_affected < tally->runs)
        g_string_append_printf(text, " in %u of %u runs", tally->runs_affected, tally->runs);
    if (with_message && tally->message)
        g_string_append_printf(text, ": %s", tally->message);
    return g_string_free(text, FALSE);
}

static char *describe_status(const Finding *finding)
{
    const Tally *base = &finding->base, *new = &finding->new;
    if (!new->runs)
        return g_strdup("not measured on the new side");
    if (finding->kind == FINDING_MISSING && base->working && new->working && !finding->subject->probe)
        return g_strdup_printf("the %s has no time for %s", finding->in_base ? "base" : "new side",
                               quantities[finding->quantity].name);
    const gboolean more_often = finding->kind == FINDING_BROKEN && base->failed && new->failed;
    g_autofree char *then = describe_tally(base, more_often, FALSE);
    g_autofree char *now = describe_tally(new, more_often, TRUE);
    if (!base->runs && new->working)
        return g_strdup("not in the base");
    if (!base->runs)
        return g_strconcat("not in the base, now ", now, NULL);
    if ((finding->kind == FINDING_FAILING || finding->kind == FINDING_MISSING) && base->status == new->status)
        return g_strconcat("as before, ", now, NULL);
    return g_strconcat(then, " before, now ", now, NULL);
}

static char *describe_disturbance(const Finding *finding)
{
    const Tally *side = finding->in_base ? &finding->base : &finding->new;
    const char *where = finding->in_base ? "in the base" : "on the new side";
    if (!isnan(finding->after))
        return g_strdup_printf(
            "the machine itself is slower: a workload without any FFT library takes %.2f times as long",
            finding->after);
    if (!side->disturbed)
        return g_strconcat("other programs kept the host busy ", where, NULL);
    return g_strdup_printf("%u of %u launches were disturbed %s%s%s", side->disturbed, side->launches, where,
                           side->disturbance ? ": " : "", side->disturbance ? side->disturbance : "");
}

static char *describe_growth(const Finding *finding)
{
    const Quantity *quantity = &quantities[finding->quantity];
    const double values[] = {finding->before, finding->after};
    g_auto(GStrv) texts = g_new0(char *, 3);
    for (int i = 0; i < 2; i++)
        texts[i] = *quantity->unit
                       ? catalog_format(&(Fact){(char *)quantity->fact, FACT_REAL, .real = values[i]})
                       : g_strdup_printf("%.2g", values[i]);
    return g_strdup_printf("the %s grew from %s to %s", quantity->noun, texts[0], texts[1]);
}

static char *describe_finding(const Finding *finding)
{
    const char *side = finding->in_base ? "base" : "new";
    if (finding->kind == FINDING_GROWTH)
        return describe_growth(finding);
    if (finding->kind == FINDING_ERRATIC) {
        g_autofree char *usual = cell_to_text(cell_quantity(finding->before, "ms"));
        return g_strdup_printf(
            "%u of %u launches take %.2f times the usual %s; in the base %u of %u were slow",
            finding->new.slow, finding->new.launches, finding_ratio(finding), usual, finding->base.slow,
            finding->base.launches);
    }
    if (finding->kind == FINDING_UNLIKE && finding->gating)
        return g_strdup_printf(
            "only the %s side kept the latency of launching out of its times; measure both alike", side);
    if (finding->kind == FINDING_UNLIKE)
        return g_strdup_printf(
            "only the %s side has a tuned plan; run 'fftlab tune', or both with --no-wisdom", side);
    return finding->kind == FINDING_DISTURBED ? describe_disturbance(finding) : describe_status(finding);
}

char *finding_text(const Finding *finding)
{
    g_autofree char *text = describe_finding(finding);
    return finding->accepted ? g_strdup_printf("%s (accepted: %s)", text, finding->accepted)
                             : g_steal_pointer(&text);
}

char *row_remark(const Row *row, const Comparison *comparison)
{
    const Change *change = &row->change;
    g_autoptr(Prose) parts = prose_new();
    if (change_is_called(change) && !change_is_confirmed(change))
        prose_add(parts, "unconfirmed");
    if (change->verdict == VERDICT_WORSE && !row_is_regression(row, comparison))
        prose_add(parts, "%s", row->accepted ? "accepted" : "does not gate");
    if (change->base.disturbed || change->new.disturbed)
        prose_add(parts, "disturbed");
    else if (change_is_within_allowance(change) && isfinite(change->control))
        prose_add(parts, "may be the machine, whose own time moved by %s",
                  format_change(change->control, NAN, NAN).text);
    else if (change_is_within_allowance(change))
        prose_add(parts, "may be the machine");
    if (!isnan(row->first_ratio))
        prose_add(parts, "%.3f at first", row->first_ratio);
    if (row->library_ratio > 0 && row->rest_ratio > 0 && change_is_called(change))
        prose_add(parts, "the library %.3f, the rest %.3f", row->library_ratio, row->rest_ratio);
    if (row->plan_changed)
        prose_add(parts, "another plan");
    return prose_join(parts, ", ", ", ");
}

char *device_run_when(const DeviceRun *device_run)
{
    const Run *run = device_run->run;
    if (run->started)
        return g_strdelimit(g_strndup(run->started, strlen("2026-12-25T11:14")), "T", ' ');
    return run_label(run) ? g_strdup(run_label(run)) : g_strndup(run->uuid, 8);
}

char *device_run_version(const DeviceRun *device_run)
{
    const char *library = device_run->target->library_version, *driver = device_run->target->driver;
    if (!driver)
        return g_strdup(library ? library : "unknown");
    return g_strconcat(library ? library : "", library ? ", " : "", "driver ", driver, NULL);
}

gboolean step_is_tuning(const Step *step)
{
    return step->track && step->before->tuned != step->after->tuned;
}

char *step_cause(const Step *step, View view)
{
    if (!step->causes->len)
        return g_strdup(step_is_tuning(step) ? "tuning" : "unexplained");
    g_autoptr(Prose) parts = prose_new();
    for (guint i = 0; i < MIN(step->causes->len, MOST_CAUSES); i++) {
        const Difference *cause = step->causes->pdata[i];
        prose_add(parts, "%s %s %s %s", cause->label, cause->base, view == VIEW_REPORT ? "→" : "->",
                  cause->new);
    }
    if (step->causes->len > MOST_CAUSES)
        prose_add(parts, "and %u more", step->causes->len - MOST_CAUSES);
    return prose_join(parts, "; ", "; ");
}

char *step_sequel(const Step *step)
{
    const Step *later = step->undone_by;
    if (!later)
        return g_strdup(step->change.verdict == VERDICT_WORSE ? "not fixed" : "");
    const Difference *cause = later->causes->len ? later->causes->pdata[0] : NULL;
    g_autofree char *when = device_run_when(later->after->device_run);
    return cause ? g_strdup_printf("fixed: %s %s", cause->label, cause->new)
                 : g_strdup_printf("gone from %s", when);
}

const char *step_verdict(const Step *step)
{
    return step->track ? verdict_name(step->change.verdict, step->track->quantity)
                       : status_names[step->after->status];
}

Table *view_add_table(Page *page, View view, const char *titles)
{
    Table *table = page_add_titled_table(page, titles);
    for (guint i = 0; view == VIEW_REPORT && i < table->columns->len; i++) {
        char *title = (char *)table_column(table, i)->title;
        *title = g_ascii_toupper(*title);
    }
    return table;
}

void view_add_rest(Page *page, View view, Table *table, const char *command, guint count)
{
    if (count && view == VIEW_REPORT) {
        g_autofree char *typed = g_strdup_printf("fftlab %s --all", command);
        prose_add(table->caption, " ");
        prose_add_span(table->caption, SPAN_CODE, typed);
        prose_add(table->caption, " lists %u more.", count);
    } else if (count) {
        prose_add(page_add_paragraph(page), "... and %u more; --all lists everything.", count);
    }
}
