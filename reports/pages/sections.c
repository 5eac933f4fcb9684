#include "reports/pages/sections.h"

#include <string.h>

#include "base/error.h"
#include "db/sql.h"
#include "reports/pages/across.h"
#include "reports/pages/comparison.h"
#include "reports/pages/comparison_answer.h"
#include "reports/pages/fleet.h"
#include "reports/pages/history.h"
#include "reports/pages/versus.h"

/* Runs that have nothing for a section are no fault of the report. Any other cause is passed on. */
static gboolean is_only_absence(const GError *cause, GError **error)
{
    if (g_error_matches(cause, FFTLAB_ERROR, ERROR_INPUT))
        return TRUE;
    g_propagate_error(error, g_error_copy(cause));
    return FALSE;
}

/* Runs of different suites share a case or two by chance, and "no change" would claim too much for them. */
static gboolean has_history(const Timeline *timeline)
{
    for (guint i = 0; i < timeline->tracks->len; i++) {
        const Track *track = timeline->tracks->pdata[i];
        if (track->quantity != QUANTITY_READING && 2 * track->observations->len > timeline->device_runs->len)
            return TRUE;
    }
    return timeline->steps->len || timeline->drifts->len || timeline->odd_runs->len;
}

gboolean sections_add_history_of(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    if (picks->len < 2)
        return TRUE;
    g_autoptr(GError) cause = NULL;
    g_autoptr(History) history =
        history_new(archive, picks, &(HistoryOptions){.rule.threshold = RULE_THRESHOLD}, &cause);
    gboolean shown = FALSE;
    for (guint i = 0; history && i < history->timelines->len; i++)
        shown |= has_history(history->timelines->pdata[i]);
    if (shown) {
        history_add_finding(list_add_item(page_add_list(report_list(report, "changes"), NULL)), history);
        history_add_section(report_list(report, "history"), history);
    }
    return history || is_only_absence(cause, error);
}

static void add_versus(Report *report, const Versus *versus)
{
    versus_add_verdict(report_list(report, "verdict"), versus);
    versus_add_section(report_list(report, "comparison"), versus);
}

gboolean sections_add_versus_of(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) sides =
        versus_pick(archive, ((const Pick *)picks->pdata[picks->len - 1])->uuid, &cause);
    g_autoptr(Versus) versus =
        sides ? versus_new(archive, sides, &(RuleOptions){.threshold = RULE_THRESHOLD}, &cause) : NULL;
    if (versus) {
        add_versus(report, versus);
        report_attach(report, archive, sides);
    }
    return versus || is_only_absence(cause, error);
}

static gboolean add_across(Report *report, const Across *across, GError **error)
{
    g_autofree char *title = across_title(across);
    across_add_verdict(report_list(report, "verdict"), across);
    across_add_section(report_list(report, "comparison"), across);
    return report_set_title(report, title, error);
}

gboolean sections_add_models_of(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    g_auto(GStrv) models = report_models(report, error);
    if (!models || g_strv_length(models) != 2 || report_list(report, "verdict")->blocks->len)
        return models != NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Across) across = across_of_models(archive, picks, models[0], models[1], &cause);
    if (!across)
        return is_only_absence(cause, error);
    const Match *match = across->matches->pdata[0];
    return match_mean(match, match->main_phase)->cases < 2 || add_across(report, across, error);
}

/* Spares an archive of a few cards the reading of all their runs. */
static gboolean may_hold_fleet(Archive *archive)
{
    sqlite3_stmt *rows = sql_query(
        archive, "SELECT 1 FROM target GROUP BY backend, device HAVING count(DISTINCT card_key) >= ?", "i",
        LEAST_PEERS);
    gboolean found = FALSE;
    while (sql_step(archive, rows))
        found = TRUE;
    return found;
}

gboolean sections_add_fleet_of(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    if (!may_hold_fleet(archive))
        return sql_check(archive, error);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Fleet) fleet = fleet_new(archive, picks, &(RuleOptions){0}, &cause);
    if (!fleet)
        return is_only_absence(cause, error);
    if (fleet_census(fleet, FALSE).judged || fleet_census(fleet, TRUE).judged) {
        fleet_add_finding(list_add_item(page_add_list(report_list(report, "changes"), NULL)), fleet);
        fleet_add_section(report_list(report, "fleet"), fleet);
    }
    return TRUE;
}

static void pick_free(void *data)
{
    g_free(((Pick *)data)->uuid);
    g_array_unref(((Pick *)data)->target_ids);
    g_free(data);
}

/* Adds a target to an array of Pick. */
static void pick(GPtrArray *picks, const char *uuid, int64_t target_id)
{
    guint i = 0;
    while (i < picks->len && strcmp(((Pick *)picks->pdata[i])->uuid, uuid) != 0)
        i++;
    if (i == picks->len) {
        Pick *added = g_new(Pick, 1);
        *added = (Pick){.uuid = g_strdup(uuid), .target_ids = g_array_new(FALSE, FALSE, sizeof(int64_t))};
        g_ptr_array_add(picks, added);
    }
    GArray *targets = ((Pick *)picks->pdata[i])->target_ids;
    for (guint j = 0; j < targets->len; j++)
        if (g_array_index(targets, int64_t, j) == target_id)
            return;
    g_array_append_val(targets, target_id);
}

static void pick_all(GPtrArray *picks, const GPtrArray *device_runs)
{
    for (guint i = 0; i < device_runs->len; i++) {
        const DeviceRun *device_run = device_runs->pdata[i];
        pick(picks, device_run->run->uuid, device_run->target_id);
    }
}

static void pick_last(GPtrArray *picks, const GPtrArray *device_runs)
{
    const DeviceRun *last = device_runs->pdata[device_runs->len - 1];
    pick(picks, last->run->uuid, last->target_id);
}

/* Those that have a case with the words of --case, which may be NULL. */
static GPtrArray *runs_about(const GPtrArray *device_runs, const char *words)
{
    GPtrArray *about = g_ptr_array_new();
    for (guint i = 0; i < device_runs->len; i++) {
        const GPtrArray *observations = ((const DeviceRun *)device_runs->pdata[i])->observations;
        gboolean has_case = !words;
        for (guint j = 0; j < observations->len && !has_case; j++)
            has_case = subject_has_words(((const Observation *)observations->pdata[j])->subject, words);
        if (has_case)
            g_ptr_array_add(about, device_runs->pdata[i]);
    }
    return about;
}

/* Adds the runs that a report is about to `all`, and the last of them to `newest` unless that is NULL. */
static void pick_about(GPtrArray *all, GPtrArray *newest, const GPtrArray *device_runs, const char *words)
{
    g_autoptr(GPtrArray) about = runs_about(device_runs, words);
    pick_all(all, about);
    if (newest && about->len)
        pick_last(newest, about);
}

static gboolean render(Report *report, Archive *archive, const GPtrArray *newest, GPtrArray *past,
                       const Document *document, GError **error)
{
    report_attach(report, archive, past);
    return report_add_picks(report, archive, newest, error) &&
           (!document_has_explorer(document) || report_add_past(report, archive, past, error)) &&
           report_render(report, document, error);
}

gboolean comparison_write_report(const Comparison *comparison, Archive *archive, const Document *document,
                                 GError **error)
{
    g_autoptr(GPtrArray) newest = g_ptr_array_new_with_free_func(pick_free);
    g_autoptr(GPtrArray) past = g_ptr_array_new_with_free_func(pick_free);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const Pair *pair = comparison->pairs->pdata[i];
        pick_about(past, NULL, pair->base, comparison->options.words);
        pick_about(past, newest, pair->new, comparison->options.words);
        pick_about(past, NULL, pair->rechecks, comparison->options.words);
        pick_about(past, NULL, pair->turns, comparison->options.words);
    }
    g_autoptr(Report) report = report_new(error);
    if (!report)
        return FALSE;
    comparison_add_answer(report_list(report, "verdict"), comparison, VIEW_REPORT);
    comparison_add_section(report_list(report, "comparison"), comparison);
    return render(report, archive, newest, past, document, error);
}

gboolean across_write_report(const Across *across, Archive *archive, const Document *document, GError **error)
{
    g_autoptr(GPtrArray) picks = g_ptr_array_new_with_free_func(pick_free);
    for (int side = 0; side < 2; side++) {
        for (guint i = 0; i < across->cohorts[side]->len; i++) {
            const Cohort *cohort = across->cohorts[side]->pdata[i];
            if (across_uses(across, cohort))
                pick_about(picks, NULL, cohort->device_runs, across->options.words);
        }
    }
    g_autoptr(Report) report = report_new(error);
    return report && add_across(report, across, error) &&
           render(report, archive, picks, picks, document, error);
}

gboolean versus_write_report(const Versus *versus, Archive *archive, const Document *document, GError **error)
{
    g_autoptr(GPtrArray) sides = versus_pick(archive, versus->sides[0].run->uuid, error);
    g_autoptr(Report) report = sides ? report_new(error) : NULL;
    if (report)
        add_versus(report, versus);
    return report &&
           render(report, archive, &(GPtrArray){sides->pdata + sides->len - 1, 1}, sides, document, error);
}

gboolean history_write_report(const History *history, Archive *archive, const Document *document,
                              GError **error)
{
    g_autoptr(GPtrArray) newest = g_ptr_array_new_with_free_func(pick_free);
    g_autoptr(GPtrArray) past = g_ptr_array_new_with_free_func(pick_free);
    for (guint i = 0; i < history->timelines->len; i++)
        pick_about(past, newest, ((const Timeline *)history->timelines->pdata[i])->device_runs,
                   history->options.words);
    g_autoptr(Report) report = report_new(error);
    if (!report)
        return FALSE;
    Page *verdict = report_list(report, "verdict");
    page_add_heading(verdict, HEADING_TOPIC, "How the times have changed")->tone = TONE_PLAIN;
    history_add_finding(page_add_paragraph(verdict), history);
    history_add_section(report_list(report, "history"), history);
    return render(report, archive, newest, past, document, error);
}
