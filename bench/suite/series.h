/* The lengths that a range stands for:
 *
 *     [primes | smooth] FIRST..LAST [step S | take N]
 *
 * Ends written as powers of one base give its powers, and plain ends every whole number. `smooth` keeps the
 * products of 2, 3, 5 and 7. `step` keeps every S-th member. `take` cuts the range into N stretches, equal on
 * a log scale, and keeps the first member of each. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Of the values of a key, and of the cases of a suite. */
enum { SERIES_LIMIT = 100000 };

/* A non-empty, rising GArray of uint64_t. */
GArray *series_parse(const char *text, GError **error);
