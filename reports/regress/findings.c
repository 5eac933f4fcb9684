#include "reports/regress/findings.h"

#include <math.h>

#include "db/model/catalog.h"

/* Another algorithm of the same quality changes the error by up to about two times. */
#define ACCURACY_FACTOR 3.0

#define WORKSPACE_FACTOR 1.1
#define WORKSPACE_LEAST_BYTES 4096.0

const char *const finding_names[] = {"broken", "less-accurate", "more-workspace", "failing",
                                     "unlike", "missing",       "fixed",          NULL};

void finding_free(void *finding)
{
    g_free(((Finding *)finding)->text);
    g_free(finding);
}

void findings_add(GPtrArray *findings, const Pair *pair, const Subject *subject, FindingKind kind,
                  double ratio, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){pair, subject, kind, ratio, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(findings, finding);
}

const Observation *observations_worst(const GPtrArray *observations)
{
    const Observation *worst = NULL;
    for (guint i = 0; observations && i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        if (!worst || observation->status > worst->status)
            worst = observation;
    }
    return worst;
}

/* What the runs in which a subject worked have to say. */
typedef struct {
    guint count;
    double least_error, most_error;
    double least_workspace, most_workspace;
} Working;

static Working sum_up_working(const GPtrArray *observations)
{
    Working working = {0, NAN, NAN, NAN, NAN};
    for (guint i = 0; observations && i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        if (observation->status != STATUS_OK)
            continue;
        working.count++;
        working.least_error = fmin(working.least_error, observation->relative_error);
        working.most_error = fmax(working.most_error, observation->relative_error);
        working.least_workspace = fmin(working.least_workspace, observation->workspace_bytes);
        working.most_workspace = fmax(working.most_workspace, observation->workspace_bytes);
    }
    return working;
}

/* A change is clear when every new run is beyond every base run. */
static void examine_quality(GPtrArray *findings, const Pair *pair, const Subject *subject, Working base,
                            Working new)
{
    static const double roundoff[] = {0x1p-11, 0x1p-24, 0x1p-53};
    const double unit = roundoff[subject->spec.problem.precision];
    if (!isnan(base.most_error) && new.least_error > ACCURACY_FACTOR * fmax(base.most_error, unit / 2))
        findings_add(findings, pair, subject, FINDING_ACCURACY,
                     base.most_error > 0 ? new.least_error / base.most_error : NAN,
                     "the relative error grew from %.2g to %.2g", base.most_error, new.least_error);

    const double before = base.most_workspace, after = new.least_workspace;
    if (after > WORKSPACE_FACTOR * before && after - before >= WORKSPACE_LEAST_BYTES) {
        g_autofree char *from = catalog_format(&(Fact){"workspace_bytes", FACT_REAL, .real = before});
        g_autofree char *to = catalog_format(&(Fact){"workspace_bytes", FACT_REAL, .real = after});
        findings_add(findings, pair, subject, FINDING_WORKSPACE, before > 0 ? after / before : NAN,
                     "the workspace grew from %s to %s", from, to);
    }
}

/* "wrong in 2 of 5 runs: the message" */
static char *describe_status(const GPtrArray *observations, gboolean with_message)
{
    const Observation *worst = observations_worst(observations);
    guint count = 0;
    for (guint i = 0; i < observations->len; i++)
        count += ((const Observation *)observations->pdata[i])->status == worst->status;
    GString *text = g_string_new(status_names[worst->status]);
    if (count < observations->len)
        g_string_append_printf(text, " in %u of %u runs", count, observations->len);
    if (with_message && worst->message && worst->status != STATUS_OK)
        g_string_append_printf(text, ": %s", worst->message);
    return g_string_free(text, FALSE);
}

/* FINDING_COUNT where there is nothing to say. */
static FindingKind judge_status(const Observation *was, const Observation *is, guint worked, guint works)
{
    if (status_is_failure(is->status)) {
        /* A case that already failed now and then is broken once it never works, or once it is wrong. */
        const gboolean worse = !status_is_failure(was->status) || !works ||
                               (is->status == STATUS_WRONG && was->status != STATUS_WRONG);
        return worked && worse ? FINDING_BROKEN : FINDING_FAILING;
    }
    if (worked && !works)
        return is->status == STATUS_UNSUPPORTED ? FINDING_BROKEN : FINDING_MISSING;
    return works && status_is_failure(was->status) ? FINDING_FIXED : FINDING_COUNT;
}

void findings_examine(GPtrArray *findings, const Pair *pair, const GPtrArray *base, const GPtrArray *new)
{
    const Observation *was = observations_worst(base), *is = observations_worst(new);
    const Working before = sum_up_working(base), after = sum_up_working(new);
    if (!is) {
        if (before.count)
            findings_add(findings, pair, was->subject, FINDING_MISSING, NAN, "not measured on the new side");
        return;
    }
    g_autofree char *now = describe_status(new, TRUE);
    if (!was) {
        if (status_is_failure(is->status))
            findings_add(findings, pair, is->subject, FINDING_FAILING, NAN, "not in the base, now %s", now);
        return;
    }

    FindingKind kind = judge_status(was, is, before.count, after.count);
    if (kind == FINDING_BROKEN && subject_is_ceiling(is->subject))
        kind = FINDING_MISSING;
    g_autofree char *then = describe_status(base, FALSE);
    if (kind == FINDING_FAILING && was->status == is->status)
        findings_add(findings, pair, is->subject, kind, NAN, "as before, %s", now);
    else if (kind != FINDING_COUNT)
        findings_add(findings, pair, is->subject, kind, NAN, "%s before, now %s", then, now);
    else
        examine_quality(findings, pair, is->subject, before, after);
}
