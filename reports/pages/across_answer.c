/* Which of two models is faster: the same answer in the terminal and on page one. */
#include <math.h>

#include "base/format.h"
#include "reports/pages/across.h"
#include "reports/pages/answer.h"

enum { MOST_EXTREMES = 3 };

static void add_ratio(Prose *text, const Match *match)
{
    const int faster = match_faster_side(match);
    const Mean *mean = match_mean(match, match->main_phase);
    g_autofree char *ahead = match_side_name(match, faster), *behind = match_side_name(match, !faster);
    prose_add(text, "%s is %.2f times as %s as %s", ahead, fmax(mean->ratio, 1 / mean->ratio),
              match->main_phase == QUANTITY_ENERGY ? "efficient" : "fast", behind);
    if (match->main_phase != PHASE_EXECUTE)
        prose_add(text, " in %s", quantity_names[match->main_phase]);
    prose_add(text, ", over %u %s", COUNTED(mean->cases, "case", "cases"));
}

void across_add_headline(Page *page, const Across *across)
{
    add_ratio(page_add_heading(page, HEADING_TOPIC, "Across devices: ")->prose, across->matches->pdata[0]);
}

char *across_title(const Across *across)
{
    const Match *match = across->matches->pdata[0];
    const int faster = match_faster_side(match);
    g_autofree char *ahead = match_side_name(match, faster), *behind = match_side_name(match, !faster);
    g_autofree char *title = g_strconcat(ahead, " against ", behind, NULL);
    g_auto(GStrv) parts = g_strsplit(title, "NVIDIA ", -1);
    return g_strjoinv("", parts);
}

static void add_basis(Prose *text, const Match *match)
{
    const Mean *mean = match_mean(match, match->main_phase);
    const Target *base = cohort_device_run(match->sides[SIDE_BASE])->target,
                 *new = cohort_device_run(match->sides[SIDE_NEW])->target;
    const gboolean inverse = match_faster_side(match) == SIDE_NEW;
    prose_add(text, mean == &match->weighted ? "That is weighted by the program's calls"
                                             : "That is a geometric mean");
    if (g_str_equal(base->backend, new->backend))
        prose_add(text, ", with %s", new->backend);
    if (!isnan(mean->low))
        prose_add(text, "; its 95%% interval is %.2f to %.2f", inverse ? 1 / mean->high : mean->low,
                  inverse ? 1 / mean->low : mean->high);
    prose_add(text, ". ");
    if (mean->cases == 1)
        prose_add(text, "One case does not rank the models. ");
    else if (fabs(log(mean->ratio)) < log1p(tolerance_transform.peer_allowance))
        prose_add(text,
                  "Two healthy devices of one model differ as much, so this does not rank the models. ");
    else if (mean->low < 1 && mean->high > 1)
        prose_add(text, "That is too uncertain to rank the models. ");
    if (g_strcmp0(base->library_version, new->library_version) != 0 ||
        g_strcmp0(base->driver, new->driver) != 0)
        prose_add(text, "The software differs as well. ");
    if (match->total.base.left_out)
        prose_add(text, "It leaves out %s of the calls. ",
                  format_percent((double)match->total.base.left_out /
                                 (double)(match->total.base.left_out + match->total.base.calls))
                      .text);
    else if (match->omissions->len)
        prose_add(text, "%u more %s no time on one side. ",
                  COUNTED(match->omissions->len, "case has", "cases have"));
}

static void add_row(Table *table, const char *title, const Cell cells[2], int faster, Typical typical)
{
    table_add(table, cell_text(title));
    table_add(table, cells[!faster]);
    table_add(table, cells[faster]);
    table_add_text(table, "%s",
                   typical.cases ? format_decimals(typical.values[!faster] / typical.values[faster], 2).text
                                 : "");
    table_add(table, typical.cases ? cell_integer(typical.cases) : (Cell){0});
}

/* What a buyer weighs beside the transform itself. What was not measured on both sides has no row. */
static void add_table(Page *page, const Match *match, View view)
{
    static const struct {
        const char *title;
        QuantityId parts[3];
    } rows[] = {
        {"Transform alone", {PHASE_EXECUTE, PHASE_EXECUTE, PHASE_EXECUTE}},
        {"With pinned copies", {PHASE_EXECUTE, PHASE_UPLOAD_PINNED, PHASE_DOWNLOAD_PINNED}},
        {"With pageable copies", {PHASE_EXECUTE, PHASE_UPLOAD, PHASE_DOWNLOAD}},
        {"Energy", {QUANTITY_ENERGY, QUANTITY_ENERGY, QUANTITY_ENERGY}},
    };
    const int faster = match_faster_side(match);
    g_autofree char *ahead = match_side_name(match, faster), *behind = match_side_name(match, !faster);
    Block *block = page_add(page, BLOCK_TABLE);
    block->anchor = g_strdup("models");
    Table *table = block->table =
        table_new((const Column[]){{match->weighted.cases ? "All calls" : "A typical case"},
                                   {behind, ALIGN_RIGHT},
                                   {ahead, ALIGN_RIGHT},
                                   {view == VIEW_REPORT ? "Ratio" : "ratio", ALIGN_RIGHT},
                                   {view == VIEW_REPORT ? "Cases" : "cases", ALIGN_RIGHT},
                                   {0}});
    prose_add(table->caption,
              "%s. The copies take the data to the device and back, so they depend on its host too.",
              match->weighted.cases ? "The totals of the program's calls" : "Geometric means of the cases");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const QuantityId *parts = rows[i].parts;
        const Typical typical =
            match_typical(match, QUANTITY_BIT(parts[0]) | QUANTITY_BIT(parts[1]) | QUANTITY_BIT(parts[2]));
        const char *unit = quantities[parts[0]].unit;
        if (typical.cases)
            add_row(table, rows[i].title,
                    (const Cell[]){cell_quantity(typical.values[0], unit),
                                   cell_quantity(typical.values[1], unit)},
                    faster, typical);
    }
    Typical memory = {0};
    for (int side = 0; side < 2; side++)
        memory.values[side] =
            facts_number(cohort_device_run(match->sides[side])->target->facts, "memory_bytes");
    if (memory.values[0] > 0 && memory.values[1] > 0)
        add_row(table, "Memory",
                (const Cell[]){cell_text(format_bytes(memory.values[0]).text),
                               cell_text(format_bytes(memory.values[1]).text)},
                faster, memory);
}

static int fastest_first(const void *a, const void *b)
{
    const double x = change_ratio(((const AnswerRow *)a)->change),
                 y = change_ratio(((const AnswerRow *)b)->change);
    return (x > y) - (x < y);
}

/* The cases in which the new side does best and worst. */
static void add_extremes(Page *page, const Match *match)
{
    g_autoptr(GArray) rows = answer_rows_new();
    for (guint i = 0; i < match->contrasts->len; i++) {
        const Contrast *contrast = &g_array_index(match->contrasts, Contrast, i);
        if (contrast->phase == match->main_phase)
            g_array_append_vals(rows, &(AnswerRow){contrast->subject, contrast->phase, &contrast->change}, 1);
    }
    g_array_sort(rows, fastest_first);
    if (rows->len > 2 * MOST_EXTREMES)
        g_array_remove_range(rows, MOST_EXTREMES, rows->len - 2 * MOST_EXTREMES);
    g_autofree char *base = match_side_name(match, SIDE_BASE), *new = match_side_name(match, SIDE_NEW);
    answer_add_table(page, rows, base, new, VIEW_BRIEF);
}

/* One ratio is the answer, unless another pair of libraries or devices ranks the sides the other way. */
static void add_other_pairs(Prose *text, const Across *across)
{
    const guint others = across->matches->len - 1;
    for (guint i = 1; i <= others; i++) {
        const Match *other = across->matches->pdata[i];
        if (match_faster_side(other) == match_faster_side(across->matches->pdata[0]))
            continue;
        prose_add(text, "But with %s, ", cohort_device_run(other->sides[SIDE_NEW])->target->backend);
        add_ratio(text, other);
        prose_add(text, ". ");
        return;
    }
    if (others)
        prose_add(text, "The same side leads in %u more %s of libraries or devices. ",
                  COUNTED(others, "pair", "pairs"));
}

Page *across_answer(const Across *across)
{
    const Match *match = across->matches->pdata[0];
    Page *page = page_new();
    across_add_headline(page, across);
    add_basis(page_add_paragraph(page), match);
    add_table(page, match, VIEW_BRIEF);
    add_extremes(page, match);
    Prose *text = page_add_paragraph(page);
    if (match->means[PHASE_UPLOAD].cases)
        prose_add(text, "Copies depend on the host too. ");
    add_other_pairs(text, across);
    prose_add(text, "For every case and phase, add --all.");
    return page;
}

void across_add_verdict(Page *page, const Across *across)
{
    const Match *match = across->matches->pdata[0];
    Block *heading = page_add_heading(page, HEADING_TOPIC, "%s", "");
    heading->tone = TONE_PLAIN;
    add_ratio(heading->prose, match);
    Prose *text = page_add_paragraph(page);
    add_basis(text, match);
    prose_add_span(text, SPAN_REFERENCE, "comparison");
    prose_add(text, " has the details.");
    add_table(page, match, VIEW_REPORT);
    match_add_figure(page, match, 0);
}
