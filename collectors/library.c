#include "collectors/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

char *library_path_of(const void *symbol)
{
    Dl_info info;
    return symbol && dladdr(symbol, &info) && info.dli_fname ? realpath(info.dli_fname, NULL) : NULL;
}

void library_collect(const char *path, Facts *facts)
{
    facts_set_text(facts, "library_path", path);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file) {
        facts_set_null(facts, "library_bytes");
        facts_set_null(facts, "library_xxh64");
        return;
    }
    /* cuFFT is 300 MB, which SHA-256 would take seconds over. */
    const gsize bytes = g_mapped_file_get_length(file);
    g_autofree char *hash =
        g_strdup_printf("%016llx", (unsigned long long)XXH64(g_mapped_file_get_contents(file), bytes, 0));
    facts_set_integer(facts, "library_bytes", (int64_t)bytes);
    facts_set_text(facts, "library_xxh64", hash);
}

char *library_collect_mkl(void *library, Facts *facts)
{
    void (*get_text)(char *, int) = dlsym(library, "MKL_Get_Version_String");
    char text[256] = "";
    if (!get_text)
        return NULL;
    get_text(text, sizeof text - 1);
    facts_set_text(facts, "library_build", g_strstrip(text));
    const char *version = text + strcspn(text, G_CSET_DIGITS);
    return *version ? g_strndup(version, strspn(version, G_CSET_DIGITS ".")) : NULL;
}
