/* The parts of the TeX printer. Its output uses the macros of reports/templates/tex/. */
#pragma once

#include "reports/print/page.h"

void tex_append_prose(GString *out, const Prose *prose);

/* The table without its caption, which the macro \Caption must hold. */
void tex_append_table(GString *out, const Table *table);
