#include "reports/render/quantity.h"

#include <math.h>
#include <string.h>

static gboolean skip(const char **at, const char *prefix)
{
    const gboolean found = g_str_has_prefix(*at, prefix);
    *at += found ? strlen(prefix) : 0;
    return found;
}

/* 1 if no exponent follows. */
static double read_exponent(const char **at)
{
    static const char digits[] = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    const char *start = *at;
    const double sign = skip(at, "⁻") ? -1 : 1;
    double exponent = 0;
    for (const char *digit; **at && (digit = g_utf8_strchr(digits, -1, g_utf8_get_char(*at)));
         *at = g_utf8_next_char(*at))
        exponent = 10 * exponent + (double)g_utf8_pointer_to_offset(digits, digit);
    return *at == start ? 1 : sign * exponent;
}

static double read_power(const char **at, gboolean decimals)
{
    g_autofree char *base = g_strndup(*at, strspn(*at, decimals ? "0123456789." : "0123456789"));
    char *end = NULL;
    const double number = g_ascii_strtod(base, &end);
    *at += end - base;
    return pow(number, read_exponent(at));
}

/* Gives whether nothing else follows the number. */
static gboolean read_unit(const char *at, Cell *cell)
{
    static const struct {
        const char *name, *base;
        double size;
    } units[] = {
        {"ns", "ms", 1e-6},
        {"µs", "ms", 1e-3},
        {"ms", "ms", 1},
        {"s", "ms", 1e3},
        {"B", "bytes", 1},
        {"KiB", "bytes", 0x1p10},
        {"MiB", "bytes", 0x1p20},
        {"GiB", "bytes", 0x1p30},
        {"TiB", "bytes", 0x1p40},
        {"J", "J", 1},
        {"mJ", "J", 1e-3},
        {"µJ", "J", 1e-6},
        {"million", NULL, 1e6},
        {"billion", NULL, 1e9},
        {"W", "W", 1},
        {"GB/s", "GB/s", 1},
        {"%", "%", 1},
        {"×", "×", 1},
    };
    while (skip(&at, " ") || skip(&at, "\u00A0"))
        continue;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const char *rest = at;
        if (skip(&rest, units[i].name) && !g_ascii_isalpha(*rest)) {
            cell->number *= units[i].size;
            cell->unit = units[i].base;
            return !*rest;
        }
    }
    return !*at;
}

void quantity_read(Cell *cell, gboolean numbers)
{
    g_autofree char *words = prose_select(cell->prose, FALSE);
    g_autofree char *text = g_utf8_make_valid(words, -1);
    const char *at = text;
    gboolean whole = !(
        numbers && (skip(&at, "<") || skip(&at, ">") || skip(&at, "≈") || skip(&at, "≤") || skip(&at, "±")));
    while (numbers && (skip(&at, " ") || skip(&at, "\u00A0") || skip(&at, "+")))
        continue;
    const double sign = numbers && (skip(&at, "−") || skip(&at, "-")) ? -1 : 1;
    if (!g_ascii_isdigit(*at) || (at[0] == '0' && g_ascii_isdigit(at[1])))
        return;

    double number = sign * read_power(&at, numbers);
    for (const char *next = at; skip(&next, "×") && g_ascii_isdigit(*next); at = next) {
        whole &= numbers && g_str_has_prefix(next, "10") && (guchar)next[2] > 0x7F;
        number *= read_power(&next, FALSE);
    }
    const gboolean ends = !*at || *at == ',' || g_unichar_isspace(g_utf8_get_char(at));
    if (!isfinite(number) || (!numbers && !ends))
        return;
    cell->number = number;
    cell->ranked = TRUE;
    if (read_unit(at, cell) && whole)
        cell->type = CELL_NUMBER;
}
