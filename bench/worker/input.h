/* The input of a case. */
#pragma once

#include "db/model/run.h"

/* Fills problem_input_bytes() of `buffer` with the case's signal, the same for the same seed. Random input
 * differs in every batch item, and is Hermitian for C2R. */
gboolean input_fill(const CaseSpec *spec, uint32_t seed, void *buffer, GError **error);

/* The same in a new buffer. Free with g_free. */
void *input_new(const CaseSpec *spec, uint32_t seed, GError **error);

/* The row of a batch item that holds the negated frequencies of `row`. */
uint64_t input_mirror_row(const Shape *shape, uint64_t row);
