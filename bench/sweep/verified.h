/* The outputs that this process has seen verified, in any of its runs. Checking a large output against a
 * reference takes longer than timing it, and the same bits from the same input need no second check. */
#pragma once

#include <jansson.h>

#include "db/model/run.h"

/* Keeps the latest of the case's attempts that was found right. */
void verified_remember(const Target *target, const Case *item, uint32_t seed);

/* A new reference to the "verified" of a request for this case, or NULL. */
json_t *verified_recall(const Target *target, const Case *item, uint32_t seed);
