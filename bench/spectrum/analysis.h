/* What `fftlab spectrum` says of transformed samples: their peaks and frequencies. */
#pragma once

#include "bench/spectrum/samples.h"

typedef struct {
    const Samples *samples; /* transformed */
    const char *title;
    double rate_hz;    /* 0 if it is not known: frequencies are then in cycles per sample */
    double plot_up_to; /* a frequency, or 0 for all */
    gboolean logarithmic;
} Analysis;

/* SpectrumPoints in the units of the samples, by bin: the `count` highest peaks, or with 0, up to ten that
 * stand out of the noise. */
GArray *analysis_peaks(const Analysis *analysis, guint count);

void analysis_print(const Analysis *analysis, const GArray *peaks);

double analysis_frequency(const Analysis *analysis, uint64_t bin);
const char *analysis_unit(const Analysis *analysis);
