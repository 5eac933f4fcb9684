/* Host memory for the harness. */
#pragma once

#include "bench/worker/runtime.h"

/* Every bit set is a NaN in half, single and double precision, so an element left unwritten cannot pass. */
enum { POISON = 0xFF };

/* Poisoned, and so already touched: no page fault lands in a timing. Free with g_free. */
void *memory_new(uint64_t bytes, GError **error);

/* Untouched, in huge pages where it is large. Free with g_free. */
void *memory_new_untouched(uint64_t bytes, GError **error);

/* The kernel zeroes each new page, which takes longer than filling it. So a worker keeps its large buffers
 * from case to case. Each is valid, with whatever it held, until its slot is asked for again or all are
 * dropped. */
typedef enum { KEPT_INPUT, KEPT_OUTPUT, KEPT_REFERENCE, KEPT_SLOTS } KeptSlot;
void *memory_kept(KeptSlot slot, uint64_t bytes, GError **error);
void memory_drop_kept(void);

void memory_fill(void *buffer, int byte, uint64_t bytes);
void memory_copy(void *to, const void *from, uint64_t bytes);

/* Pinning is slow, so the worker keeps one block. It is valid until the next call. */
void *memory_pinned(const Runtime *runtime, uint64_t bytes, GError **error);

/* ERROR_NO_MEMORY, with both amounts, unless `bytes` fit in `available`. `whose` is "host" or "device". */
gboolean memory_check(uint64_t bytes, uint64_t available, const char *whose, GError **error);
gboolean memory_check_host(uint64_t bytes, GError **error); /* drops the kept buffers if that makes room */
