#include "reports/print/plot.h"

static void clear_point(void *point)
{
    g_free(((Point *)point)->label);
}

static void free_trace(void *data)
{
    Trace *trace = data;
    g_free(trace->label);
    g_array_unref(trace->points);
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
    *plot = (Plot){g_strdup(name), prose_new(), g_ptr_array_new_with_free_func(free_panel)};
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
    *trace = (Trace){kind, style, g_strdup(label), g_array_new(FALSE, FALSE, sizeof(Point))};
    g_array_set_clear_func(trace->points, clear_point);
    g_ptr_array_add(panel->traces, trace);
    return trace;
}

void trace_add(Trace *trace, Point point)
{
    point.label = g_strdup(point.label);
    g_array_append_val(trace->points, point);
}
