#include "reports/pages/across.h"

#include <inttypes.h>
#include <math.h>

#include "reports/pages/comparison.h"
#include "reports/pages/metrics.h"

/* What the report has room for in each match. */
enum { MOST_CASES = 40, MOST_OMISSIONS = 5 };

char *match_title(const Match *match)
{
    g_autofree char *base = cohort_title(match->sides[SIDE_BASE]);
    g_autofree char *new = cohort_title(match->sides[SIDE_NEW]);
    return g_strconcat(new, " against ", base, NULL);
}

char *match_side_name(const Match *match, int side)
{
    const Target *own = cohort_device_run(match->sides[side])->target;
    const Target *other = cohort_device_run(match->sides[!side])->target;
    const char *device = own->device ? own->device : "an unnamed device";
    return g_str_equal(own->backend, other->backend) ? g_strdup(device)
                                                     : g_strconcat(own->backend, " on ", device, NULL);
}

static void append_mean(GString *text, const Mean *mean)
{
    g_autofree char *ratio = cell_to_text(cell_ratio(mean->ratio));
    g_autofree char *interval = cell_to_text(cell_interval(mean->low, mean->high));
    g_string_append_printf(text, *interval ? "%s (%s)" : "%s%s", ratio, interval);
}

char *match_summary(const Match *match)
{
    g_autofree char *base = match_side_name(match, SIDE_BASE), *new = match_side_name(match, SIDE_NEW);
    const Mean *mean = match_mean(match, match->main_phase), *plain = &match->means[match->main_phase];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "In %s, %s takes ", quantity_names[match->main_phase], new);
    append_mean(text, mean);
    const gboolean time = match->main_phase < PHASE_COUNT;
    g_string_append_printf(text, " times as %s as %s", time ? "long" : "much", base);
    if (mean->ratio < 1 && time)
        g_string_append_printf(text, ", so it is %.2f times as fast", 1 / mean->ratio);
    if (mean == plain) {
        g_string_append_printf(text, ". That is the geometric mean of %u %s.",
                               COUNTED(mean->cases, "case", "cases"));
        return g_string_free(text, FALSE);
    }
    g_autofree char *before = cell_to_text(cell_quantity(match->total.base.ms, "ms"));
    g_autofree char *after = cell_to_text(cell_quantity(match->total.new.ms, "ms"));
    g_string_append_printf(text, ". That is weighted by the suite's counts: its %" PRIu64 " %s %s against %s",
                           COUNTED(match->total.base.calls, "call takes", "calls take"), after, before);
    if (match->total.base.left_out)
        g_string_append_printf(text, ", and %" PRIu64 " more could not be compared",
                               match->total.base.left_out);
    g_string_append_printf(text, ". The unweighted geometric mean of %u %s is ",
                           COUNTED(plain->cases, "case", "cases"));
    append_mean(text, plain);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *omission_text(const Omission *omission)
{
    const Observation *observation = omission->observation;
    const char *side = omission->side == SIDE_NEW ? "on the new side" : "in the base";
    if (omission->unlike)
        return g_strdup("only one side is tuned, or keeps launch latency out");
    if (!observation || observation->status == STATUS_OK)
        return g_strconcat(observation && observation->disturbed ? "disturbed " : "not measured ", side,
                           NULL);
    return g_strconcat(status_names[observation->status], " ", side, observation->message ? ": " : NULL,
                       observation->message, NULL);
}

static void add_contrast(Table *table, const Contrast *contrast, View view)
{
    const Change *change = &contrast->change;
    g_autofree char *name = subject_name(contrast->subject, view);
    g_autofree char *other = subject_name(contrast->new_subject, view);
    table_add(table, cell_text(name));
    table_add(table, view == VIEW_ALL ? cell_text(quantity_names[contrast->phase]) : (Cell){0});
    table_add(table, contrast->calls ? cell_integer((int64_t)contrast->calls) : (Cell){0});
    table_add(table, cell_quantity(change_base_value(change), quantities[contrast->phase].unit));
    table_add(table, cell_quantity(change_new_value(change), quantities[contrast->phase].unit));
    table_add(table, cell_ratio(change_ratio(change)));
    table_add(table, cell_interval(change->low, change->high));
    table_add(table, cell_text(verdict_name(change->verdict, contrast->phase)));
    table_add(table, cell_text(contrast->new_subject == contrast->subject ? "" : other));
}

static void add_cases(Page *page, const Match *match, View view)
{
    Table *table = view_add_table(
        page, view, "case|phase|>calls|>base|>new|.ratio|>95% interval|verdict|~new side's case");
    const guint step = 1 + (MAX(match->means[match->main_phase].cases, 1) - 1) / MOST_CASES;
    if (view == VIEW_REPORT)
        prose_add(table->caption, "%s, in the phase %s.",
                  step > 1 ? "An even sample of the cases" : "Each case", quantity_names[match->main_phase]);
    guint count = 0, shown = 0;
    for (guint i = 0; i < match->contrasts->len; i++) {
        const Contrast *contrast = &g_array_index(match->contrasts, Contrast, i);
        if (view == VIEW_ALL || (contrast->phase == match->main_phase && count++ % step == 0)) {
            add_contrast(table, contrast, view);
            shown++;
        }
    }
    view_add_rest(page, view, table, "compare --across-devices", count - MIN(count, shown));
}

static void add_means(Page *page, const Match *match, View view)
{
    if (match->means[match->main_phase].cases == match->contrasts->len)
        return;
    Table *table = view_add_table(page, view, "phase|>cases|.geometric mean|>95% interval");
    if (view == VIEW_REPORT)
        prose_add(table->caption, "New over base in each phase. Plans and copies depend on the host too.");
    for (EACH_QUANTITY(phase, QUANTITIES_ALL)) {
        const Mean *mean = &match->means[phase];
        if (!mean->cases)
            continue;
        table_add(table, cell_text(quantity_names[phase]));
        table_add(table, cell_integer(mean->cases));
        table_add(table, cell_ratio(mean->ratio));
        table_add(table, cell_interval(mean->low, mean->high));
    }
}

static void add_omissions(Page *page, const Match *match, View view)
{
    Block *list = page_add_list(page, "Not compared, and in no mean");
    const guint shown = view == VIEW_ALL ? match->omissions->len : MIN(match->omissions->len, MOST_OMISSIONS);
    for (guint i = 0; i < shown; i++) {
        const Omission *omission = &g_array_index(match->omissions, Omission, i);
        g_autofree char *name = subject_name(omission->subject, view);
        g_autofree char *text = omission_text(omission);
        prose_add(list_add_item(list), "%s: %s", name, text);
    }
    if (shown < match->omissions->len)
        prose_add(list_add_item(list), "... and %u more", match->omissions->len - shown);
}

void match_add_figure(Page *page, const Match *match, guint index)
{
    g_autofree char *name = g_strdup_printf("comparison-%u", index + 1);
    g_autofree char *base = match_side_name(match, SIDE_BASE), *new = match_side_name(match, SIDE_NEW);
    Plot *plot = page_add_plot(page, name);
    plot->height_cm = 5.5;
    Panel *panel = plot_add_panel(plot, NULL, (Axis){"Points in one transform", .scale = SCALE_LENGTH},
                                  (Axis){"Ratio", .scale = SCALE_RATIO});
    trace_add(panel_add_trace(panel, TRACE_LEVELS, 0, NULL), (Point){.y = 1});
    Trace *traces[] = {panel_add_trace(panel, TRACE_POINTS, 1, "single transforms"),
                       panel_add_trace(panel, TRACE_POINTS, 2, "batches")};
    /* As in the headline, the slower side's time is over the faster's. */
    const double sign = match_faster_side(match) == SIDE_NEW ? -1 : 1;
    for (guint i = 0; i < match->contrasts->len; i++) {
        const Contrast *contrast = &g_array_index(match->contrasts, Contrast, i);
        const Problem *problem = &contrast->subject->spec.problem;
        const double ratio = pow(change_ratio(&contrast->change), sign),
                     ends[] = {pow(contrast->change.low, sign), pow(contrast->change.high, sign)};
        if (contrast->phase == match->main_phase)
            trace_add(traces[problem->batch > 1], (Point){log2((double)shape_points(&problem->shape)), ratio,
                                                          fmin(fmin(ends[0], ends[1]), ratio),
                                                          fmax(fmax(ends[0], ends[1]), ratio), NULL});
    }
    prose_add(plot->caption,
              "%s over %s in each case (%s), with its 95%% interval where there is one. Above the dashed "
              "line, %s is ahead.",
              sign < 0 ? base : new, sign < 0 ? new : base, quantity_names[match->main_phase],
              sign < 0 ? new : base);
}

static void add_notes(Page *page, const Across *across)
{
    Block *list = page_add_list(page, "How far to trust this");
    gboolean lone = FALSE, other_software = FALSE;
    for (guint i = 0; i < across->matches->len; i++) {
        const Cohort *const *sides = ((const Match *)across->matches->pdata[i])->sides;
        const Target *a = cohort_device_run(sides[0])->target, *b = cohort_device_run(sides[1])->target;
        lone |= MIN(sides[0]->cards->len, sides[1]->cards->len) == 1;
        other_software |= !g_str_equal(a->backend, b->backend) || g_strcmp0(a->driver, b->driver) != 0 ||
                          g_strcmp0(a->library_version, b->library_version) != 0;
    }
    if (lone)
        prose_add(list_add_item(list),
                  "Where one device stands for its model, the interval holds only that device's noise. "
                  "Healthy cards "
                  "of a model differ by up to %g%%.",
                  100 * tolerance_transform.peer_allowance);
    if (other_software)
        prose_add(list_add_item(list), "The software differs as well, and the ratios include its effect.");
    for (int side = 0; side < 2; side++) {
        for (guint i = 0; i < across->cohorts[side]->len; i++) {
            g_autofree char *title = cohort_title(across->cohorts[side]->pdata[i]);
            if (!across_uses(across, across->cohorts[side]->pdata[i]))
                prose_add(list_add_item(list),
                          "Left out of %s, since the other side has no counterpart of another model: %s.",
                          across->names[side], title);
        }
    }
}

static void add_matches(Page *page, const Across *across, View view)
{
    for (guint i = 0; i < across->matches->len; i++) {
        const Match *match = across->matches->pdata[i];
        g_autofree char *title = match_title(match);
        g_autofree char *summary = match_summary(match);
        page_add_heading(page, view == VIEW_REPORT ? HEADING_TOPIC : HEADING_LEAD, "%s", title);
        Block *sides = page_add_list(page, NULL);
        for (int side = 0; side < 2; side++) {
            const guint cards = match->sides[side]->cards->len;
            g_autofree char *lead =
                g_strdup_printf("%s %u %s,", side ? "new: " : "base:", COUNTED(cards, "device", "devices"));
            comparison_describe_side(list_add_item(sides), lead, match->sides[side]->device_runs);
        }
        prose_add(page_add_paragraph(page), "%s", summary);
        if (view == VIEW_REPORT && i > 0) /* page one has the first */
            match_add_figure(page, match, i);
        add_cases(page, match, view);
        add_means(page, match, view);
        add_omissions(page, match, view);
    }
    add_notes(page, across);
}

Page *across_page(const Across *across, Audience audience, gboolean all)
{
    if (audience == FOR_MONITORS)
        return metrics_of_across(across);
    if (audience != FOR_PEOPLE)
        return audience == FOR_CI ? across_tests(across) : across_records(across);
    if (!all)
        return across_answer(across);
    Page *page = page_new();
    across_add_headline(page, across);
    add_matches(page, across, VIEW_ALL);
    return page;
}

void across_add_section(Page *page, const Across *across)
{
    page_add_heading(page, HEADING_SECTION, "The same problems on two models")->anchor =
        g_strdup("comparison");
    prose_add(page_add_paragraph(page),
              "A ratio is new over base, so a time above 1 is slower. A slower model is no regression.");
    add_matches(page, across, VIEW_REPORT);
}
