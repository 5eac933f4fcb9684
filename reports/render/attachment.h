/* The export that a PDF carries. */
#pragma once

#include "db/select.h"

enum { ATTACHMENT_MOST_CASES = 5000, ATTACHMENT_MOST_MIB = 20 };

/* Sets `json` to the export of the Picks, or to NULL if it is past either limit. */
gboolean attachment_make(Archive *archive, const GPtrArray *picks, char **json, GError **error);
