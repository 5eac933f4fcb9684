/* Moves elements between a problem's own buffers and those of problem_packed(), so that the input is made,
 * and the output is checked, in one way for every layout. */
#pragma once

#include "db/model/layout.h"

/* Fills the gaps of an input. It is a large number in every precision, so that reading a gap spoils the
 * result, and no NaN, which would come out of a transform looking untouched. */
enum { GAP_BYTE = 0x5A };

/* Where elements of the input overlap, the last one stands. */
void strided_scatter(const Problem *problem, const void *packed, void *input);

/* Free with g_free. */
void *strided_gather(const Problem *problem, Operand operand, const void *buffer, GError **error);

/* How many numbers in the gaps of an output are no longer as they were before the call. */
uint64_t strided_count_written_gaps(const Problem *problem, const void *output);
