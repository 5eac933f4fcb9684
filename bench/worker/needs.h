/* The memory that measuring a problem takes. The worker skips a case by it, and --dry-run foretells that. */
#pragma once

#include "db/model/problem.h"

typedef struct {
    uint64_t host_bytes;
    uint64_t device_bytes; /* without the plan's work area, which only the library knows; 0 on the host */
} Needs;

/* What the pinned phases take of host_bytes. 0 if the problem is too large to have them. */
uint64_t needs_pinned_bytes(const Problem *problem);

Needs needs_of(const Problem *problem, gboolean on_host);

/* All that the host must have free. An integrated GPU takes its memory from the host's. */
uint64_t needs_from_host(Needs needs, gboolean integrated);
