#include "bench/spectrum/analysis.h"

#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "db/model/spectrum.h"
#include "reports/render/report.h"

enum {
    MOST_PEAKS = 10,
    PLOT_POINTS = 2000,  /* more than the plot is wide at 300 dpi */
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

static double frequency(const Analysis *analysis, uint64_t bin)
{
    return (double)bin / (double)analysis->samples->count * (analysis->rate_hz > 0 ? analysis->rate_hz : 1);
}

static const char *unit(const Analysis *analysis)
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
           samples->count, samples->mean, frequency(analysis, 1), unit(analysis));
    if (peaks->len == 0) {
        puts("No peak stands out.");
        return;
    }
    g_autofree char *heading = g_strdup_printf("frequency (%s)", unit(analysis));
    printf("%10s  %25s  %11s  %11s\n", "bin", heading, "magnitude", "amplitude");
    for (guint i = 0; i < peaks->len; i++) {
        const SpectrumPoint *peak = &g_array_index(peaks, SpectrumPoint, i);
        const double halves = 2 * peak->bin == samples->count ? 1 : 2; /* Nyquist's bin has no mirror image */
        printf("%10" PRIu64 "  %25.*g  %11.4g  %11.4g\n", peak->bin, frequency_digits(peak->bin),
               frequency(analysis, peak->bin), peak->magnitude, halves * peak->magnitude);
    }
}

static uint64_t last_plotted_bin(const Analysis *analysis)
{
    const uint64_t last = analysis->samples->count / 2;
    const double wanted = ceil(analysis->plot_up_to / frequency(analysis, 1));
    return wanted >= 1 && wanted < (double)last ? (uint64_t)wanted : last;
}

static void add_points(GString *sql, const Analysis *analysis, const GArray *points, double scale,
                       gboolean peak)
{
    for (guint i = 0; i < points->len; i++) {
        const SpectrumPoint *point = &g_array_index(points, SpectrumPoint, i);
        g_string_append_printf(sql, "INSERT INTO signal_point VALUES (%.17g, %.17g, %d);",
                               frequency(analysis, point->bin), MIN(point->magnitude * scale, G_MAXDOUBLE),
                               peak);
    }
}

gboolean analysis_draw(const Analysis *analysis, const GArray *peaks, const char *path, GError **error)
{
    /* The first bins are decimated as if they were all of a shorter transform. */
    const Samples *samples = analysis->samples;
    const uint64_t last = last_plotted_bin(analysis);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(SpectrumPoint));
    spectrum_decimate(samples->values, 2 * last, PLOT_POINTS, points);

    char *heading = sqlite3_mprintf("INSERT INTO signal VALUES (%Q, %Q, %!.17g, %d);", analysis->title,
                                    unit(analysis), frequency(analysis, last), analysis->logarithmic);
    g_autoptr(GString) sql = g_string_new(heading);
    sqlite3_free(heading);
    add_points(sql, analysis, points, (double)(2 * last) / (double)samples->count * samples->scale, FALSE);
    add_points(sql, analysis, peaks, 1, TRUE);

    g_autoptr(Report) report = report_new(error);
    if (!report)
        return FALSE;
    if (sqlite3_exec(report_connection(report), sql->str, NULL, NULL, NULL) != SQLITE_OK)
        return error_set(error, ERROR_ENVIRONMENT, "cannot draw %s: %s", path,
                         sqlite3_errmsg(report_connection(report)));
    return report_plot(report, "signal", path, error);
}
