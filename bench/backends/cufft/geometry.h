/* A problem in the terms of cuFFT's advanced layout, which has one batch distance. Any further loop of the
 * batch is a loop of calls. */
#pragma once

#include "db/model/layout.h"

/* The arrays of two are by Operand. */
typedef struct {
    int rank;
    long long lengths[SHAPE_MAX_RANK], embeds[2][SHAPE_MAX_RANK], strides[2], distances[2], batch;
    int loop_count;
    Dimension loops[LAYOUT_MAX_LOOPS]; /* of calls, with strides in bytes */
    uint64_t calls;
} Geometry;

/* ERROR_UNSUPPORTED says why cuFFT cannot be asked for the problem. */
gboolean geometry_of(const Problem *problem, Geometry *geometry, GError **error);
