#include "reports/pages/naming.h"

#include <string.h>

#include "base/text.h"
#include "db/model/catalog.h"
#include "reports/pages/page.h"

enum { MOST_CAUSES = 4 };

static char *place_title(const Sitting *sitting, gboolean twin)
{
    const char *card = sitting_card(sitting);
    const gboolean long_uuid = sitting->target->device_uuid && strlen(card) >= 36;
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, "%s on %s", sitting->target->backend, sitting->target->device);
    if (twin && *card)
        g_string_append_printf(title, " (%.*s)", long_uuid ? 12 : 200, card);
    return text_printable(title->str);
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
static char *describe_standing(const Standing *standing, gboolean with_message)
{
    GString *text = g_string_new(status_names[standing->status]);
    if (standing->runs_affected < standing->runs)
        g_string_append_printf(text, " in %u of %u runs", standing->runs_affected, standing->runs);
    if (with_message && standing->message)
        g_string_append_printf(text, ": %s", standing->message);
    return g_string_free(text, FALSE);
}

char *finding_text(const Finding *finding)
{
    if (finding->kind == FINDING_ACCURACY)
        return g_strdup_printf("the relative error grew from %.2g to %.2g", finding->before, finding->after);
    if (finding->kind == FINDING_WORKSPACE) {
        g_autofree char *from =
            catalog_format(&(Fact){"workspace_bytes", FACT_REAL, .real = finding->before});
        g_autofree char *to = catalog_format(&(Fact){"workspace_bytes", FACT_REAL, .real = finding->after});
        return g_strdup_printf("the workspace grew from %s to %s", from, to);
    }
    if (finding->kind == FINDING_UNLIKE)
        return g_strdup_printf(
            "only the %s side has a tuned plan; run 'fftlab tune', or both with --no-wisdom",
            finding->after > 0 ? "new" : "base");
    if (!finding->new.runs)
        return g_strdup("not measured on the new side");

    g_autofree char *then = describe_standing(&finding->base, FALSE);
    g_autofree char *now = describe_standing(&finding->new, TRUE);
    if (!finding->base.runs)
        return g_strconcat("not in the base, now ", now, NULL);
    if (finding->kind == FINDING_FAILING && finding->base.status == finding->new.status)
        return g_strconcat("as before, ", now, NULL);
    return g_strconcat(then, " before, now ", now, NULL);
}

char *sitting_when(const Sitting *sitting)
{
    const Run *run = sitting->run;
    if (!run->started && run_label(run))
        return text_printable(run_label(run));
    g_autofree char *text = run->started
                                ? g_strdelimit(g_strndup(run->started, strlen("2026-12-25T11:14")), "T", ' ')
                                : g_strndup(run->uuid, 8);
    return text_printable(text);
}

char *sitting_version(const Sitting *sitting)
{
    const char *library = sitting->target->library_version, *driver = sitting->target->driver;
    g_autofree char *text =
        !driver ? g_strdup(library ? library : "unknown")
                : g_strconcat(library ? library : "", library ? ", " : "", "driver ", driver, NULL);
    return text_printable(text);
}

char *step_cause(const Step *step)
{
    g_autoptr(GPtrArray) parts = strings_new(NULL);
    for (guint i = 0; i < MIN(step->causes->len, MOST_CAUSES); i++) {
        const Difference *cause = step->causes->pdata[i];
        strings_add(parts, "%s %s -> %s", cause->label, cause->base, cause->new);
    }
    if (step->causes->len > MOST_CAUSES)
        strings_add(parts, "and %u more", step->causes->len - MOST_CAUSES);
    if (!parts->len)
        strings_add(parts, "%s",
                    step->track && step->before->tuned != step->after->tuned ? "tuning" : "unexplained");
    g_ptr_array_add(parts, NULL);
    return g_strjoinv("; ", (char **)parts->pdata);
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
