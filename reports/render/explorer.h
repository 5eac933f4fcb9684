/* The data behind the explorer of an HTML report. */
#pragma once

#include <jansson.h>

#include "reports/render/query.h"

/* An object with the rows of each query of templates/html/explorer.sql, and the phases. */
json_t *explorer_collect(const Queries *model, GError **error);
