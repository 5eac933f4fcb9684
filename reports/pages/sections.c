#include "reports/pages/sections.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "db/sql.h"
#include "reports/pages/comparison.h"
#include "reports/pages/summary.h"

static char *wording_side(const GPtrArray *sittings)
{
    g_autoptr(Prose) text = prose_new();
    describe_side(text, "", sittings);
    return prose_to_text(text);
}

/* More lines than the palette has colours cannot be told apart. */
enum { MOST_TRACKS_DRAWN = 6, MOST_RUNS_BESIDE_A_COMPARISON = 200 };

static void store_row(Archive *tables, const Comparison *comparison, int pair, const Row *row, int rank)
{
    const Change *change = &row->change;
    const Subject *subject = change->subject;
    g_autofree char *base = cell_to_text(cell_quantity(change->base_value, subject->unit));
    g_autofree char *new = cell_to_text(cell_quantity(change->new_value, subject->unit));
    g_autofree char *name = subject_name(subject, VIEW_REPORT);
    g_autofree char *remark = row_remark(row, comparison);
    sql_change(
        tables, "INSERT INTO compared_row VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "iiiittdttddddtt", pair, rank, row_is_principal(row, comparison), row_is_regression(row, comparison),
        name, rule_phase_name(change->phase),
        subject->probe ? NAN : (double)shape_points(&subject->spec.problem.shape), base, new,
        change_ratio(change), change->low, change->high, change->least, change_verdict_name(change), remark);
}

static void store_pair(Archive *tables, const Comparison *comparison, int id, GHashTable *ranks)
{
    const Pair *pair = comparison->pairs->pdata[id];
    g_autofree char *title = pair_title(pair);
    g_autofree char *base = wording_side(pair->base);
    g_autofree char *new = wording_side(pair->new);
    sql_change(tables, "INSERT INTO compared_pair VALUES (?, ?, ?, ?, ?, ?)", "itttii", id, title, base, new,
               pair->base->len && pair->new->len, (int)pair->plans_changed);
    for (guint i = 0; i < pair->differences->len; i++) {
        const Difference *difference = pair->differences->pdata[i];
        sql_change(tables, "INSERT INTO compared_difference VALUES (?, ?, ?, ?, ?)", "itttt", id,
                   difference->name, difference->label, difference->base, difference->new);
    }
    for (guint i = 0; i < comparison->findings->len; i++) {
        const Finding *finding = comparison->findings->pdata[i];
        g_autofree char *name = subject_name(finding->subject, VIEW_REPORT);
        g_autofree char *text = finding_text(finding);
        if (finding->pair == pair)
            sql_change(tables, "INSERT INTO compared_finding VALUES (?, ?, ?, ?)", "ittt", id,
                       finding_names[finding->kind], name, text);
    }
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = comparison->rows->pdata[i];
        const int rank = GPOINTER_TO_INT(g_hash_table_lookup(ranks, row));
        if (row->pair == pair && (rank || row_is_principal(row, comparison)))
            store_row(tables, comparison, id, row, rank);
    }
}

gboolean sections_add_comparison(Report *report, const Comparison *comparison, GError **error)
{
    Archive *tables = report_archive(report);
    g_autofree char *counts = summary_counts(comparison);
    sql_change(tables, "INSERT INTO compared VALUES (?, ?, ?, ?, ?, ?)", "ttittd", comparison->base_name,
               comparison->new_name, comparison_has_regression(comparison), summary_headline(comparison).text,
               counts, 100 * comparison->options.threshold);
    g_autoptr(Page) page = page_new();
    Block *notes = page_add_list(page, NULL);
    summary_add_notes(notes, comparison);
    for (guint i = 0; i < notes->items->len; i++) {
        g_autofree char *note = prose_to_text(notes->items->pdata[i]);
        sql_change(tables, "INSERT INTO compared_note VALUES (?)", "t", note);
    }

    g_autoptr(GPtrArray) ranking = rank_rows(comparison);
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ranking->len; i++)
        g_hash_table_insert(ranks, ranking->pdata[i], GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < comparison->pairs->len; i++)
        store_pair(tables, comparison, (int)i, ranks);
    return sql_check(tables, error);
}

/* Slowdowns first, then other steps, each by size, and then steady times before other phases. */
static double interest(const Timeline *timeline, const Track *track)
{
    double most = rule_tier(track->subject, track->phase) == TIER_STEADY ? 0 : -1;
    for (guint i = 0; i < timeline->steps->len; i++) {
        const Step *step = timeline->steps->pdata[i];
        if (step->track == track)
            most = fmax(most, fabs(step->change.estimate.difference) +
                                  (step->change.verdict == VERDICT_WORSE) * 100);
    }
    return most;
}

static void store_track(Archive *tables, const Timeline *timeline, int id, const Track *track, int style)
{
    g_autofree char *name = subject_name(track->subject, VIEW_REPORT);
    sql_change(tables, "INSERT INTO history_track VALUES (?, ?, ?, ?)", "iitt", id, style, name,
               rule_phase_name(track->phase));
    for (guint i = 0; i < track->observations->len; i++) {
        const Observation *observation = track->observations->pdata[i];
        sql_change(tables, "INSERT INTO history_point VALUES (?, ?, ?, ?)", "iiid", id, style,
                   (int)timeline_index(timeline, observation->sitting) + 1,
                   exp(observation_level(observation, track->phase)));
    }
}

static void store_tracks(Archive *tables, const Timeline *timeline, int id)
{
    const guint count = timeline->tracks->len;
    g_autofree double *interests = g_new(double, count);
    for (guint i = 0; i < count; i++)
        interests[i] = interest(timeline, timeline->tracks->pdata[i]);
    for (guint drawn = 0; drawn < MIN(count, MOST_TRACKS_DRAWN); drawn++) {
        guint best = 0;
        for (guint i = 1; i < count; i++)
            best = interests[i] >= interests[best] ? i : best;
        if (drawn && interests[best] < 0)
            break;
        store_track(tables, timeline, id, timeline->tracks->pdata[best], (int)drawn + 1);
        interests[best] = -INFINITY;
    }
}

static void store_step(Archive *tables, const Timeline *timeline, int id, const Step *step)
{
    const Change *change = &step->change;
    g_autofree char *name = subject_name(change->subject, VIEW_REPORT);
    g_autofree char *cause = step_cause(step, VIEW_REPORT);
    g_autofree char *sequel = step_sequel(step);
    sql_change(tables, "INSERT INTO history_step VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "iittdtiiitt", id,
               (int)timeline_index(timeline, step->after->sitting) + 1, name,
               step->track ? rule_phase_name(change->phase) : "status",
               step->track ? change_ratio(change) : NAN, step_verdict(step), change->verdict == VERDICT_WORSE,
               step->undone_by != NULL, step->track && !change_is_confirmed(change), cause, sequel);
}

gboolean sections_add_history(Report *report, const History *history, GError **error)
{
    Archive *tables = report_archive(report);
    for (int id = 0; id < (int)history->timelines->len; id++) {
        const Timeline *timeline = history->timelines->pdata[id];
        const GPtrArray *sittings = timeline->sittings;
        g_autofree char *title = timeline_title(timeline);
        sql_change(tables, "INSERT INTO history VALUES (?, ?, ?, ?, ?)", "itiit", id, title,
                   (int)sittings->len, (int)timeline->tracks->len, timeline->by_version ? "version" : "time");
        for (guint start = 0, end; start < sittings->len; start = end) {
            end = timeline_version_end(timeline, start);
            g_autofree char *version = sitting_version(sittings->pdata[start]);
            g_autofree char *since = sitting_when(sittings->pdata[start]);
            sql_change(tables, "INSERT INTO history_version VALUES (?, ?, ?, ?, ?)", "iiitt", id,
                       (int)start + 1, (int)end, version, since);
        }
        store_tracks(tables, timeline, id);
        for (guint i = 0; i < timeline->steps->len; i++)
            store_step(tables, timeline, id, timeline->steps->pdata[i]);
    }
    return sql_check(tables, error);
}

static gboolean add_history_if_any(Report *report, Archive *archive, const GPtrArray *picks,
                                   const RuleOptions *rule, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(History) history = history_new(archive, picks, &(HistoryOptions){.rule = *rule}, &cause);
    if (history)
        return sections_add_history(report, history, error);
    if (g_error_matches(cause, FFTLAB_ERROR, ERROR_INPUT))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

gboolean sections_add_history_of(Report *report, Archive *archive, const GPtrArray *picks, GError **error)
{
    const RuleOptions rule = {.threshold = DEFAULT_THRESHOLD_PERCENT / 100};
    return picks->len < 2 || add_history_if_any(report, archive, picks, &rule, error);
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
    g_array_append_val(((Pick *)picks->pdata[i])->target_ids, target_id);
}

static void pick_last(GPtrArray *picks, const GPtrArray *sittings)
{
    const Sitting *last = sittings->pdata[sittings->len - 1];
    pick(picks, last->run->uuid, last->target_id);
}

/* The latest runs on the card of the new side, up to the comparison's own, so that later runs change nothing.
 */
static void pick_past(GPtrArray *picks, Archive *archive, const Pair *pair)
{
    const Sitting *last = pair->new->pdata[pair->new->len - 1];
    const Sitting *last_base = pair->base->pdata[pair->base->len - 1];
    sqlite3_stmt *rows = sql_query(
        archive,
        "SELECT * FROM (SELECT r.uuid, t.id, r.started FROM target t JOIN noted_run r ON r.id = t.run_id "
        "WHERE t.backend = ? AND t.card_key = ? AND r.excluded IS NULL "
        "AND coalesce(r.started, '') <= max(coalesce(?, ''), coalesce(?, '')) "
        "ORDER BY r.started DESC, r.uuid LIMIT ?) ORDER BY started, uuid",
        "tttti", last->target->backend, last->card_key, last->run->started, last_base->run->started,
        MOST_RUNS_BESIDE_A_COMPARISON);
    while (sql_step(archive, rows))
        pick(picks, sql_text(rows, 0), sqlite3_column_int64(rows, 1));
}

gboolean comparison_write_pdf(const Comparison *comparison, Archive *archive, const char *path,
                              GError **error)
{
    g_autoptr(GPtrArray) newest = g_ptr_array_new_with_free_func(pick_free);
    g_autoptr(GPtrArray) past = g_ptr_array_new_with_free_func(pick_free);
    for (guint i = 0; i < comparison->pairs->len; i++) {
        const Pair *pair = comparison->pairs->pdata[i];
        if (pair->new->len)
            pick_last(newest, pair->new);
        if (pair->new->len && pair->base->len)
            pick_past(past, archive, pair);
    }
    g_autoptr(Report) report = sql_check(archive, error) ? report_new(error) : NULL;

    /* The history of two runs would only repeat the comparison. */
    return report && report_add_picks(report, archive, newest, error) &&
           sections_add_comparison(report, comparison, error) &&
           (past->len <= 2 || add_history_if_any(report, archive, past, &comparison->options, error)) &&
           report_render(report, path, NULL, error);
}

gboolean history_write_pdf(const History *history, Archive *archive, const char *path, GError **error)
{
    g_autoptr(GPtrArray) newest = g_ptr_array_new_with_free_func(pick_free);
    for (guint i = 0; i < history->timelines->len; i++)
        pick_last(newest, ((const Timeline *)history->timelines->pdata[i])->sittings);
    g_autoptr(Report) report = report_new(error);
    return report && report_add_picks(report, archive, newest, error) &&
           sections_add_history(report, history, error) && report_render(report, path, NULL, error);
}
