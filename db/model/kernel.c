#include "db/model/kernel.h"

#include <stdlib.h>
#include <string.h>

/* A C++ symbol is _Z, perhaps N or L, and then each scope and the name with its length before it. */
static char *base_name(const char *symbol, const char **rest)
{
    *rest = "";
    if (g_str_has_prefix(symbol, "__nv_static_") && strstr(symbol, "_Z"))
        symbol = strstr(symbol, "_Z"); /* nvcc puts the file's name before that of a static kernel */
    if (!g_str_has_prefix(symbol, "_Z"))
        return g_strdup(symbol);
    const char *name = symbol, *next = symbol + strspn(symbol, "_ZNL");
    size_t length = strlen(symbol);
    for (gboolean more = TRUE; more && g_ascii_isdigit(*next); more = symbol[2] == 'N') {
        char *start;
        const size_t stated = strtoul(next, &start, 10);
        name = start;
        length = MIN(stated, strlen(start));
        *rest = next = start + length;
    }
    return g_strndup(name, length);
}

/* An integer argument of a template is L, a letter for its type, the number and E. */
static char *first_number(const char *arguments)
{
    g_autoptr(GRegex) literal = g_regex_new("^I.*?L[ijlmxy](\\d+)E", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(literal, arguments, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *extent_to_text(const unsigned *extent)
{
    return extent[2] > 1   ? g_strdup_printf("%ux%ux%u", extent[0], extent[1], extent[2])
           : extent[1] > 1 ? g_strdup_printf("%ux%u", extent[0], extent[1])
                           : g_strdup_printf("%u", extent[0]);
}

void kernel_to_facts(const KernelLaunch *kernel, int number, Facts *facts)
{
    const char *arguments = "";
    g_autofree char *name = kernel->symbol ? base_name(kernel->symbol, &arguments) : NULL;
    g_autofree char *detail = first_number(arguments);
    g_autofree char *grid = extent_to_text(kernel->grid);
    g_autofree char *block = extent_to_text(kernel->block);

    char fact[32];
#define NAMED(part) (g_snprintf(fact, sizeof fact, "kernel%d_" part, number), fact)
    facts_set_text(facts, NAMED("name"), name);
    facts_set_text(facts, NAMED("detail"), detail);
    facts_set_text(facts, NAMED("grid"), grid);
    facts_set_text(facts, NAMED("block"), block);
    facts_set_whole(facts, NAMED("registers"), kernel->registers);
    facts_set_whole(facts, NAMED("shared_bytes"), kernel->shared_bytes);
    facts_set_real(facts, NAMED("ms"), kernel->time_ms);
}
