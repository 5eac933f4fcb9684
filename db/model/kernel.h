/* The kernels of one call, as facts of an attempt: kernel_count, and for each N from 1, in the order of
 * execution, kernelN_name, _detail, _grid, _block, _registers, _shared_bytes and _ms. */
#pragma once

#include "db/model/facts.h"

enum { KERNELS_MOST_DESCRIBED = 16 };

/* What is unknown is NULL or NAN. */
typedef struct {
    const char *symbol; /* as the compiler mangled it */
    unsigned grid[3], block[3];
    double registers;    /* of a thread */
    double shared_bytes; /* of a block */
    double time_ms;      /* run alone */
} KernelLaunch;

/* A library's symbols change with every release. So the name that is kept has no namespace and no arguments,
 * and its detail is the first number among its template's arguments, which is usually the radix. */
void kernel_to_facts(const KernelLaunch *kernel, int number, Facts *facts);
