/* Times the butterfly kernel through either interface, and checks all of its output against the host. */
#pragma once

#include "bench/probes/opencl/butterfly.h"
#include "bench/probes/probe.h"

/* An interface, and its session on the device. Its name begins the names of its readings. */
typedef struct {
    const ButterflyApi *api;
    void *session;
} Side;

/* Opens a session for each side, and measures the widths. Several sides are compared, so their overheads come
 * first. */
gboolean measure_sides(cl_device_id device, Side *sides, size_t side_count, Readings *readings,
                       GError **error);

/* "_single" and "_double": butterflies a second, where x is the vector width. The sides take turns. */
void measure_widths(cl_device_id device, const Side *sides, size_t side_count, Readings *readings);

/* "_first_call" and "_launch", of the scalar float kernel with one work-item, which must not have been built
 * yet. Another kernel runs first on each side, so that neither pays for loading the runtime that they share.
 */
void measure_overheads(const Side *sides, size_t side_count, Readings *readings);
