#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

static gboolean refuse_size(const char *name, uint64_t limit_bytes, GError **error)
{
    return error_set(error, ERROR_INPUT, "%s is larger than the limit of %g MiB", name,
                     (double)limit_bytes / (1 << 20));
}

static gboolean read_stream(FILE *stream, const char *name, uint64_t limit_bytes, GString *bytes,
                            GError **error)
{
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode) &&
        (uint64_t)status.st_size > limit_bytes)
        return refuse_size(name, limit_bytes, error);

    char block[1 << 16];
    for (size_t got; (got = fread(block, 1, sizeof block, stream)) > 0;) {
        g_string_append_len(bytes, block, (gssize)got);
        if (bytes->len > limit_bytes)
            return refuse_size(name, limit_bytes, error);
    }
    if (ferror(stream))
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", name, g_strerror(errno));
    return TRUE;
}

FILE *text_open(const char *path, GError **error)
{
    FILE *stream = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
    if (!stream)
        error_set(error, ERROR_INPUT, "cannot open %s: %s", text_input_name(path), g_strerror(errno));
    return stream;
}

const char *text_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

char *text_read_file(const char *path, uint64_t limit_bytes, GError **error)
{
    const char *name = text_input_name(path);
    g_autoptr(FILE) stream = text_open(path, error);
    g_autoptr(GString) bytes = g_string_new(NULL);
    const gboolean read = stream && read_stream(stream, name, limit_bytes, bytes, error);
    return read ? text_decode(bytes->str, bytes->len, name, error) : NULL;
}

/* By its byte-order mark, or else by the zero byte beside each of its first two characters. */
static const char *utf16_encoding(const guchar *bytes, size_t length)
{
    if (length >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF)))
        return bytes[0] == 0xFF ? "UTF-16LE" : "UTF-16BE";
    if (length >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
        return "UTF-16LE";
    if (length >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
        return "UTF-16BE";
    return NULL;
}

/* Drops byte-order marks at the start, and turns CRLF and CR into LF. */
static void normalise(char *text)
{
    const char *from = text;
    while (strncmp(from, "\xEF\xBB\xBF", 3) == 0)
        from += 3;
    for (; *from; from++) {
        if (*from != '\r')
            *text++ = *from;
        else if (from[1] != '\n')
            *text++ = '\n';
    }
    *text = '\0';
}

char *text_decode(const char *bytes, size_t length, const char *name, GError **error)
{
    const char *encoding = utf16_encoding((const guchar *)bytes, length);
    if (!encoding && !g_utf8_validate(bytes, (gssize)length, NULL))
        encoding = "WINDOWS-1252";

    gsize written = length;
    g_autofree char *text = encoding
                                ? g_convert(bytes, (gssize)length, "UTF-8", encoding, NULL, &written, NULL)
                                : g_strndup(bytes, length);
    if (!text || strlen(text) != written) {
        error_set(error, ERROR_INPUT, "%s is not a text file; save it as plain text in UTF-8", name);
        return NULL;
    }
    normalise(text);
    return g_steal_pointer(&text);
}

enum { LONGEST_WORD = 40 };

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return G_MAXSIZE;

    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(cost[i][j], cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *word, const char *const *choices)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    const size_t length = strlen(lower);
    const char *nearest = NULL;
    size_t least = length / 3 + 2; /* more edits than that make another word */
    for (; *choices; choices++) {
        g_autofree char *choice = g_ascii_strdown(*choices, -1);
        size_t distance = edit_distance(lower, choice);
        if (length >= 3 && g_str_has_prefix(choice, lower))
            distance = MIN(distance, length > 3 ? 1 : 2);
        if (distance < least && distance < length) {
            least = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

int text_choose(const char *word, const char *const *choices, const char *what, GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;

    g_autofree char *shown = text_printable(word);
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    const char *nearest = text_nearest(word, choices);
    if (nearest)
        error_set(error, ERROR_INPUT, "'%.80s' is not %s; did you mean '%s'? The choices are %s", shown, what,
                  nearest, all);
    else
        error_set(error, ERROR_INPUT, "'%.80s' is not %s; the choices are %s", shown, what, all);
    return -1;
}

/* strverscmp takes a number with a leading zero for a fraction, and would put 580.65.06 before 580.65.1. */
static char *without_leading_zeros(const char *version)
{
    GString *plain = g_string_new(NULL);
    for (const char *at = version; *at; at++)
        if (*at != '0' || !g_ascii_isdigit(at[1]) ||
            (plain->len && g_ascii_isdigit(plain->str[plain->len - 1])))
            g_string_append_c(plain, *at);
    return g_string_free(plain, FALSE);
}

int text_compare_versions(const char *a, const char *b)
{
    if (!a || !b)
        return (a != NULL) - (b != NULL);
    g_autofree char *first = without_leading_zeros(a), *second = without_leading_zeros(b);
    const int order = strverscmp(first, second);
    return (order > 0) - (order < 0);
}

char *text_shell_line(char *const *words)
{
    GString *line = g_string_new(NULL);
    for (; *words; words++) {
        const gboolean plain =
            **words && !(*words)[strspn(*words, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=.,/^:+")];
        g_autofree char *word = plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(line, "%s%s", word, words[1] ? " " : "");
    }
    return g_string_free(line, FALSE);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(shown, g_unichar_iscntrl(character) ? ' ' : character);
    }
    return g_string_free(shown, FALSE);
}

char *text_time(int64_t unix_us)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(unix_us / G_USEC_PER_SEC);
    g_autofree char *seconds = time ? g_date_time_format(time, "%Y-%m-%dT%H:%M:%S") : NULL;
    return seconds ? g_strdup_printf("%s.%06dZ", seconds, (int)(unix_us % G_USEC_PER_SEC)) : NULL;
}

char *text_now(void)
{
    return text_time(g_get_real_time());
}

void text_append_exponent(GString *out, int exponent)
{
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    g_autofree char *plain = g_strdup_printf("%d", exponent);
    for (const char *at = plain; *at; at++)
        g_string_append(out, *at == '-' ? "⁻" : digits[*at - '0']);
}
