#include "collectors/device.h"

#include <math.h>
#include <string.h>

gboolean device_is_slice(const char *name)
{
    return strstr(name, " MIG ") != NULL;
}

char *device_uuid_to_text(const unsigned char *bytes, const char *name, gboolean nvidia)
{
    GString *text = g_string_new(NULL);
    if (nvidia)
        g_string_append(text, device_is_slice(name) ? "MIG-" : "GPU-");
    for (int i = 0; i < UUID_BYTES; i++)
        g_string_append_printf(text, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", bytes[i]);
    return g_string_free(text, FALSE);
}

void device_set_count(Facts *facts, const char *name, double value)
{
    facts_set_whole(facts, name, value > 0 ? value : NAN);
}
