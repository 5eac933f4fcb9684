#include "reports/print/plot.h"

#include <math.h>

const char *const scale_names[] = {"linear", "log", "ratio", "length", "count", "binary", "none", NULL};

const TraceTraits trace_traits[TRACE_KINDS] = {
    [TRACE_POINTS] = {"points", TRUE, TRUE},     [TRACE_LINES] = {"lines", TRUE, TRUE},
    [TRACE_LEVELS] = {"levels", FALSE, TRUE},    [TRACE_EVENTS] = {"events", TRUE, FALSE},
    [TRACE_BANDS] = {"bands", FALSE, FALSE},     [TRACE_TITLES] = {"titles", TRUE, FALSE},
    [TRACE_CURVE] = {"curve", TRUE, TRUE},       [TRACE_AREA] = {"area", TRUE, TRUE},
    [TRACE_IMPULSES] = {"impulses", TRUE, TRUE}, [TRACE_DOTS] = {"dots", TRUE, TRUE},
    [TRACE_RINGS] = {"rings", TRUE, TRUE},       [TRACE_CROSSES] = {"crosses", TRUE, TRUE},
    [TRACE_SQUARES] = {"squares", TRUE, TRUE},   [TRACE_BARS] = {"bars", TRUE, TRUE},
    [TRACE_STACK] = {"stack", TRUE, TRUE},       [TRACE_CAPS] = {"caps", TRUE, TRUE},
    [TRACE_LABELS] = {"labels", TRUE, TRUE},     [TRACE_NOTES] = {"notes", TRUE, TRUE},
    [TRACE_TICKS] = {"ticks", TRUE, FALSE},
};

/* Okabe and Ito's colours, which stay apart with any common colour blindness. */
const char *style_colour(int style)
{
    static const char *const palette[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#333333"};
    static const char *const greys[] = {"#111111", "#909090", "#555555", "#000000"};
    style = CLAMP(style, 1, STYLE_BLACK);
    return style >= STYLE_CITED ? greys[style - STYLE_CITED]
                                : palette[(style - 1) % STYLES_SOLID % (int)G_N_ELEMENTS(palette)];
}

static void clear_point(void *point)
{
    g_free(((Point *)point)->label);
}

static GArray *new_points(void)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_set_clear_func(points, clear_point);
    return points;
}

static void free_trace(void *data)
{
    Trace *trace = data;
    g_free(trace->label);
    g_array_unref(trace->points);
    g_array_unref(trace->values);
    g_free(trace);
}

static void free_panel(void *data)
{
    Panel *panel = data;
    g_free(panel->title);
    g_free(panel->x.label);
    g_free(panel->y.label);
    g_ptr_array_unref(panel->traces);
    g_free(panel);
}

Plot *plot_new(const char *name)
{
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){g_strdup(name), prose_new(), g_ptr_array_new_with_free_func(free_panel), .across = 2,
                   .width_cm = 16.6};
    return plot;
}

void plot_free(Plot *plot)
{
    if (!plot)
        return;
    g_free(plot->name);
    prose_free(plot->caption);
    g_ptr_array_unref(plot->panels);
    g_free(plot);
}

Panel *plot_add_panel(Plot *plot, const char *title, Axis x, Axis y)
{
    Panel *panel = g_new(Panel, 1);
    x.label = g_strdup(x.label);
    y.label = g_strdup(y.label);
    *panel = (Panel){g_strdup(title), x, y, g_ptr_array_new_with_free_func(free_trace)};
    g_ptr_array_add(plot->panels, panel);
    return panel;
}

Trace *panel_add_trace(Panel *panel, TraceKind kind, int style, const char *label)
{
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){kind, style, g_strdup(label), new_points(), new_points()};
    g_ptr_array_add(panel->traces, trace);
    return trace;
}

void trace_add(Trace *trace, Point point)
{
    if (!isfinite(point.x) || !isfinite(point.y))
        return;
    point.label = g_strdup(point.label);
    g_array_append_val(trace->points, point);
}

void trace_add_moved(Trace *trace, Point drawn, Point value)
{
    if (!isfinite(drawn.x) || !isfinite(drawn.y))
        return;
    trace_add(trace, drawn);
    value.label = g_strdup(value.label);
    g_array_append_val(trace->values, value);
}

Point trace_value(const Trace *trace, guint index)
{
    const Point point = g_array_index(trace->values->len ? trace->values : trace->points, Point, index);
    return trace->kind == TRACE_STACK ? (Point){point.x, point.y - point.low, .label = point.label} : point;
}

double plot_row_height_cm(const Plot *plot)
{
    return plot->height_cm > 0 ? plot->height_cm : plot->panels->len > 1 ? 5.2 : 6.4;
}

/* The traces of all panels that have points. */
static GPtrArray *drawn_traces(const Plot *plot, const Panel *only)
{
    GPtrArray *traces = g_ptr_array_new();
    for (guint i = 0; i < plot->panels->len; i++) {
        const Panel *panel = plot->panels->pdata[i];
        for (guint j = 0; (!only || panel == only) && j < panel->traces->len; j++)
            if (((const Trace *)panel->traces->pdata[j])->points->len)
                g_ptr_array_add(traces, panel->traces->pdata[j]);
    }
    return traces;
}

gboolean plot_is_empty(const Plot *plot)
{
    g_autoptr(GPtrArray) traces = drawn_traces(plot, NULL);
    return traces->len == 0;
}

static gboolean same_label(const void *a, const void *b)
{
    return g_str_equal(((const Trace *)a)->label, ((const Trace *)b)->label);
}

GPtrArray *plot_legend(const Plot *plot)
{
    g_autoptr(GPtrArray) traces = drawn_traces(plot, NULL);
    GPtrArray *legend = g_ptr_array_new();
    for (guint i = 0; i < traces->len; i++) {
        Trace *trace = traces->pdata[i];
        if (trace->label && !g_ptr_array_find_with_equal_func(legend, trace, same_label, NULL))
            g_ptr_array_add(legend, trace);
    }
    return legend;
}

gboolean scale_is_logarithmic(Scale scale)
{
    return scale == SCALE_LOG || scale == SCALE_RATIO || scale == SCALE_BINARY;
}

static void include(Axis *extent, double value)
{
    if (value > 0 || !scale_is_logarithmic(extent->scale)) {
        extent->low = fmin(extent->low, value);
        extent->high = fmax(extent->high, value);
    }
}

/* An error bar may stretch the axis down to a tenth of its point. */
static void include_trace(Axis *extent, const Trace *trace, gboolean vertical)
{
    const double half_width = trace->kind == TRACE_BARS || trace->kind == TRACE_STACK ? 0.6 : 0;
    for (guint i = 0; i < trace->points->len; i++) {
        const Point *point = &g_array_index(trace->points, Point, i);
        if (vertical && trace_traits[trace->kind].has_y) {
            include(extent, point->y);
            include(extent, point->low < point->high ? fmax(point->low, point->y / 10) : NAN);
            include(extent, point->low < point->high ? point->high : NAN);
        } else if (!vertical && trace_traits[trace->kind].has_x) {
            include(extent, point->x - half_width);
            include(extent, point->x + half_width);
        }
    }
}

Axis plot_fit_axis(const Plot *plot, const Panel *panel, gboolean vertical)
{
    const Axis given = vertical ? panel->y : panel->x;
    Axis axis = {!given.label && given.scale == SCALE_LENGTH ? "Length N (points)" : given.label, given.scale,
                 NAN, NAN};
    g_autoptr(GPtrArray) traces = drawn_traces(plot, vertical && plot->shared ? NULL : panel);
    for (guint i = 0; i < traces->len; i++)
        include_trace(&axis, traces->pdata[i], vertical);
    include(&axis, isnan(axis.low) ? 1 : NAN);

    if (scale_is_logarithmic(axis.scale))
        axis = (Axis){axis.label, axis.scale, axis.low / 1.3, axis.high * 1.3};
    else if (axis.scale == SCALE_LENGTH)
        axis = (Axis){axis.label, axis.scale, floor(axis.low) - 0.3, ceil(axis.high) + 0.3};
    else if (vertical)
        axis = (Axis){axis.label, axis.scale, fmin(axis.low, 0), axis.high * 1.08};
    if (given.low != given.high) {
        axis.low = isnan(given.low) ? axis.low : given.low;
        axis.high = isnan(given.high) ? axis.high : given.high;
    }
    axis.high = axis.high > axis.low ? axis.high : axis.low + 1;
    return axis;
}
