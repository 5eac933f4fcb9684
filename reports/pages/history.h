/* The pages of a history. */
#pragma once

#include "reports/pages/naming.h"

/* The page that a printer takes. For people it is short unless `all` is set. */
Page *history_page(const History *history, Audience audience, gboolean all);

/* For the report: a sentence for page one, and the section, whose anchor is "history". */
void history_add_finding(Prose *text, const History *history);
void history_add_section(Page *page, const History *history);
