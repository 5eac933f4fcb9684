#include "reports/pages/plots.h"

#include <math.h>

#include "db/model/summary.h"

/* More lines than the palette has colours cannot be told apart. */
enum { MOST_TRACKS = 6, MOST_LABELS = 5, LETTERS = 26, FIRST_RUNS = 3 };

static Plot *add_plot(Page *page, const char *stem, guint index)
{
    g_autofree char *name = g_strdup_printf("%s-%u", stem, index + 1);
    return page_add_plot(page, name);
}

static double length_of(const Row *row)
{
    return log2((double)shape_points(&row->subject->spec.problem.shape));
}

static int compare_lengths(const void *a, const void *b)
{
    const double x = length_of(*(const Row *const *)a), y = length_of(*(const Row *const *)b);
    return (x > y) - (x < y);
}

/* The scale holds every slowdown up to twice the time and nearly all intervals, so that one large speed-up
 * does not flatten the rest. Gives the ratio at its upper edge. */
static double find_edge(const GPtrArray *rows, double least)
{
    g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(double));
    double slowest = 0;
    for (guint i = 0; i < rows->len; i++) {
        const Change *change = &((const Row *)rows->pdata[i])->change;
        const double reach =
            fmax(fabs(change->estimate.difference), fmax(-log(change->low), log(change->high)));
        g_array_append_val(reaches, reach);
        slowest = fmax(slowest, change->estimate.difference);
    }
    const double needed = fmax(fmin(slowest, log(2)), fmin(summary_quantile(reaches, 0.9), log(4)));
    return exp(1.2 * fmax(2 * log1p(least), needed));
}

/* The place of a row among those in order of length. Cases of one length stand side by side. */
static double place_of(const GPtrArray *rows, guint index, double span)
{
    guint first = index, last = index;
    while (first > 0 && compare_lengths(&rows->pdata[first - 1], &rows->pdata[index]) == 0)
        first--;
    while (last + 1 < rows->len && compare_lengths(&rows->pdata[last + 1], &rows->pdata[index]) == 0)
        last++;
    const double step = span / 150 / fmax((last - first + 1) / 5.0, 1);
    return length_of(rows->pdata[index]) + step * (index - (first + last) / 2.0);
}

/* Gives the number of points that lie beyond the edge, and are drawn at it. */
static guint add_verdicts(Panel *panel, const GPtrArray *rows, double edge)
{
    static const int styles[VERDICT_COUNT] = {
        [VERDICT_WORSE] = 2, [VERDICT_BETTER] = 3, [VERDICT_INCONCLUSIVE] = 14, [VERDICT_SAME] = 1};
    guint beyond = 0;
    for (Verdict verdict = VERDICT_COUNT; verdict-- > 0;) {
        Trace *trace = NULL;
        for (guint i = 0; i < rows->len; i++) {
            const Row *row = rows->pdata[i];
            const Change *change = &row->change;
            if (change->verdict != verdict)
                continue;
            const double ratio = change_ratio(change), y = CLAMP(ratio, 1 / edge, edge);
            g_autofree char *label =
                y != ratio && beyond++ < MOST_LABELS ? g_strdup_printf("%.2f", ratio) : NULL;
            trace = trace ? trace
                          : panel_add_trace(panel, TRACE_POINTS, styles[verdict],
                                            verdict_name(verdict, row->quantity));
            g_autofree char *name = subject_name(row->subject, VIEW_REPORT);
            g_autofree char *title = g_strconcat(name, ": ", quantities[row->quantity].name, NULL);
            const Point drawn = {.x = place_of(rows, i, panel->x.high - panel->x.low),
                                 .y = y,
                                 .low = fmax(fmin(change->low, y), 1 / edge),
                                 .high = fmin(fmax(change->high, y), edge),
                                 .label = label};
            trace_add_moved(trace, drawn,
                            (Point){length_of(rows->pdata[i]), ratio, change->low, change->high, title});
        }
    }
    return beyond;
}

void plots_add_ratios(Page *page, const Comparison *comparison, guint index)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(Prose) phases = prose_new();
    QuantitySet seen = 0;
    double least = INFINITY;
    for (guint i = 0; i < comparison->rows->len; i++) {
        Row *row = comparison->rows->pdata[i];
        if (row->pair != comparison->pairs->pdata[index] || row->subject->probe || !row_is_principal(row))
            continue;
        g_ptr_array_add(rows, row);
        least = fmin(least, row->change.least);
        if (!(seen & QUANTITY_BIT(row->quantity)))
            prose_add(phases, "%s", quantities[row->quantity].name);
        seen |= QUANTITY_BIT(row->quantity);
    }
    if (!rows->len)
        return;
    g_ptr_array_sort(rows, compare_lengths);

    const double edge = find_edge(rows, least);
    const Axis x = {.label = "Length N (points)",
                    .scale = SCALE_LENGTH,
                    .low = floor(length_of(rows->pdata[0]) - 0.5),
                    .high = ceil(length_of(rows->pdata[rows->len - 1]) + 0.5)};
    const Axis y = {
        .label = "Time, new / base", .scale = SCALE_RATIO, .low = pow(edge, -1.08), .high = pow(edge, 1.08)};
    Plot *plot = add_plot(page, "comparison", index);
    plot->height_cm = 5.5;
    Panel *panel = plot_add_panel(plot, NULL, x, y);
    trace_add(panel_add_trace(panel, TRACE_BANDS, 0, NULL),
              (Point){.low = fmax(1 - least, 0.5), .high = 1 + least});
    trace_add(panel_add_trace(panel, TRACE_LEVELS, 0, NULL), (Point){.y = 1});
    const guint beyond = add_verdicts(panel, rows, edge);

    g_autofree char *names = prose_join(phases, ", ", " and ");
    prose_add(
        plot->caption,
        "New over base (%s) for each case, with its 95%% interval where there is one. The band is the least "
        "effect, %.3g%%.%s",
        names, 100 * least, beyond ? " A ratio beyond the scale is drawn at its edge." : "");
}

static double weigh(const Change *change)
{
    return fabs(change->estimate.difference) + (change->verdict == VERDICT_WORSE) * 100;
}

/* Slowdowns first, then other steps and drifts, each by size, and then steady times before other phases. */
static double interest(const Timeline *timeline, const Track *track)
{
    double most = is_transform(track->subject, track->quantity) ? 0 : -1;
    for (guint i = 0; i < timeline->steps->len; i++) {
        const Step *step = timeline->steps->pdata[i];
        most = step->track == track ? fmax(most, weigh(&step->change)) : most;
    }
    for (guint i = 0; i < timeline->drifts->len; i++) {
        const Drift *drift = timeline->drifts->pdata[i];
        most = drift->track == track ? fmax(most, weigh(&drift->change)) : most;
    }
    return most;
}

/* The median of a track's first runs under its first version. */
static double first_level(const Timeline *timeline, const Track *track)
{
    const Observation *const *observations = (const Observation *const *)track->observations->pdata;
    const guint end = timeline_version_end(timeline, timeline_index(timeline, observations[0]->device_run));
    g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < MIN(track->observations->len, FIRST_RUNS); i++) {
        const double level = observation_level(observations[i], track->quantity);
        if (timeline_index(timeline, observations[i]->device_run) < end)
            g_array_append_val(levels, level);
    }
    return summary_quantile(levels, 0.5);
}

static void add_track(Panel *panel, const Timeline *timeline, const Track *track, int style)
{
    g_autofree char *name = subject_name(track->subject, VIEW_REPORT);
    g_autofree char *label = g_strconcat(name, ": ", quantities[track->quantity].name, NULL);
    Trace *trace = panel_add_trace(panel, TRACE_LINES, style, label);
    const double first = first_level(timeline, track);
    for (guint i = 0; i < track->observations->len; i++) {
        const Observation *observation = track->observations->pdata[i];
        const double ratio = exp(observation_level(observation, track->quantity) - first);
        trace_add(trace, (Point){.x = timeline_index(timeline, observation->device_run) + 1, .y = ratio});
        panel->y.low = fmin(panel->y.low, ratio / 1.01);
        panel->y.high = fmax(panel->y.high, ratio * 1.01);
    }
}

/* Gives the number drawn. */
static guint add_tracks(Panel *panel, const Timeline *timeline)
{
    const guint count = timeline->tracks->len;
    g_autofree double *interests = g_new(double, count);
    for (guint i = 0; i < count; i++)
        interests[i] = interest(timeline, timeline->tracks->pdata[i]);
    guint drawn = 0;
    while (drawn < MIN(count, MOST_TRACKS)) {
        guint best = 0;
        for (guint i = 1; i < count; i++)
            best = interests[i] >= interests[best] ? i : best;
        if (drawn && interests[best] < 0)
            break;
        add_track(panel, timeline, timeline->tracks->pdata[best], (int)++drawn);
        interests[best] = -INFINITY;
    }
    return drawn;
}

char plots_version_letter(const Timeline *timeline, guint start)
{
    guint later = 0, earlier = 0;
    for (guint at = start; at < timeline->device_runs->len && later <= LETTERS;
         at = timeline_version_end(timeline, at))
        later++;
    for (guint at = 0; at < start && later + earlier < LETTERS; at = timeline_version_end(timeline, at))
        earlier++;
    return (char)(later > LETTERS ? 0 : 'A' + earlier);
}

void plots_add_tracks(Page *page, const History *history, guint index)
{
    const Timeline *timeline = history->timelines->pdata[index];
    const guint runs = timeline->device_runs->len;
    if (!timeline->tracks->len)
        return;
    const Axis x = {.label = "Run", .scale = SCALE_COUNT, .low = 0.5, .high = runs + 0.5};
    const Axis y = {.label = "Ratio to the first runs", .scale = SCALE_LINEAR, .low = 0.97, .high = 1.03};
    Plot *plot = add_plot(page, "history", index);
    Panel *panel = plot_add_panel(plot, NULL, x, y);
    Trace *boundaries = panel_add_trace(panel, TRACE_EVENTS, 0, NULL);
    Trace *letters = panel_add_trace(panel, TRACE_TITLES, 0, NULL);
    for (guint start = 0, end; start < runs; start = end) {
        end = timeline_version_end(timeline, start);
        char letter[] = {plots_version_letter(timeline, start), '\0'};
        if (start)
            trace_add(boundaries, (Point){.x = start + 0.5});
        if ((end - start) * 50 >= runs) /* it has room for its letter */
            trace_add(letters, (Point){.x = (start + 1 + end) / 2.0, .label = letter});
    }
    const guint drawn = add_tracks(panel, timeline);
    panel->y.scale = panel->y.high > 10 * panel->y.low ? SCALE_LOG : SCALE_LINEAR;
    prose_add(
        plot->caption,
        "Each run against the first ones, for %u of the %u series followed%s. Dashed lines mark a change of "
        "library or driver, and the letters are those of the table above.",
        drawn, timeline->tracks->len, timeline->steps->len ? ", those with the largest steps first" : "");
}
