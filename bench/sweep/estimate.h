/* Rough guesses at what measuring costs, for --dry-run and for the time left. They are never stored. */
#pragma once

#include "bench/worker/abilities.h"
#include "db/model/settings.h"

/* Of one case in one launch. The first launch also computes the reference. */
double estimate_case_s(const Abilities *abilities, const CaseSpec *spec, const Settings *settings,
                       int launch);

double estimate_probe_s(const char *probe);
