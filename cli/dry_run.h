/* What `fftlab run --dry-run` prints. */
#pragma once

#include "bench/suite/suite.h"

/* The cases, their memory, and a guess at the time. It asks the back ends for their devices, and no more. */
gboolean dry_run_print(const Suite *suite, GError **error);
