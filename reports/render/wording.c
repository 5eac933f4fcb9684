#include "reports/render/functions.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "db/model/catalog.h"
#include "db/model/problem.h"

#define NO_BREAK_SPACE "\u00A0"

/* With no measure of the noise a figure gets three digits. However quiet it is, a second card would not
 * repeat a fifth. */
enum { FEWEST_DIGITS = 2, USUAL_DIGITS = 3, MOST_DIGITS = 4 };

typedef struct {
    const char *name;
    int fewest_arguments;
    int most_arguments;
    char *(*of)(sqlite3_value **arguments, int count); /* the first is never NULL */
} Wording;

static const char *text_of(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return text ? text : "";
}

static int magnitude(double value)
{
    return value == 0 ? 0 : (int)floor(log10(fabs(value)));
}

static char *round_to_digits(double value, int digits)
{
    if (!isfinite(value))
        return NULL;
    char scientific[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(scientific, sizeof scientific, "%.*e", CLAMP(digits, 1, 15) - 1, fabs(value));
    const double rounded = g_ascii_strtod(scientific, NULL);
    char *mark = strchr(scientific, 'e');
    const int exponent = (int)g_ascii_strtoll(mark + 1, NULL, 10);

    GString *text = g_string_new(value < 0 ? "−" : "");
    if (exponent < -5 || exponent > 8) {
        g_string_append_printf(text, "%.*s×10", (int)(mark - scientific), scientific);
        text_append_exponent(text, exponent);
    } else {
        g_string_append_printf(text, "%.*f", value == 0 ? 0 : CLAMP(digits - 1 - exponent, 0, 20), rounded);
    }
    return g_string_free(text, FALSE);
}

/* The last digit shown is the first that the noise moves. */
static int supported_digits(double value, sqlite3_value **arguments, int count)
{
    const double noise = count > 1 ? fabs(sqlite3_value_double(arguments[1]) * value) : 0;
    if (!(noise > 0 && isfinite(noise)))
        return USUAL_DIGITS;
    return CLAMP(magnitude(value) - magnitude(noise) + 1, FEWEST_DIGITS, MOST_DIGITS);
}

static char *sig(sqlite3_value **arguments, int count)
{
    return round_to_digits(sqlite3_value_double(arguments[0]),
                           count > 1 ? sqlite3_value_int(arguments[1]) : USUAL_DIGITS);
}

static char *digits(sqlite3_value **arguments, int count)
{
    const double value = sqlite3_value_double(arguments[0]);
    return round_to_digits(value, supported_digits(value, arguments, count));
}

static char *duration(sqlite3_value **arguments, int count)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = sqlite3_value_double(arguments[0]) * 1e6;
    size_t unit = 0;
    for (; fabs(value) >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= 1000;
    g_autofree char *number = round_to_digits(value, supported_digits(value, arguments, count));
    return number ? g_strconcat(number, NO_BREAK_SPACE, units[unit], NULL) : NULL;
}

/* With a true minus sign, and none before a zero. */
static char *fixed(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    const double value = sqlite3_value_double(arguments[0]);
    const int decimals = CLAMP(sqlite3_value_int(arguments[1]), 0, 15);
    const gboolean negative = round(value * pow(10, decimals)) < 0;
    return isfinite(value) ? g_strdup_printf("%s%.*f", negative ? "−" : "", decimals, fabs(value)) : NULL;
}

static char *size_label(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    Shape shape;
    if (!shape_parse(text_of(arguments[0]), &shape, NULL))
        return g_strdup(text_of(arguments[0]));
    g_autofree char *plain = shape_to_label(&shape);
    GString *label = g_string_new(NULL);
    for (char *at = plain; *at;)
        if (*at == '^')
            text_append_exponent(label, (int)g_ascii_strtoll(at + 1, &at, 10));
        else if (*at++ == 'x')
            g_string_append(label, "×");
        else
            g_string_append_c(label, at[-1]);
    return g_string_free(label, FALSE);
}

static char *power_label(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    GString *label = g_string_new(text_of(arguments[0]));
    text_append_exponent(label, sqlite3_value_int(arguments[1]));
    return g_string_free(label, FALSE);
}

static char *format_fact(const char *name, sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);
    const Fact fact = {
        .name = (char *)name,
        .type = type == SQLITE_INTEGER ? FACT_INTEGER
                : type == SQLITE_FLOAT ? FACT_REAL
                                       : FACT_TEXT,
        .integer = sqlite3_value_int64(value),
        .real = sqlite3_value_double(value),
        .text = (char *)text_of(value),
    };
    return type == SQLITE_NULL ? NULL : catalog_format(&fact);
}

static char *fact_label(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    return format_fact(text_of(arguments[0]), arguments[1]);
}

static char *bytes_label(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    return format_fact("memory_bytes", arguments[0]);
}

static char *plural(sqlite3_value **arguments, int count)
{
    const gboolean one = sqlite3_value_int64(arguments[0]) == 1;
    const gboolean irregular = !one && count > 2;
    return g_strconcat(text_of(arguments[0]), NO_BREAK_SPACE, text_of(arguments[irregular ? 2 : 1]),
                       one || irregular ? "" : "s", NULL);
}

/* "3 of the 8 cases", "all 8 cases", "none of the 8 cases", "the one case". */
static char *part_of(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    const sqlite3_int64 part = sqlite3_value_int64(arguments[0]), whole = sqlite3_value_int64(arguments[1]);
    if (whole == 1)
        return g_strconcat(part ? "the one " : "no ", text_of(arguments[2]), NULL);
    g_autofree char *all = plural(arguments + 1, 2);
    if (part == whole)
        return g_strconcat("all ", all, NULL);
    return g_strconcat(part ? text_of(arguments[0]) : "none", " of the ", all, NULL);
}

static char *clip(sqlite3_value **arguments, int count G_GNUC_UNUSED)
{
    g_autofree char *text = g_utf8_make_valid(text_of(arguments[0]), -1);
    const int longest = MAX(sqlite3_value_int(arguments[1]), 1);
    if (g_utf8_strlen(text, -1) <= longest)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, longest - 1) = '\0';
    return g_strconcat(text, "…", NULL);
}

static void call_wording(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const Wording *wording = sqlite3_user_data(context);
    if (sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        sqlite3_result_text(context, wording->of(arguments, count), -1, g_free);
}

static void collect_item(sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **arguments)
{
    const gboolean known = sqlite3_value_type(arguments[0]) != SQLITE_NULL;
    GPtrArray **items = known ? sqlite3_aggregate_context(context, sizeof *items) : NULL;
    if (items && !*items)
        *items = g_ptr_array_new_with_free_func(g_free);
    if (items)
        g_ptr_array_add(*items, g_strdup(text_of(arguments[0])));
}

/* "a, b and c", or "a, b, c and 7 more". */
static void conclude_listing(sqlite3_context *context)
{
    enum { LONGEST = 4 };
    GPtrArray **collected = sqlite3_aggregate_context(context, 0);
    g_autoptr(GPtrArray) items = collected ? *collected : NULL;
    if (!items)
        return;
    const guint shown = items->len > LONGEST ? LONGEST - 1 : items->len;
    GString *text = g_string_new(items->pdata[0]);
    for (guint i = 1; i < shown; i++)
        g_string_append_printf(text, "%s%s", i + 1 < items->len ? ", " : " and ",
                               (const char *)items->pdata[i]);
    if (shown < items->len)
        g_string_append_printf(text, " and %u more", items->len - shown);
    sqlite3_result_text(context, g_string_free(text, FALSE), -1, g_free);
}

static int compare_versions(void *data G_GNUC_UNUSED, int a_bytes, const void *a, int b_bytes, const void *b)
{
    g_autofree char *first = g_strndup(a, (size_t)a_bytes);
    g_autofree char *second = g_strndup(b, (size_t)b_bytes);
    return text_compare_versions(first, second);
}

void functions_add_wording(sqlite3 *db)
{
    static const Wording wordings[] = {
        {"sig", 1, 2, sig},
        {"fixed", 2, 2, fixed},
        {"digits", 1, 2, digits},
        {"duration", 1, 2, duration},
        {"size_label", 1, 1, size_label},
        {"power_label", 2, 2, power_label},
        {"bytes_label", 1, 1, bytes_label},
        {"fact_label", 2, 2, fact_label},
        {"plural", 2, 3, plural},
        {"part_of", 3, 3, part_of},
        {"clip", 2, 2, clip},
    };
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    for (const Wording *wording = wordings; wording < wordings + G_N_ELEMENTS(wordings); wording++)
        for (int count = wording->fewest_arguments; count <= wording->most_arguments; count++)
            sqlite3_create_function(db, wording->name, count, flags, (void *)wording, call_wording, NULL,
                                    NULL);
    sqlite3_create_function(db, "listing", 1, flags, NULL, NULL, collect_item, conclude_listing);
    sqlite3_create_collation(db, "version", SQLITE_UTF8, NULL, compare_versions);
}
