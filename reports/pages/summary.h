/* What a whole comparison comes to, in the words that every format shares. */
#pragma once

#include "reports/pages/naming.h"

typedef struct {
    Tone tone;
    char text[128];
} Headline;

/* "Regression" or "No regression found", with a reservation where one is due. */
Headline summary_headline(const Comparison *comparison);

/* "Of 30 cases, 3 are slower, 1 is faster and 26 are the same." The caller frees it. */
char *summary_counts(const Comparison *comparison);

/* Adds to a list what the verdicts rest on, what the data could have shown, and what to run to see more. */
void summary_add_notes(Block *notes, const Comparison *comparison);
