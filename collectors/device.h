/* What the collectors of all kinds of device spell alike. */
#pragma once

#include "db/model/facts.h"

enum { UUID_BYTES = 16 };

/* An NVIDIA card is spelt as NVML spells it, so that it is one card under any interface. */
char *device_uuid_to_text(const unsigned char *bytes, gboolean nvidia);

/* A size or count that the system gives as 0, or NAN, where it does not know. */
void device_set_count(Facts *facts, const char *name, double value);
