#include "reports/print/sheet.h"

#include <math.h>
#include <string.h>

/* How a column of the table is written. */
typedef struct {
    gboolean shown;
    gboolean numbers;   /* all its values are, in one unit */
    const char *unit;   /* that one, or NULL */
    gboolean intervals; /* their upper ends follow */
    gboolean notes;     /* the quiet spans of its numbers follow */
} Form;

static gboolean is_number(const Cell *cell)
{
    return cell_has_number(cell) && cell->type != CELL_TEXT;
}

static gboolean has_value(const Cell *cell)
{
    return cell->type != CELL_BLANK && cell->type != CELL_ABSENT;
}

static char *note_of(const Cell *cell)
{
    return cell->prose && is_number(cell) ? prose_select(cell->prose, TRUE) : g_strdup("");
}

static Form find_form(const Table *table, guint column)
{
    Form form = {.shown = !table_column_is_empty(table, column), .numbers = TRUE};
    guint values = 0;
    for (guint row = 0; row < table_count_rows(table); row++) {
        const Cell *cell = table_cell(table, row, column);
        if (!has_value(cell))
            continue;
        g_autofree char *note = note_of(cell);
        form.unit = values++ ? form.unit : cell->unit;
        form.numbers &= is_number(cell) && g_strcmp0(cell->unit, form.unit) == 0;
        form.intervals |= cell->type == CELL_INTERVAL;
        form.notes |= *note != '\0';
    }
    return form;
}

static void add_title(Table *sheet, const Column *column, const char *ending, const char *unit)
{
    g_autoptr(GString) title = g_string_new(column->group);
    g_string_append_printf(title, "%s%s%s", column->group ? ": " : "", column->title, ending);
    if (unit && *unit)
        g_string_append_printf(title, " (%s)", unit);
    table_add_column(sheet, (Column){.title = g_strdelimit(title->str, "\n", ' ')});
}

static void add_titles(Table *sheet, const Column *column, Form form)
{
    add_title(sheet, column, form.intervals ? ", low" : "", form.numbers ? form.unit : NULL);
    if (form.intervals)
        add_title(sheet, column, ", high", NULL);
    if (form.notes)
        add_title(sheet, column, ", note", NULL);
}

/* A whole number keeps all its digits. */
static Cell plain_number(double number)
{
    return number == floor(number) && fabs(number) < 0x1p53 ? cell_integer((int64_t)number)
                                                            : cell_quantity(number, NULL);
}

/* In a column of mixed values, a number with a unit stays as it reads, and so does one in a column of text.
 */
static void add_cells(Table *sheet, const Cell *cell, const Column *column, Form form)
{
    const gboolean plain =
        is_number(cell) && (form.numbers || (!cell->unit && column->alignment != ALIGN_LEFT));
    g_autofree char *note = note_of(cell);
    g_autofree char *text = *note ? prose_select(cell->prose, FALSE) : cell_to_text(*cell);
    size_t indent = 0;
    while (g_str_has_prefix(text + indent, "\u00A0"))
        indent += strlen("\u00A0");
    table_add(sheet, plain ? plain_number(cell->number) : cell_text(text + indent));
    if (form.intervals)
        table_add(sheet, cell->type == CELL_INTERVAL ? plain_number(cell->upper) : (Cell){0});
    if (form.notes)
        table_add(sheet, cell_text(note));
}

Page *sheet_of_table(const Table *table)
{
    Page *page = page_new();
    Table *sheet = page_add_table(page, NULL);
    gboolean grouped = FALSE;
    for (guint i = 0; i < table->dividers->len; i++)
        grouped |= g_array_index(table->dividers, Divider, i).heading->len > 0;
    if (grouped)
        table_add_column(sheet, (Column){.title = "Group"});
    g_autofree Form *forms = g_new(Form, table->columns->len);
    for (guint i = 0; i < table->columns->len; i++) {
        forms[i] = find_form(table, i);
        if (forms[i].shown)
            add_titles(sheet, table_column(table, i), forms[i]);
    }

    const Prose *group = NULL;
    for (guint row = 0; row < table_count_rows(table); row++) {
        const Prose *divider = table_divider_at(table, row);
        group = divider && divider->len ? divider : group;
        g_autofree char *heading = group ? prose_to_text(group) : NULL;
        if (grouped)
            table_add(sheet, cell_text(heading));
        for (guint i = 0; i < table->columns->len; i++)
            if (forms[i].shown)
                add_cells(sheet, table_filled_cell(table, row, i), table_column(table, i), forms[i]);
    }
    return page;
}

/* As the axis reads there: a length is not its logarithm, and a bar has its name. */
static Cell read_x(const Panel *panel, double x)
{
    for (guint i = 0; i < panel->traces->len; i++) {
        const Trace *trace = panel->traces->pdata[i];
        for (guint j = 0; trace->kind == TRACE_TICKS && j < trace->points->len; j++)
            if (g_array_index(trace->points, Point, j).x == x)
                return cell_text(g_array_index(trace->points, Point, j).label);
    }
    return plain_number(panel->x.scale == SCALE_LENGTH ? round(exp2(x)) : x);
}

static void add_points(Table *sheet, const Plot *plot, const Panel *panel, const Trace *trace)
{
    const TraceTraits *traits = &trace_traits[trace->kind];
    const Axis x = plot_fit_axis(plot, panel, FALSE);
    for (guint i = 0; i < trace->points->len; i++) {
        const Point point = trace_value(trace, i);
        const gboolean ranged = point.low < point.high;
        table_add(sheet, cell_text(panel->title));
        table_add(sheet, cell_text(trace->label));
        table_add(sheet, cell_text(traits->name));
        table_add(sheet, traits->has_x ? read_x(panel, point.x) : (Cell){0});
        table_add(sheet, plain_number(traits->has_y ? point.y : NAN));
        table_add(sheet, plain_number(ranged ? point.low : NAN));
        table_add(sheet, plain_number(ranged ? point.high : NAN));
        table_add(sheet, cell_text(point.label));
        table_add(sheet, cell_text(x.label));
        table_add(sheet, cell_text(panel->y.label));
    }
}

Page *sheet_of_plot(const Plot *plot)
{
    Page *page = page_new();
    Table *sheet = page_add_titled_table(page, "panel|series|drawn_as|x|y|low|high|label|x_axis|y_axis");
    for (guint i = 0; i < plot->panels->len; i++) {
        const Panel *panel = plot->panels->pdata[i];
        for (guint j = 0; j < panel->traces->len; j++)
            if (((const Trace *)panel->traces->pdata[j])->kind != TRACE_TICKS)
                add_points(sheet, plot, panel, panel->traces->pdata[j]);
    }
    return page;
}
