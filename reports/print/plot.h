/* A figure as data: what it shows, and nothing of how a format draws it. */
#pragma once

#include "reports/print/prose.h"

typedef enum {
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_RATIO,  /* logarithmic, about 1, with ticks as plain decimals */
    SCALE_LENGTH, /* the values are log2 of a length, and ticks read as powers of two */
    SCALE_COUNT,  /* linear, with whole numbers as ticks */
} Scale;

typedef struct {
    char *label;
    Scale scale;
    double low, high; /* equal to have them follow the data */
} Axis;

typedef struct {
    double x, y;
    double low, high; /* of y: an error bar, or the ends of a band. Equal for none */
    char *label;      /* written beside the point, or NULL */
} Point;

typedef enum {
    TRACE_POINTS,
    TRACE_LINES,  /* points joined by lines */
    TRACE_LEVELS, /* a dashed line across the panel at each y */
    TRACE_EVENTS, /* a dashed line up the panel at each x */
    TRACE_BANDS,  /* a shaded band across the panel, from each low to its high */
    TRACE_TITLES, /* each label above the panel, at its x */
} TraceKind;

typedef struct {
    TraceKind kind;
    int style;      /* colour and mark, from 1: an entry of the report's palette */
    char *label;    /* in the legend, or NULL */
    GArray *points; /* Points */
} Trace;

typedef struct {
    char *title; /* may be NULL */
    Axis x, y;
    GPtrArray *traces; /* drawn in order */
} Panel;

typedef struct {
    char *name; /* stable, and fit for a file's name */
    Prose *caption;
    GPtrArray *panels;
} Plot;

/* A plot copies every text that it is given, and owns its panels and their traces. */
Plot *plot_new(const char *name);
void plot_free(Plot *plot);

Panel *plot_add_panel(Plot *plot, const char *title, Axis x, Axis y);
Trace *panel_add_trace(Panel *panel, TraceKind kind, int style, const char *label);
void trace_add(Trace *trace, Point point);
