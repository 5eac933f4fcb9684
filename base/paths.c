#include "base/paths.h"

#include <glib.h>

/* The folder above bin/, or above libexec/fftlab/ for a worker. */
static char *prefix(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    g_autofree char *above = g_path_get_dirname(folder);
    return g_str_has_suffix(folder, "/libexec/fftlab") ? g_path_get_dirname(above) : g_steal_pointer(&above);
}

static char *users_worker(const char *name)
{
    const char *folder = g_getenv("FFTLAB_WORKERS");
    g_autofree char *path = folder && *folder ? g_build_filename(folder, name, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

bool paths_worker_is_users(const char *name)
{
    g_autofree char *path = users_worker(name);
    return path != NULL;
}

char *paths_worker(const char *name)
{
    char *users = users_worker(name);
    if (users)
        return users;
    g_autofree char *root = prefix();
    return g_build_filename(root, "libexec", "fftlab", name, NULL);
}

char *paths_data(const char *relative)
{
    g_autofree char *root = prefix();
    return g_build_filename(root, "share", "fftlab", relative, NULL);
}
