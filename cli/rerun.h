/* What check and repeat share: the suite of a stored run. */
#pragma once

#include "bench/suite/suite.h"
#include "db/model/run.h"

/* With the run's name, text and settings, but for the launches and the timeout that `flags` give. It has no
 * cases yet. */
Suite *rerun_suite(const Run *run, const SuiteFlags *flags, GError **error);

/* Adds a target's cases, for `device` as in SuitePart. */
void rerun_add_cases(Suite *suite, const Target *target, const char *device);
