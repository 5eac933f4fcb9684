#include "db/model/identity.h"

#include <math.h>
#include <string.h>

char *case_key(const CaseSpec *spec)
{
    GString *key = g_string_new(NULL);
    for (EACH_CASE_FIELD(field)) {
        g_autofree char *text = field->incidental ? NULL : case_field_text(field, spec);
        if (!text)
            continue;
        g_string_append(key, key->len ? " " : "");
        if (field->optional)
            g_string_append_c(g_string_append(key, field->name), '=');
        g_string_append(key, text);
    }
    return g_string_free(key, FALSE);
}

/* The key of a host or a card is a list of parts, each ended by a bar. An unknown part is empty. */
static void add_part(GString *key, const char *part)
{
    g_string_append_uri_escaped(key, part ? part : "", " ()@/:,+", TRUE);
    g_string_append_c(key, '|');
}

const char *const host_key_facts[] = {"cpu_model", "cpu_l3_bytes", NULL};

char *host_key(const char *name, const Facts *run_facts)
{
    GString *key = g_string_new(NULL);
    add_part(key, name);
    for (const char *const *fact = host_key_facts; *fact; fact++) {
        const double number = facts_number(run_facts, *fact);
        g_autofree char *digits = isnan(number) ? NULL : g_strdup_printf("%.0f", number);
        add_part(key, digits ? digits : facts_text(run_facts, *fact));
    }
    return g_string_free(key, FALSE);
}

char *card_key(const char *model, const char *uuid, const char *host_key)
{
    GString *key = g_string_new(NULL);
    add_part(key, model);
    add_part(key, uuid);
    if (!uuid || !*uuid)
        g_string_append(key, host_key);
    return g_string_free(key, FALSE);
}

char *run_host_key(const Run *run)
{
    return host_key(run->host, run->facts);
}

char *target_card_key(const Run *run, const Target *target)
{
    g_autofree char *host = run_host_key(run);
    return card_key(target->device, target->device_uuid, host);
}

gboolean keys_conflict(const char *a, const char *b)
{
    g_auto(GStrv) left = g_strsplit(a, "|", -1);
    g_auto(GStrv) right = g_strsplit(b, "|", -1);
    for (size_t i = 0; left[i] && right[i]; i++)
        if (*left[i] && *right[i] && strcmp(left[i], right[i]) != 0)
            return TRUE;
    return FALSE;
}
