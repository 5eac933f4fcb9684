/* A target's readings as a table for the terminal. */
#pragma once

#include "db/model/run.h"

/* A line for each quantity: its median over the launches and their range, or why it has no value. One launch
 * that is not ok takes the value away. Empty if the target has no readings. Free with g_free. */
char *readings_to_text(const Target *target);
