#include "reports/regress/findings.h"

#include <math.h>

/* Another algorithm of the same quality changes the error by up to about two times. */
#define ACCURACY_FACTOR 3.0

#define WORKSPACE_FACTOR 1.1
#define WORKSPACE_LEAST_BYTES 4096.0

/* A case that failed now and then fails clearly more often once chance would do that this rarely. */
#define MORE_OFTEN_LEVEL 0.025

/* This many runs with a quiet launch are enough, however many launches were disturbed. */
enum { AMPLE_RUNS = 6 };

const char *const finding_names[] = {"broken", "erratic", "less-accurate", "more-workspace", "failing",
                                     "unlike", "missing", "disturbed",     "fixed",          NULL};

Standing standing_of(const GPtrArray *observations)
{
    Standing standing = {0};
    for (guint i = 0; observations && i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        if (!standing.runs++ || observation->status > standing.status) {
            standing.status = observation->status;
            standing.message = observation->status == STATUS_OK ? NULL : observation->message;
            standing.runs_affected = 0;
        }
        standing.runs_affected += observation->status == standing.status;
        standing.working += observation->status == STATUS_OK;
        standing.first = observations->pdata[0];
        standing.launches += observation->launches;
        standing.failed += observation->failed;
        standing.wrong += observation->wrong;
        standing.disturbed += observation->disturbed;
        standing.quiet_runs += observation->launches > observation->disturbed;
        standing.disturbance = standing.disturbance ? standing.disturbance : observation->disturbance;
    }
    return standing;
}

gboolean standing_is_disturbed(const Standing *standing)
{
    return 2 * standing->disturbed > standing->launches && standing->quiet_runs < AMPLE_RUNS;
}

Finding finding_of(const Pair *pair, const GPtrArray *base, const GPtrArray *new)
{
    const Observation *any = (new ? new : base)->pdata[0];
    return (Finding){pair, any->subject, .base = standing_of(base), .new = standing_of(new)};
}

void findings_add(GPtrArray *findings, Finding finding, FindingKind kind, double before, double after)
{
    finding.kind = kind;
    finding.before = before;
    finding.after = after;
    finding.ratio = kind != FINDING_UNLIKE && before > 0 ? after / before : NAN;
    Finding *copy = g_new(Finding, 1);
    *copy = finding;
    g_ptr_array_add(findings, copy);
}

typedef struct {
    double error;
    double workspace_bytes;
} Quality;

/* The best or the worst of the runs in which a subject worked, as `pick` is fmin or fmax. */
static Quality quality_of(const GPtrArray *observations, double (*pick)(double, double))
{
    Quality quality = {NAN, NAN};
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        if (observation->status == STATUS_OK)
            quality = (Quality){pick(quality.error, observation->relative_error),
                                pick(quality.workspace_bytes, observation->workspace_bytes)};
    }
    return quality;
}

/* A change is clear when every new run is beyond every base run. */
static void examine_quality(GPtrArray *findings, Finding finding, Quality base, Quality new)
{
    static const double roundoff[] = {0x1p-11, 0x1p-24, 0x1p-53};
    const double unit = roundoff[finding.subject->spec.problem.precision];
    if (!isnan(base.error) && new.error > ACCURACY_FACTOR * fmax(base.error, unit / 2))
        findings_add(findings, finding, FINDING_ACCURACY, base.error, new.error);

    const double before = base.workspace_bytes, after = new.workspace_bytes;
    if (after > WORKSPACE_FACTOR * before && after - before >= WORKSPACE_LEAST_BYTES)
        findings_add(findings, finding, FINDING_WORKSPACE, before, after);
}

static gboolean fails_more_often(const Standing *was, const Standing *is)
{
    return fmin(stats_more_often(was->failed, was->launches, is->failed, is->launches),
                stats_more_often(was->wrong, was->launches, is->wrong, is->launches)) <= MORE_OFTEN_LEVEL;
}

gboolean standing_is_skipped(const Standing *standing)
{
    return standing->runs && standing->status == STATUS_SKIPPED;
}

FindingKind finding_kind_by_status(const Finding *finding)
{
    const Standing *was = &finding->base, *is = &finding->new;
    if (!is->runs)
        return was->working ? FINDING_MISSING : FINDING_COUNT;
    if (status_is_failure(is->status)) {
        /* A case that already failed now and then is broken once it never works, or once it is wrong. */
        const gboolean worse = !status_is_failure(was->status) || !is->working ||
                               (is->status == STATUS_WRONG && was->status != STATUS_WRONG);
        return (was->working && worse) || fails_more_often(was, is) ? FINDING_BROKEN : FINDING_FAILING;
    }
    if (standing_is_skipped(was) && !finding->subject->probe && (is->working || standing_is_skipped(is)))
        return FINDING_MISSING;
    if (was->working && !is->working)
        return is->status == STATUS_UNSUPPORTED ? FINDING_BROKEN : FINDING_MISSING;
    return is->working && status_is_failure(was->status) ? FINDING_FIXED : FINDING_COUNT;
}

void findings_examine(GPtrArray *findings, Finding finding, const GPtrArray *base, const GPtrArray *new)
{
    FindingKind kind = finding_kind_by_status(&finding);
    if (kind == FINDING_BROKEN && subject_is_ceiling(finding.subject))
        kind = FINDING_MISSING;
    if (kind != FINDING_COUNT)
        findings_add(findings, finding, kind, NAN, NAN);
    else if (base && new)
        examine_quality(findings, finding, quality_of(base, fmax), quality_of(new, fmin));
}
