/* Words for the values of reports/regress. The caller frees each, unless it is const. */
#pragma once

#include "reports/regress/compare.h"
#include "reports/regress/history.h"

/* "cufft on NVIDIA H100", with the card or host where it has a twin. */
char *pair_title(const Pair *pair);
char *timeline_title(const Timeline *timeline);

char *finding_text(const Finding *finding);    /* "ok before, now wrong: ..." */
char *sitting_when(const Sitting *sitting);    /* "2026-12-25 11:14", else the run's label or id */
char *sitting_version(const Sitting *sitting); /* "12.0.0, driver 580.65" */
char *step_cause(const Step *step);            /* "Driver 550.54 -> 580.65", "unexplained" */
char *step_sequel(const Step *step);           /* "fixed by Library 12.1.0"; may be empty */
const char *step_verdict(const Step *step);    /* "slower", or the new status */
