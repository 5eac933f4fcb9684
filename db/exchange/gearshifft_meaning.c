/* What gearshifft's names of libraries and its error texts mean. */
#include <string.h>

#include "db/exchange/readers.h"

/* gearshifft reaches each of these through FFTW's interface. */
static const char *const wrappers[][2] = {
    {"fftw_mkl", "mkl"}, {"fftw_essl", "essl"}, {"fftw_armpl", "armpl"}};

static const char *const out_of_memory[] = {"not enough gpu memory",
                                            "not enough memory",
                                            "not enough host memory",
                                            "not enough device memory",
                                            "out of memory",
                                            "out_of_memory",
                                            "outofmemory",
                                            "out_of_host_memory",
                                            "physical memory",
                                            "global memory",
                                            "exceeds memory",
                                            "insufficient memory",
                                            "bad_alloc",
                                            "alloc_failed",
                                            "allocation_failure",
                                            "memoryallocation",
                                            "cannot allocate",
                                            NULL};

static const char *const unsupported[] = {"unsupported",     "not supported",  "not_supported",
                                          "not support",     "only support",   "not implemented",
                                          "not_implemented", "notimplemented", NULL};

static gboolean mentions(const char *text, const char *const *phrases)
{
    while (*phrases && !strstr(text, *phrases))
        phrases++;
    return *phrases != NULL;
}

static void explain_attempt(Attempt *attempt)
{
    if (attempt->status != STATUS_FAILED)
        return;
    g_autofree char *message = g_ascii_strdown(attempt->message, -1);
    if (mentions(message, out_of_memory))
        attempt->status = STATUS_SKIPPED;
    else if (mentions(message, unsupported))
        attempt->status = STATUS_UNSUPPORTED;
}

void gearshifft_explain(Run *run)
{
    for (guint t = 0; t < run->targets->len; t++) {
        Target *target = g_ptr_array_index(run->targets, t);
        if (g_str_has_prefix(target->backend, "fftw") || g_str_has_prefix(target->backend, "eigen"))
            facts_set_text(target->facts, "device_type", "cpu");
        for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
            if (g_str_has_prefix(target->backend, wrappers[i][0])) {
                facts_set_text(target->facts, "gearshifft.library", target->backend);
                g_free(target->backend);
                target->backend = g_strdup(wrappers[i][1]);
            }
        }
        for (guint c = 0; c < target->cases->len; c++)
            explain_attempt(((Case *)g_ptr_array_index(target->cases, c))->attempts->pdata[0]);
    }
}
