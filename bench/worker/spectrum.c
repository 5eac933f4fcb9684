#include "bench/worker/spectrum.h"

#include <math.h>

#include "bench/worker/parallel.h"

static double power(const float *output, uint64_t bin)
{
    const double re = output[2 * bin], im = output[2 * bin + 1];
    return re * re + im * im;
}

static SpectrumPoint point_at(const float *output, uint64_t length, uint64_t bin)
{
    return (SpectrumPoint){bin, sqrt(power(output, bin)) / (double)length};
}

typedef struct {
    const float *output;
    uint64_t length, width;
    SpectrumPoint *points;
} Decimation;

static void find_highest(uint64_t begin, uint64_t end, void *context)
{
    const Decimation *all = context;
    for (uint64_t stretch = begin; stretch < end; stretch++) {
        const uint64_t start = stretch * all->width, stop = MIN(start + all->width, all->length / 2 + 1);
        uint64_t best = start;
        double highest = power(all->output, start);
        for (uint64_t bin = start + 1; bin < stop; bin++) {
            if (power(all->output, bin) > highest) {
                highest = power(all->output, bin);
                best = bin;
            }
        }
        all->points[stretch] = point_at(all->output, all->length, best);
    }
}

void spectrum_decimate(const float *output, uint64_t length, guint stretches, GArray *points)
{
    const uint64_t bins = length / 2 + 1, width = (bins + stretches - 1) / stretches;
    const guint first = points->len, count = (guint)((bins + width - 1) / width);
    g_array_set_size(points, first + count);
    parallel_for(count, width, find_highest,
                 &(Decimation){output, length, width, &g_array_index(points, SpectrumPoint, first)});
}

static int compare_bins(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void spectrum_find_peaks(const float *output, uint64_t length, guint count, GArray *peaks)
{
    const uint64_t last = length / 2;
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(uint64_t)); /* bins, highest first */
    double to_beat = 0;
    for (uint64_t bin = 0; bin <= last && count > 0; bin++) {
        const double here = power(output, bin);
        if (!(here > to_beat) || (bin > 0 && here <= power(output, bin - 1)) ||
            (bin < last && here < power(output, bin + 1)))
            continue;
        guint place = 0;
        while (place < best->len && power(output, g_array_index(best, uint64_t, place)) >= here)
            place++;
        g_array_insert_val(best, place, bin);
        if (best->len >= count) {
            g_array_set_size(best, count);
            to_beat = power(output, g_array_index(best, uint64_t, count - 1));
        }
    }
    g_array_sort(best, compare_bins);
    for (guint i = 0; i < best->len; i++) {
        const SpectrumPoint peak = point_at(output, length, g_array_index(best, uint64_t, i));
        g_array_append_val(peaks, peak);
    }
}
