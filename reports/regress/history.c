#include "reports/regress/history.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "reports/regress/course.h"

static void track_free(void *data)
{
    g_ptr_array_unref(((Track *)data)->observations);
    g_free(data);
}

static void timeline_free(void *data)
{
    Timeline *timeline = data;
    g_ptr_array_unref(timeline->sittings);
    g_ptr_array_unref(timeline->tracks);
    g_ptr_array_unref(timeline->steps);
    g_ptr_array_unref(timeline->drifts);
    g_array_unref(timeline->odd_runs);
    g_hash_table_unref(timeline->places);
    g_hash_table_unref(timeline->causes);
    g_free(timeline);
}

void history_free(History *history)
{
    g_ptr_array_unref(history->timelines);
    dataset_free(history->dataset);
    g_free(history);
}

guint timeline_index(const Timeline *timeline, const Sitting *sitting)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(timeline->places, sitting));
}

const GPtrArray *timeline_causes(const Timeline *timeline, const Sitting *before, const Sitting *after)
{
    const gsize count = timeline->sittings->len;
    void *key = GSIZE_TO_POINTER(timeline_index(timeline, before) * count + timeline_index(timeline, after));
    GPtrArray *causes = g_hash_table_lookup(timeline->causes, key);
    if (causes)
        return causes;
    causes = differences_find(&(GPtrArray){(void **)&before, 1}, &(GPtrArray){(void **)&after, 1});
    /* Another version of a library is of course another file. */
    const gboolean upgraded = g_strcmp0(before->target->library_version, after->target->library_version) != 0;
    for (guint i = causes->len; i-- > 0;) {
        const Difference *difference = causes->pdata[i];
        if (!difference_is_cause(difference) || (upgraded && strcmp(difference->name, "library_xxh64") == 0))
            g_ptr_array_remove_index(causes, i);
    }
    g_hash_table_insert(timeline->causes, key, causes);
    return causes;
}

static int compare_versions(const Sitting *a, const Sitting *b)
{
    const int order = text_compare_versions(a->target->driver, b->target->driver);
    return order ? order : text_compare_versions(a->target->library_version, b->target->library_version);
}

guint timeline_version_end(const Timeline *timeline, guint start)
{
    const GPtrArray *sittings = timeline->sittings;
    guint end = start + 1;
    while (end < sittings->len && compare_versions(sittings->pdata[start], sittings->pdata[end]) == 0)
        end++;
    return end;
}

static int compare_sittings(const void *first, const void *second, void *timeline)
{
    const Sitting *a = *(const Sitting *const *)first, *b = *(const Sitting *const *)second;
    int order = ((const Timeline *)timeline)->by_version ? compare_versions(a, b) : 0;
    order = order ? order : g_strcmp0(a->run->started, b->run->started);
    return order ? order : text_compare_versions(run_label(a->run), run_label(b->run));
}

/* `sittings` come oldest first, so those that took turns are neighbours. */
static gboolean time_gives_no_order(const GPtrArray *sittings)
{
    for (guint i = 0; i < sittings->len; i++) {
        const Sitting *sitting = sittings->pdata[i], *last = sittings->pdata[i ? i - 1 : 0];
        if (!sitting->run->started || (sitting->run->interleave && compare_versions(sitting, last) != 0 &&
                                       g_strcmp0(sitting->run->interleave, last->run->interleave) == 0))
            return TRUE;
    }
    return FALSE;
}

/* Days since the first sitting, where they are in order of time and have one. Otherwise their indices. */
static void set_moments(const Timeline *timeline)
{
    const GPtrArray *sittings = timeline->sittings;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) first = NULL;
    gboolean dated = !timeline->by_version;
    for (guint i = 0; dated && i < sittings->len; i++) {
        Sitting *sitting = sittings->pdata[i];
        g_autoptr(GDateTime) time =
            sitting->run->started ? g_date_time_new_from_iso8601(sitting->run->started, utc) : NULL;
        dated = time != NULL;
        if (dated && !first)
            first = g_date_time_ref(time);
        sitting->moment = dated ? (double)g_date_time_difference(time, first) / G_TIME_SPAN_DAY : 0;
    }
    dated = dated && ((const Sitting *)sittings->pdata[sittings->len - 1])->moment > 0;
    for (guint i = 0; !dated && i < sittings->len; i++)
        ((Sitting *)sittings->pdata[i])->moment = i;
}

static void add_status_steps(Timeline *timeline, const GPtrArray *observations)
{
    const Observation *last = NULL;
    Step *open = NULL;
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const gboolean works = observation->status == STATUS_OK;
        if (observation->status == STATUS_SKIPPED)
            continue;
        if (last && works != (last->status == STATUS_OK)) {
            Step *step = g_new(Step, 1);
            *step = (Step){
                .before = last,
                .after = observation,
                .change = {.subject = observation->subject,
                           .verdict = works ? VERDICT_BETTER : VERDICT_WORSE},
                .causes = timeline_causes(timeline, last->sitting, observation->sitting),
            };
            if (open)
                open->undone_by = step;
            open = works ? NULL : step;
            g_ptr_array_add(timeline->steps, step);
        }
        last = observation;
    }
}

static void add_tracks(Timeline *timeline, const Subject *subject, const GPtrArray *observations,
                       PhaseSet named)
{
    const Gating gating = observations_gating(observations);
    for (Phase phase = 0; phase <= PHASE_READING; phase++) {
        if (named ? !(named & PHASE_BIT(phase)) : rule_tier(subject, phase) == TIER_NOISY)
            continue;
        g_autoptr(GPtrArray) measured = g_ptr_array_new();
        for (guint i = 0; i < observations->len; i++) {
            Observation *observation = observations->pdata[i];
            if (observation->status == STATUS_OK && (!observation->gating || observation->gating == gating) &&
                !isnan(observation_level(observation, phase)))
                g_ptr_array_add(measured, observation);
        }
        if (measured->len < 2)
            continue;
        Track *track = g_new(Track, 1);
        *track = (Track){subject, phase, g_steal_pointer(&measured)};
        g_ptr_array_add(timeline->tracks, track);
    }
}

static Timeline *timeline_new(GPtrArray *place, const GPtrArray *places, const HistoryOptions *options)
{
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){
        .twin = place_has_twin(place, places),
        .sittings = g_ptr_array_ref(place),
        .by_version = options->order ? options->order == ORDER_VERSION : time_gives_no_order(place),
        .tracks = g_ptr_array_new_with_free_func(track_free),
        .steps = g_ptr_array_new_with_free_func(g_free),
        .drifts = g_ptr_array_new_with_free_func(g_free),
        .odd_runs = g_array_new(FALSE, FALSE, sizeof(OddRun)),
        .places = g_hash_table_new(NULL, NULL),
        .causes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    g_ptr_array_sort_with_data(place, compare_sittings, timeline);
    for (guint i = 0; i < place->len; i++)
        g_hash_table_insert(timeline->places, place->pdata[i], GUINT_TO_POINTER(i));
    set_moments(timeline);

    g_autoptr(GHashTable) by_subject = sittings_by_subject(place);
    g_autoptr(GPtrArray) subjects = subjects_sorted(by_subject);
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if (!subject_has_words(subject, options->rule.words))
            continue;
        add_status_steps(timeline, g_hash_table_lookup(by_subject, subject));
        if (subject->better != BETTER_NEITHER)
            add_tracks(timeline, subject, g_hash_table_lookup(by_subject, subject), options->rule.phases);
    }
    return timeline;
}

static double size_of(const Step *step)
{
    return step->track ? fabs(step->change.estimate.difference) : INFINITY;
}

static int compare_steps(const void *first, const void *second, void *timeline)
{
    const Step *a = *(const Step *const *)first, *b = *(const Step *const *)second;
    int order =
        (int)timeline_index(timeline, a->after->sitting) - (int)timeline_index(timeline, b->after->sitting);
    order = order ? order : (int)a->change.verdict - (int)b->change.verdict;
    return order ? order : (size_of(a) < size_of(b)) - (size_of(a) > size_of(b));
}

static void find_changes(Timeline *timeline, const RuleOptions *options)
{
    g_autoptr(GHashTable) odd_runs = odd_runs_new();
    guint family[TIER_COUNT] = {0};
    for (guint i = 0; i < timeline->tracks->len; i++) {
        const Track *track = timeline->tracks->pdata[i];
        family[rule_tier(track->subject, track->phase)]++;
    }
    for (guint i = 0; i < timeline->tracks->len; i++) {
        const Track *track = timeline->tracks->pdata[i];
        const Tier tier = rule_tier(track->subject, track->phase);
        g_auto(Course) course = course_start(timeline, track, options, tier_rules[tier].level / family[tier],
                                             tier == TIER_STEADY ? odd_runs : NULL);
        course_find_steps(&course);
        course_find_drift(&course);
    }
    odd_runs_list(odd_runs, timeline->sittings, FALSE, timeline->odd_runs);
    g_ptr_array_sort_with_data(timeline->steps, compare_steps, timeline);
}

History *history_new(Archive *archive, const GPtrArray *picks, const HistoryOptions *options, GError **error)
{
    g_autoptr(History) history = g_new(History, 1);
    *history = (History){options->rule,
                         dataset_new(options->rule.phases ? options->rule.phases : rule_gating_phases()),
                         g_ptr_array_new_with_free_func(timeline_free)};
    g_autoptr(GPtrArray) sittings = dataset_load(history->dataset, archive, picks, error);
    if (!sittings)
        return NULL;
    for (guint i = sittings->len; i-- > 0;)
        if (sitting_has_role(sittings->pdata[i], ROLE_RECHECK))
            g_ptr_array_remove_index(sittings, i);

    g_autoptr(GPtrArray) places = sittings_by_place(sittings);
    for (guint i = 0; i < places->len; i++) {
        Timeline *timeline = timeline_new(places->pdata[i], places, options);
        find_changes(timeline, &options->rule);
        if (timeline->tracks->len || timeline->steps->len)
            g_ptr_array_add(history->timelines, timeline);
        else
            timeline_free(timeline);
    }
    if (history->timelines->len)
        return g_steal_pointer(&history);
    error_set(error, ERROR_INPUT,
              "there is no history yet: no %s has a time from two undisturbed runs on one device",
              options->rule.words || options->rule.phases ? "such case or phase" : "case");
    return NULL;
}
