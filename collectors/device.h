/* What the collectors of all kinds of device spell alike. */
#pragma once

#include "db/model/facts.h"

enum { UUID_BYTES = 16 };

/* Whether a name is that of a MIG slice, such as "NVIDIA A100-SXM4-40GB MIG 1g.5gb". */
gboolean device_is_slice(const char *name);

/* An NVIDIA card or slice is spelt as NVML spells it, so that it is one device under any interface. */
char *device_uuid_to_text(const unsigned char *bytes, const char *name, gboolean nvidia);

/* A size or count that the system gives as 0, or NAN, where it does not know. */
void device_set_count(Facts *facts, const char *name, double value);
