#include "bench/worker/needs.h"

#include "bench/worker/reference.h"
#include "db/model/layout.h"

/* Pinning more than this would starve the machine. */
#define MOST_PINNED_BYTES (UINT64_C(2) << 30)

uint64_t needs_pinned_bytes(const Problem *problem)
{
    const uint64_t bytes = MAX(problem_input_bytes(problem), problem_output_bytes(problem));
    return bytes <= MOST_PINNED_BYTES ? bytes : 0;
}

Needs needs_of(const Problem *problem, gboolean on_host)
{
    const uint64_t input = problem_input_bytes(problem), copies = input + problem_output_bytes(problem);
    const uint64_t operands =
        problem_footprint_bytes(problem) + (problem_is_destructive(problem) ? input : 0);
    const uint64_t gathered = problem_has_layout(problem) ? problem_traffic_bytes(problem) : 0;
    const uint64_t to_check = gathered + reference_bytes(problem);
    /* FFTW aborts if it runs out, so its tables are allowed for. They are gone before the check begins. */
    if (on_host)
        return (Needs){.host_bytes = copies + MAX(operands + input, to_check)};
    return (Needs){copies + needs_pinned_bytes(problem) + to_check, operands};
}

uint64_t needs_from_host(Needs needs, gboolean integrated)
{
    return needs.host_bytes + (integrated ? needs.device_bytes : 0);
}
