/* Fills a section with the results of its queries, and gives its blocks. */
#pragma once

#include "reports/print/page.h"
#include "reports/render/query.h"

/* The lists that sections hand to each other: a Page for each name. */
GHashTable *template_lists_new(void);

/* Appends the blocks of STEM.section to `page`. Its queries are those of `model` and of STEM.sql, whose
 * tables are gone afterwards. A name that does not exist is an error in any branch, and errors give file and
 * line. */
gboolean template_fill(const char *stem, const Queries *model, GHashTable *lists, Page *page, GError **error);
