/* What a whole comparison comes to, in the words that every format shares. */
#pragma once

#include "reports/pages/naming.h"

typedef struct {
    Tone tone;
    char text[256];
} Headline;

/* "Regression" or "No regression found", with a reservation where one is due. */
Headline summary_headline(const Comparison *comparison);

/* "Checked 30 of 30 cases. Of those checked, 3 are slower and 27 are the same." The caller frees it. */
char *summary_counts(const Comparison *comparison);

/* "it judged 1 of 4 cases; 3 were skipped (...)", of one pair or, for NULL, of all. The caller frees it. */
char *summary_shortfall(const Coverage *coverage, const Pair *pair);

/* Adds to a list what the verdicts rest on, what the data could have shown, and what to run to see more. */
void summary_add_notes(Block *notes, const Comparison *comparison);
