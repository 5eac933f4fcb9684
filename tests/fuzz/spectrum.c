/* Whatever bytes a file holds, reading a column of it gives an error, or finite samples. */
#include <math.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/spectrum/column.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const char *const names[] = {NULL, NULL, "2", "name:1", "left"};
    const int file = memfd_create("input", MFD_CLOEXEC);
    g_assert_cmpint(write(file, bytes, length), ==, (gssize)length);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    const ColumnChoice choice = {.name = names[length % G_N_ELEMENTS(names)], .decimal = "\0.,"[length % 3]};
    g_auto(SignalColumn) column = {0};
    g_autoptr(GError) error = NULL;
    const gboolean read = column_read(path, &choice, &column, &error);
    close(file);
    g_assert_true(read == (error == NULL));
    for (guint i = 0; read && i < column.values->len; i++)
        g_assert_true(isfinite(g_array_index(column.values, double, i)));
    return 0;
}
