/* Reduces the output of a real transform to what can be stored and drawn. The magnitude is |X[k]| / N. */
#pragma once

#include "db/model/run.h"

/* `output` is the length / 2 + 1 interleaved complex values of a transform of `length` real samples. Each
 * function appends SpectrumPoints, in order of bin. */

/* The highest point of each of at most `stretches` equal stretches of bins, so that no peak is lost. */
void spectrum_decimate(const float *output, uint64_t length, guint stretches, GArray *points);

/* The `count` highest local maxima, or as many as there are. */
void spectrum_find_peaks(const float *output, uint64_t length, guint count, GArray *peaks);
