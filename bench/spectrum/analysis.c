#include "bench/spectrum/analysis.h"

#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "bench/worker/spectrum.h"

enum {
    MOST_PEAKS = 10,
    FLOOR_BINS = 4096,   /* give the median to about 1% */
    FLOOR_FROM_BINS = 16 /* in fewer, the median may be a peak */
};

/* Rounding in single precision stays below this share of the highest peak. */
static const double rounding_share = 1e-5;

/* How often white noise alone may show a peak. */
static const double false_peak_chance = 1e-3;

/* Magnitudes of white noise follow Rayleigh's law: one exceeds t times their median with chance 2^(-t^2). */
static double noise_ceiling(const Samples *samples)
{
    const uint64_t bins = samples->count / 2, taken = MIN(bins, FLOOR_BINS);
    if (bins < FLOOR_FROM_BINS)
        return 0;
    g_autofree double *magnitudes = g_new(double, taken);
    for (uint64_t i = 0; i < taken; i++) {
        const float *bin = samples->values + 2 * (1 + i * bins / taken);
        magnitudes[i] = hypot((double)bin[0], (double)bin[1]) / (double)samples->count;
    }
    return gsl_stats_median(magnitudes, 1, taken) * sqrt(log2((double)bins / false_peak_chance));
}

GArray *analysis_peaks(const Analysis *analysis, guint count)
{
    const Samples *samples = analysis->samples;
    GArray *peaks = g_array_new(FALSE, FALSE, sizeof(SpectrumPoint));
    spectrum_find_peaks(samples->values, samples->count, count ? count : MOST_PEAKS, peaks);

    double least = count ? 0 : noise_ceiling(samples);
    for (guint i = 0; i < peaks->len && !count; i++)
        least = MAX(least, g_array_index(peaks, SpectrumPoint, i).magnitude * rounding_share);
    for (guint i = peaks->len; i-- > 0;) {
        SpectrumPoint *peak = &g_array_index(peaks, SpectrumPoint, i);
        if (peak->magnitude > least)
            peak->magnitude *= samples->scale;
        else
            g_array_remove_index(peaks, i);
    }
    return peaks;
}

double analysis_frequency(const Analysis *analysis, uint64_t bin)
{
    return (double)bin / (double)analysis->samples->count * (analysis->rate_hz > 0 ? analysis->rate_hz : 1);
}

const char *analysis_unit(const Analysis *analysis)
{
    return analysis->rate_hz > 0 ? "Hz" : "cycles/sample";
}

/* Enough to tell a bin from its neighbours. */
static int frequency_digits(uint64_t bin)
{
    return MAX(6, (int)log10((double)MAX(bin, 1)) + 2);
}

void analysis_print(const Analysis *analysis, const GArray *peaks)
{
    const Samples *samples = analysis->samples;
    printf("%s: %" PRIu64 " samples, mean %.6g (removed), bins %.6g %s apart\n", analysis->title,
           samples->count, samples->mean, analysis_frequency(analysis, 1), analysis_unit(analysis));
    if (peaks->len == 0) {
        puts("No peak stands out.");
        return;
    }
    g_autofree char *heading = g_strdup_printf("frequency (%s)", analysis_unit(analysis));
    printf("%10s  %25s  %11s  %11s\n", "bin", heading, "magnitude", "amplitude");
    for (guint i = 0; i < peaks->len; i++) {
        const SpectrumPoint *peak = &g_array_index(peaks, SpectrumPoint, i);
        const double halves = 2 * peak->bin == samples->count ? 1 : 2; /* Nyquist's bin has no mirror image */
        printf("%10" PRIu64 "  %25.*g  %11.4g  %11.4g\n", peak->bin, frequency_digits(peak->bin),
               analysis_frequency(analysis, peak->bin), peak->magnitude, halves * peak->magnitude);
    }
}
