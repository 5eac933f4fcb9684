#include "bench/cluster/slurm.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

char *slurm_call(const char *const *words, GError **error)
{
    g_autofree char *output = NULL, *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint,
                      &status, &cause)) {
        error_set(error, ERROR_ENVIRONMENT, "cannot run Slurm's %s; use a login node of the cluster (%s)",
                  words[0], cause->message);
        return NULL;
    }
    if (status != 0) {
        g_autofree char *line = text_printable(g_strstrip(complaint));
        error_set(error, ERROR_ENVIRONMENT, "%s failed: %s", words[0], line);
        return NULL;
    }
    return g_strstrip(g_steal_pointer(&output));
}

static void free_node(void *pointer)
{
    SlurmNode *node = pointer;
    g_free(node->name);
    g_free(node->state);
    g_ptr_array_unref(node->gpu_types);
    g_free(node);
}

/* From a list such as gpu:h100:4(S:0,1),gpu:2,mps:400. */
static void read_gpus(const char *resources, SlurmNode *node)
{
    g_auto(GStrv) items = g_strsplit(resources, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(g_strdelimit(*item, "(", '\0'), ":", -1);
        const guint count = g_strv_length(parts);
        if (count < 2 || strcmp(parts[0], "gpu") != 0)
            continue;
        node->gpus += (guint)g_ascii_strtoull(parts[count - 1], NULL, 10);
        if (count > 2)
            g_ptr_array_add(node->gpu_types, g_strdup(parts[1]));
    }
}

/* A state such as "idle*" or "mixed$" ends in a mark. Power saving and reboots pass by themselves. */
static gboolean is_usable(const char *state, gboolean in_reservation)
{
    static const char *const unusable[] = {"down", "drain", "fail", "future", "inval", "unk"};
    for (size_t i = 0; i < G_N_ELEMENTS(unusable); i++)
        if (g_str_has_prefix(state, unusable[i]))
            return FALSE;
    const gboolean reserved =
        g_str_has_prefix(state, "res") || g_str_has_prefix(state, "maint") || strchr(state, '$');
    return !strchr(state, '*') && (!reserved || in_reservation);
}

static char *explain_state(const char *state)
{
    const char *meaning = strchr(state, '*')   ? " (not responding)"
                          : strchr(state, '$') ? " (in maintenance)"
                                               : "";
    return g_strconcat(state, meaning, NULL);
}

gboolean slurm_names_reservation(char *const *sbatch_options)
{
    for (; sbatch_options && *sbatch_options; sbatch_options++)
        if (g_str_has_prefix(*sbatch_options, "--reservation="))
            return TRUE;
    const char *inherited = g_getenv("SBATCH_RESERVATION");
    return inherited && *inherited;
}

GPtrArray *slurm_nodes(const char *partition, gboolean in_reservation, GError **error)
{
    const char *const words[] = {
        "sinfo",   "--noheader", "--Node", "--format=%N|%T|%G", partition ? "--partition" : NULL,
        partition, NULL};
    g_autofree char *output = slurm_call(words, error);
    if (!output)
        return NULL;

    GPtrArray *nodes = g_ptr_array_new_with_free_func(free_node);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "|", 3);
        if (g_strv_length(fields) < 3)
            continue;
        SlurmNode *node = g_new(SlurmNode, 1);
        *node = (SlurmNode){g_strdup(fields[0]), explain_state(fields[1]),
                            is_usable(fields[1], in_reservation), 0, g_ptr_array_new_with_free_func(g_free)};
        read_gpus(fields[2], node);
        g_ptr_array_add(nodes, node);
    }
    return nodes;
}

char **slurm_expand(const char *host_list, GError **error)
{
    /* Of a bad list, scontrol complains but does not fail. */
    g_autofree char *output =
        slurm_call((const char *const[]){"scontrol", "show", "hostnames", "--", host_list, NULL}, error);
    if (output && !*output) {
        g_autofree char *shown = text_printable(host_list);
        error_set(error, ERROR_INPUT, "'%s' is not a list of nodes; write gpu1,gpu2 or gpu[1-2]", shown);
        return NULL;
    }
    return output ? g_strsplit(output, "\n", -1) : NULL;
}
