/* What every reader refuses. */
#include "db/exchange/readers.h"

/* A year, in milliseconds. No phase takes that long, and sums of such times stay finite. */
static const double longest_time_ms = 3.2e10;

const char *check_time(Phase phase, double time_ms)
{
    if (!(time_ms >= 0 && time_ms <= longest_time_ms))
        return "is not a time in milliseconds";
    if (time_ms == 0 && phase < PHASE_COUNT && phase_traits[phase].work == WORK_TRANSFORM)
        return "is no time for a transform; was it rounded to too few decimals?";
    return NULL;
}

const char *check_phase(Phase phase, Method method)
{
    const gboolean clash = method == METHOD_SINGLE_CALL && phase == PHASE_EXECUTE;
    return clash ? "is a steady time, but the method is single-call; write execute_first" : NULL;
}

const char *check_relative_error(double relative_error)
{
    return relative_error < 0 ? "is negative" : NULL;
}
