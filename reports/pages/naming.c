#include "reports/pages/naming.h"

#include <math.h>
#include <string.h>

#include "db/model/catalog.h"

enum { MOST_CAUSES = 4 };

Percent percent(double fraction)
{
    Percent shown = {"over 10000%"};
    if (fraction < 100)
        g_snprintf(shown.text, sizeof shown.text, fraction >= 0.0995 ? "%.0f%%" : "%.2g%%", 100 * fraction);
    return shown;
}

char *subject_name(const Subject *subject, View view)
{
    GString *name = g_string_new(NULL);
    gboolean raised = FALSE;
    for (const char *at = subject->text; *at; at++) {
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

char *sitting_short_uuid(const Sitting *sitting)
{
    const char *uuid = sitting->target->device_uuid;
    return uuid && strlen(uuid) >= 36 ? g_utf8_substring(uuid, 0, MIN(12, g_utf8_strlen(uuid, -1)))
                                      : g_strdup(uuid);
}

static char *cohort_name(const Cohort *cohort)
{
    const Target *target = cohort_sitting(cohort)->target;
    g_autofree char *text = target_to_text(target);
    const gboolean unsaid = cohort_is_of_slices(cohort) && !strstr(text, "MIG");
    return g_strconcat(text, unsaid ? " (slices)" : "", target->driver ? ", driver " : NULL, target->driver,
                       NULL);
}

char *cohort_title(const Cohort *cohort, const GPtrArray *cohorts)
{
    g_autofree char *name = cohort_name(cohort);
    GString *title = g_string_new(name);
    for (const char *const *fact = cohort_facts; *fact; fact++) {
        g_autofree char *own = catalog_format(sitting_fact(cohort_sitting(cohort), *fact));
        gboolean telling = FALSE;
        for (guint i = 0; own && !telling && i < cohorts->len; i++) {
            g_autofree char *other_name = cohort_name(cohorts->pdata[i]);
            g_autofree char *other = catalog_format(sitting_fact(cohort_sitting(cohorts->pdata[i]), *fact));
            telling = g_str_equal(name, other_name) && g_strcmp0(own, other) != 0;
        }
        if (telling)
            g_string_append_printf(title, "; %s %s", catalog_find(*fact)->label, own);
    }
    return g_string_free(title, FALSE);
}

static char *place_title(const Sitting *sitting, gboolean twin)
{
    g_autofree char *uuid = sitting_short_uuid(sitting);
    const char *card = uuid ? uuid : sitting_card(sitting);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s on %s", sitting->target->backend, sitting->target->device);
    /* Hosts that share a name and a model of processor are told apart by their cache. */
    g_autofree char *cache =
        sitting->target->device_uuid ? NULL : catalog_format(sitting_fact(sitting, "cpu_l3_bytes"));
    if (twin && *card)
        g_string_append_printf(title, " (%.200s%s%s)", card, cache ? ", L3 " : "", cache ? cache : "");
    return g_string_free(title, FALSE);
}

char *pair_title(const Pair *pair)
{
    return place_title(pair_sitting(pair), pair->twin);
}

char *timeline_title(const Timeline *timeline)
{
    return place_title(timeline->sittings->pdata[0], timeline->twin);
}

/* "wrong in 2 of 5 runs: the message" */
static char *describe_standing(const Standing *standing, gboolean by_launch, gboolean with_message)
{
    GString *text = g_string_new(status_names[standing->status]);
    if (by_launch)
        g_string_append_printf(text, " in %u of %u launches",
                               standing->status == STATUS_WRONG ? standing->wrong : standing->failed,
                               standing->launches);
    else if (standing->runs_affected < standing->runs)
        g_string_append_printf(text, " in %u of %u runs", standing->runs_affected, standing->runs);
    if (with_message && standing->message)
        g_string_append_printf(text, ": %s", standing->message);
    return g_string_free(text, FALSE);
}

static char *describe_status(const Finding *finding)
{
    const Standing *base = &finding->base, *new = &finding->new;
    if (!new->runs)
        return g_strdup("not measured on the new side");
    if (finding->kind == FINDING_MISSING && base->working && new->working && !finding->subject->probe)
        return g_strdup_printf("the %s has no time for %s", finding->in_base ? "base" : "new side",
                               rule_phase_name(finding->phase));
    const gboolean more_often = finding->kind == FINDING_BROKEN && base->failed && new->failed;
    g_autofree char *then = describe_standing(base, more_often, FALSE);
    g_autofree char *now = describe_standing(new, more_often, TRUE);
    if (!base->runs)
        return g_strconcat("not in the base, now ", now, NULL);
    if ((finding->kind == FINDING_FAILING || finding->kind == FINDING_MISSING) && base->status == new->status)
        return g_strconcat("as before, ", now, NULL);
    return g_strconcat(then, " before, now ", now, NULL);
}

static char *describe_disturbance(const Finding *finding)
{
    const gboolean in_base =
        finding->base.disturbed * finding->new.launches >= finding->new.disturbed * finding->base.launches;
    const Standing *side = in_base ? &finding->base : &finding->new;
    if (!isnan(finding->ratio))
        return g_strdup_printf(
            "the machine itself is slower: a workload without any FFT library takes %.2f times as long",
            finding->ratio);
    if (!side->disturbed)
        return g_strdup("other programs kept the host busier than in the base");
    return g_strdup_printf("%u of %u launches were disturbed %s%s%s", side->disturbed, side->launches,
                           in_base ? "in the base" : "on the new side", side->disturbance ? ": " : "",
                           side->disturbance ? side->disturbance : "");
}

static char *describe_finding(const Finding *finding)
{
    const char *side = finding->after > 0 ? "new" : "base";
    if (finding->kind == FINDING_ACCURACY)
        return g_strdup_printf("the relative error grew from %.2g to %.2g", finding->before, finding->after);
    if (finding->kind == FINDING_WORKSPACE) {
        g_autofree char *from =
            catalog_format(&(Fact){"workspace_bytes", FACT_REAL, .real = finding->before});
        g_autofree char *to = catalog_format(&(Fact){"workspace_bytes", FACT_REAL, .real = finding->after});
        return g_strdup_printf("the workspace grew from %s to %s", from, to);
    }
    if (finding->kind == FINDING_ERRATIC) {
        g_autofree char *usual = cell_to_text(cell_quantity(finding->before, "ms"));
        return g_strdup_printf(
            "%u of %u launches take %.2f times the usual %s; in the base %u of %u were slow",
            finding->new.slow, finding->new.launches, finding->ratio, usual, finding->base.slow,
            finding->base.launches);
    }
    if (finding->kind == FINDING_UNLIKE && finding->unlike == UNLIKE_GATING)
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
    if (row->machine && isfinite(change->control))
        prose_add(parts, "may be the machine (control %.3f)", change->control);
    else if (row->machine || row->disturbed)
        prose_add(parts, "may be the machine");
    if (!isnan(row->first_ratio))
        prose_add(parts, "%.3f at first", row->first_ratio);
    if (row->plan_changed)
        prose_add(parts, "another plan");
    return prose_join(parts, ", ", ", ");
}

char *sitting_when(const Sitting *sitting)
{
    const Run *run = sitting->run;
    if (run->started)
        return g_strdelimit(g_strndup(run->started, strlen("2026-12-25T11:14")), "T", ' ');
    return run_label(run) ? g_strdup(run_label(run)) : g_strndup(run->uuid, 8);
}

char *sitting_version(const Sitting *sitting)
{
    const char *library = sitting->target->library_version, *driver = sitting->target->driver;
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
    g_autofree char *when = sitting_when(later->after->sitting);
    return cause ? g_strdup_printf("fixed: %s %s", cause->label, cause->new)
                 : g_strdup_printf("gone from %s", when);
}

const char *step_verdict(const Step *step)
{
    return step->track ? change_verdict_name(&step->change) : status_names[step->after->status];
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
