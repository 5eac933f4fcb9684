#include "reports/print/cell.h"

#include <math.h>
#include <string.h>

Cell cell_text(const char *text)
{
    return (Cell){.type = text ? CELL_TEXT : CELL_ABSENT, .text = text};
}

Cell cell_flag(gboolean flag)
{
    return (Cell){.type = CELL_FLAG, .number = flag ? 1 : 0};
}

Cell cell_integer(int64_t integer)
{
    return (Cell){.type = CELL_INTEGER, .number = (double)integer};
}

Cell cell_quantity(double number, const char *unit)
{
    const CellType type = g_strcmp0(unit, "ms") == 0 ? CELL_TIME : CELL_NUMBER;
    return (Cell){.type = isfinite(number) ? type : CELL_ABSENT, .number = number, .unit = unit};
}

Cell cell_ratio(double ratio)
{
    return (Cell){.type = isfinite(ratio) ? CELL_RATIO : CELL_ABSENT, .number = ratio};
}

Cell cell_interval(double low, double high)
{
    return (Cell){.type = isfinite(low) ? CELL_INTERVAL : CELL_BLANK, .number = low, .upper = high};
}

static void append_quantity(GString *out, double value, const char *unit)
{
    const double size = fabs(value);
    if (size >= 0.1)
        g_string_append_printf(out, "%.*f", size >= 1000 ? 0 : size >= 100 ? 1 : size >= 10 ? 2 : 3, value);
    else
        g_string_append_printf(out, "%.3g", value);
    if (unit && *unit)
        g_string_append_printf(out, " %s", unit);
}

static void append_time(GString *out, double ms)
{
    if (ms >= 1000)
        append_quantity(out, ms * 1e-3, "s");
    else if (ms >= 1)
        append_quantity(out, ms, "ms");
    else if (ms >= 1e-3)
        append_quantity(out, ms * 1e3, "µs");
    else
        append_quantity(out, ms * 1e6, "ns");
}

void cell_append_text(GString *out, const Cell *cell)
{
    if (cell->text)
        g_string_append(out, cell->text);
    else if (cell->type == CELL_FLAG)
        g_string_append(out, cell->number > 0 ? "yes" : "no");
    else if (cell->type == CELL_INTEGER)
        g_string_append_printf(out, "%.0f", cell->number);
    else if (cell->type == CELL_NUMBER)
        append_quantity(out, cell->number, cell->unit);
    else if (cell->type == CELL_TIME)
        append_time(out, cell->number);
    else if (cell->type == CELL_RATIO)
        g_string_append_printf(out, "%.3f", cell->number);
    else if (cell->type == CELL_INTERVAL)
        g_string_append_printf(out, cell->upper < 100 ? "%.3f-%.3f" : "%.3g-%.3g", cell->number, cell->upper);
}

char *cell_to_text(Cell cell)
{
    GString *text = g_string_new(NULL);
    cell_append_text(text, &cell);
    return g_string_free(text, FALSE);
}

Prose *cell_to_prose(const Cell *cell)
{
    if (cell->prose)
        return g_array_ref(cell->prose);
    g_autofree char *text = cell_to_text(*cell);
    g_auto(GStrv) ends = g_strsplit(text, "-", cell->type == CELL_INTERVAL ? 2 : 1);
    g_autofree char *shown = g_strjoinv("–", ends);
    Prose *prose = prose_new();
    prose_add_span(prose, cell->strong ? SPAN_STRONG : SPAN_PLAIN, cell->type == CELL_ABSENT ? "–" : shown);
    return prose;
}

Prose *cell_split_number(const Cell *cell, Prose *tail)
{
    g_autoptr(Prose) prose = cell_to_prose(cell);
    const Span *first = prose->len ? &g_array_index(prose, Span, 0) : NULL;
    const size_t length = first ? strspn(first->text, "+-−–<>≈0123456789") : 0;
    if (length == 0 || !g_utf8_validate(first->text, (gssize)length, NULL))
        return g_steal_pointer(&prose);
    g_autofree char *digits = g_strndup(first->text, length);
    Prose *whole = prose_new();
    prose_add_span(whole, first->style, digits);
    for (guint i = 0; i < prose->len; i++)
        prose_add_span(tail, first[i].style, first[i].text + (i ? 0 : length));
    return whole;
}

gboolean cell_has_number(const Cell *cell)
{
    return cell->ranked || (cell->type >= CELL_INTEGER && cell->type <= CELL_INTERVAL);
}
