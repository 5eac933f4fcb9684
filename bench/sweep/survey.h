/* Asks a back end what devices it has, and what it can do. */
#pragma once

#include "bench/worker/abilities.h"

/* Its Targets, with no cases, in the worker's order. With a `library` it checks that this was the file
 * loaded. The error says why the back end is absent. `abilities` is set even then, to what is presumed. */
GPtrArray *survey_targets(const char *backend, const char *library, Abilities *abilities, GError **error);

gboolean target_is_gpu(const Target *target);
