#include "collectors/cpu_name.h"

#include <glib.h>

/* A name is part of its host's key, so naming a further core parts its new runs from its old ones. */
static const struct {
    unsigned implementer, part;
    const char *name;
} arm_cores[] = {
    {0x41, 0xd03, "Arm Cortex-A53"},
    {0x41, 0xd05, "Arm Cortex-A55"},
    {0x41, 0xd07, "Arm Cortex-A57"},
    {0x41, 0xd08, "Arm Cortex-A72"},
    {0x41, 0xd0b, "Arm Cortex-A76"},
    {0x41, 0xd0c, "Arm Neoverse-N1"},
    {0x41, 0xd40, "Arm Neoverse-V1"},
    {0x41, 0xd41, "Arm Cortex-A78"},
    {0x41, 0xd42, "Arm Cortex-A78AE"},
    {0x41, 0xd49, "Arm Neoverse-N2"},
    {0x41, 0xd4f, "Arm Neoverse-V2"},
    {0x41, 0xd83, "Arm Neoverse-V3AE"},
    {0x41, 0xd84, "Arm Neoverse-V3"},
    {0x41, 0xd85, "Arm Cortex-X925"},
    {0x41, 0xd87, "Arm Cortex-A725"},
    {0x41, 0xd8e, "Arm Neoverse-N3"},
    {0x43, 0x0af, "Cavium ThunderX2"},
    {0x46, 0x001, "Fujitsu A64FX"},
    {0x48, 0xd01, "HiSilicon Kunpeng-920"},
    {0x4e, 0x004, "NVIDIA Carmel"},
    {0xc0, 0xac3, "Ampere-1"},
    {0xc0, 0xac4, "Ampere-1a"},
};

static GMatchInfo *search(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match(regex, text, 0, &match);
    return match;
}

static unsigned hexadecimal(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return (unsigned)g_ascii_strtoull(digits, NULL, 16);
}

static char *name_arm_core(unsigned implementer, unsigned part)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arm_cores); i++)
        if (arm_cores[i].implementer == implementer && arm_cores[i].part == part)
            return g_strdup(arm_cores[i].name);
    return g_strdup_printf("Arm CPU 0x%02x:0x%03x", implementer, part);
}

static char *name_arm_cores(const char *cpuinfo)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) core =
        search(cpuinfo, "^CPU implementer\\s*: *(\\w+)\\n(?:.+\\n)*?CPU part\\s*: *(\\w+)");
    for (; g_match_info_matches(core); g_match_info_next(core, NULL)) {
        g_autofree char *name = name_arm_core(hexadecimal(core, 1), hexadecimal(core, 2));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_add(names, NULL);
    return names->len > 1 ? g_strjoinv(" + ", (char **)names->pdata) : NULL;
}

char *cpu_name_from(const char *cpuinfo)
{
    g_autoptr(GMatchInfo) named = search(cpuinfo, "^(?:model name|cpu|Model|uarch)\\s*: *(.*\\S)");
    return g_match_info_matches(named) ? g_match_info_fetch(named, 1) : name_arm_cores(cpuinfo);
}
