#include "reports/render/drawing.h"

#include "base/paths.h"
#include "reports/print/gnuplot.h"

gboolean drawing_make(Workspace *workspace, const GPtrArray *plots, const char *format, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint plotter = 0; plotter < MIN(DRAWING_PROCESSES, plots->len); plotter++) {
        g_autoptr(GString) line = g_string_new("gnuplot --default-settings");
        for (guint i = plotter; i < plots->len; i += DRAWING_PROCESSES) {
            const Plot *plot = plots->pdata[i];
            g_autofree char *stem = g_strconcat("figure-", plot->name, NULL);
            g_autofree char *script = g_strconcat(stem, ".gp", NULL);
            gnuplot_append_script(workspace_file(workspace, script), plot, stem, format);
            g_string_append_printf(line, " %s", script);
        }
        g_ptr_array_add(lines, g_strsplit(line->str, " ", -1));
    }
    return workspace_run(workspace, (const char *const *const *)lines->pdata, lines->len, error);
}

char *drawing_read_macros(const char *name, GError **error)
{
    g_autofree char *folder = paths_data("templates/tex");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, error);
    return text;
}

gboolean drawing_copy_macros(Workspace *workspace, const char *name, GError **error)
{
    g_autofree char *text = drawing_read_macros(name, error);
    return text && g_string_append(workspace_file(workspace, name), text);
}
