#include "reports/render/outline.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"

char **outline_list_files(const char *relative, const char *pattern)
{
    g_autofree char *folder = paths_data(relative);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GList *paths = NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_regex_match_simple(pattern, name, 0, 0))
            paths =
                g_list_insert_sorted(paths, g_build_filename(folder, name, NULL), (GCompareFunc)g_strcmp0);
    char **sorted = g_new0(char *, g_list_length(paths) + 1);
    for (char **next = sorted; paths; paths = g_list_delete_link(paths, paths))
        *next++ = paths->data;
    return sorted;
}

static void part_free(void *part)
{
    g_free(((Part *)part)->stem);
    g_free(((Part *)part)->section);
    g_free(part);
}

/* A section has its heading's name. A file with only subsections goes on with the one before, and a file
 * with no heading has its own name. */
static char *section_of(const char *text, const char *stem, const Part *before)
{
    g_auto(GStrv) split = g_regex_split_simple("@(?:section|appendix)\\(([^)]+)\\)", text, 0, 0);
    if (g_strv_length(split) > 1)
        return g_strdup(split[1]);
    return g_strdup(before && strstr(text, "@subsection") ? before->section
                                                          : strrchr(stem, '/') + strlen("/00-"));
}

GPtrArray *outline_read(GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(part_free);
    g_auto(GStrv) paths = outline_list_files("templates/sections", "^[0-9][0-9]-.*\\.section$");
    for (char **path = paths; *path; path++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(*path, &text, NULL, error))
            return NULL;
        Part *part = g_new(Part, 1);
        part->stem = g_strndup(*path, (size_t)(strrchr(*path, '.') - *path));
        part->section = section_of(text, part->stem, parts->len ? parts->pdata[parts->len - 1] : NULL);
        g_ptr_array_add(parts, part);
    }
    return g_steal_pointer(&parts);
}

GHashTable *outline_choose(const char *list, GError **error)
{
    g_autoptr(GPtrArray) parts = outline_read(error);
    if (!parts)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        char *name = ((const Part *)parts->pdata[i])->section;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, name);
    }
    g_ptr_array_add(names, NULL);

    g_autoptr(GHashTable) chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) words = g_strsplit_set(list, ", ", -1);
    for (char **word = words; *word; word++) {
        const int index =
            **word ? text_choose(*word, (const char *const *)names->pdata, "a section", error) : 0;
        if (index < 0)
            return NULL;
        if (**word)
            g_hash_table_add(chosen, g_strdup(names->pdata[index]));
    }
    if (g_hash_table_size(chosen))
        return g_steal_pointer(&chosen);
    error_set(error, ERROR_INPUT, "name at least one section, such as " OUTLINE_SUMMARY);
    return NULL;
}
