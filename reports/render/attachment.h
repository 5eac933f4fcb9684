/* The export that a PDF carries. */
#pragma once

#include "db/select.h"

/* Each case's launches count. */
enum { ATTACHMENT_MOST_LAUNCHES = 15000, ATTACHMENT_MOST_MIB = 20 };

/* Sets `json` to the export of the Picks, or to NULL if it is past either limit. */
gboolean attachment_make(Archive *archive, const GPtrArray *picks, char **json, GError **error);
