/* What `fftlab run` prints on standard output. */
#pragma once

#include "bench/suite/suite.h"

/* The cases, their memory, and a guess at the time. It asks the back ends for their devices, and no more. */
gboolean listing_print_plan(const Suite *suite, GError **error);

/* A line for each case; for a long run, only for those that are not ok. */
void listing_print_results(const Run *run);
