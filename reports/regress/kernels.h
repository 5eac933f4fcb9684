/* How the kernels behind a case differ between two sides: the reason for a change of its time. */
#pragma once

#include "reports/regress/dataset.h"

typedef enum {
    KERNELS_COUNT,    /* their number; then nothing else is compared */
    KERNEL_REPLACED,  /* another kernel stands in its place; the texts name the two */
    KERNEL_REGISTERS, /* of a thread */
    KERNEL_SHARED,    /* bytes of shared memory */
    KERNEL_GRID,      /* in the texts */
    KERNEL_BLOCK,
    KERNEL_TIME, /* in ms, of the kernel that accounts for most of the change */
} KernelAspect;

typedef struct {
    KernelAspect aspect;
    guint number;  /* of the kernel, from 1, in the order in which they run */
    char *name;    /* "regular_fft 81", on the new side */
    double before; /* for an aspect that is a number */
    double after;
    char *before_text; /* for one that is not */
    char *after_text;
} KernelChange;

typedef struct {
    GArray *changes; /* of KernelChange. One that a kernel shares with an earlier call of it is left out */
    gboolean alike;  /* all of both sides is on record, and nothing differs but times */
} KernelComparison;

/* Of two arrays of Observation; `slower` says which way the case went. NULL unless both have kernels. */
KernelComparison *kernels_compare(const GPtrArray *base, const GPtrArray *new, gboolean slower);
void kernels_free(KernelComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelComparison, kernels_free)
