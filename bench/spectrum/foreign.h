/* Files of samples in formats that `fftlab spectrum` does not read. */
#pragma once

#include <glib.h>

/* Given the first bytes of a file, refuses such a format by name, with a way to convert it. */
gboolean foreign_check(const char *start, size_t length, GError **error);
