#include "bench/suite/ini.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"

static void entry_free(void *data)
{
    IniEntry *entry = data;
    g_free(entry->section);
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->glued);
    g_free(entry);
}

/* Word processors turn quotes and spaces into their own. */
static gboolean is_padding(gunichar character)
{
    return g_unichar_isspace(character) || character == '"' || character == '\'' || character == 0xFEFF ||
           character == 0x200B || (character >= 0x2018 && character <= 0x201E);
}

char *ini_trim(char *text)
{
    const char *start = text;
    while (*start && is_padding(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    const char *end = start + strlen(start);
    while (end > start && is_padding(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    memmove(text, start, (size_t)(end - start));
    text[end - start] = '\0';
    return text;
}

/* Ends the line at its comment, and returns the comment if it is glued. */
static char *cut_comment(char *line)
{
    for (char *at = line; *at; at++) {
        char *closing = *at == '"' ? strchr(at + 1, '"') : NULL;
        if (closing) {
            at = closing;
        } else if (*at == '#' || *at == ';') {
            const gboolean glued = *at == ';' && at > line && !g_ascii_isspace(at[-1]);
            *at = '\0';
            return glued ? at + 1 : NULL;
        }
    }
    return NULL;
}

static IniEntry *add_entry(GPtrArray *entries, int line, const char *section)
{
    IniEntry *entry = g_new0(IniEntry, 1);
    entry->line = line;
    entry->section = g_strdup(section);
    g_ptr_array_add(entries, entry);
    return entry;
}

static gboolean goes_on(const IniEntry *entry)
{
    return entry && entry->key && (!*entry->value || g_str_has_suffix(entry->value, ","));
}

static gboolean read_line(GPtrArray *entries, char *line, int number)
{
    const char *glued = cut_comment(line);
    if (!*ini_trim(line))
        return TRUE;

    IniEntry *last = entries->len ? g_ptr_array_index(entries, entries->len - 1) : NULL;
    char *divider = strpbrk(line, "=:");
    if (*line == '[' && g_str_has_suffix(line, "]")) {
        line[strlen(line) - 1] = '\0';
        g_autofree char *section = text_printable(ini_trim(line + 1));
        add_entry(entries, number, section);
        return TRUE;
    }
    /* A layout has colons too, but no key starts with a digit. */
    if (divider && !(goes_on(last) && g_ascii_isdigit(*line))) {
        *divider = '\0';
        last = add_entry(entries, number, last ? last->section : "");
        last->key = g_strdup(ini_trim(line));
        last->value = g_strdup(ini_trim(divider + 1));
    } else if (goes_on(last)) {
        /* The space keeps "120," and "240" from looking like one number. */
        const size_t length = strlen(last->value), more = strlen(line) + sizeof " ";
        last->value = g_realloc(last->value, length + more);
        g_snprintf(last->value + length, more, "%s%s", length ? " " : "", line);
    } else {
        return FALSE;
    }
    g_free(last->glued);
    last->glued = g_strdup(glued);
    return TRUE;
}

GPtrArray *ini_parse(const char *text, const char *name, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        if (!read_line(entries, lines[i], i + 1)) {
            g_autofree char *shown = text_printable(lines[i]);
            error_set(error, ERROR_INPUT,
                      "%s:%d: '%.80s' is neither [section] nor key = value; a comment starts with #", name,
                      i + 1, shown);
            return NULL;
        }
    }
    return g_steal_pointer(&entries);
}
