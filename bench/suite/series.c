#include "bench/suite/series.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "db/model/problem.h"

typedef enum { FAMILY_PRIMES, FAMILY_SMOOTH, FAMILY_WHOLE, FAMILY_POWERS } Family;

typedef struct {
    Family family;
    uint64_t base; /* of FAMILY_POWERS */
    uint64_t first, last;
    uint64_t step, take; /* 0 where not given */
} Series;

static uint64_t multiply_modulo(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((unsigned __int128)a * b % modulus);
}

static gboolean passes_miller_rabin(uint64_t n, uint64_t witness)
{
    const int twos = __builtin_ctzll(n - 1);
    uint64_t power = 1;
    for (uint64_t exponent = (n - 1) >> twos; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = multiply_modulo(power, witness, n);
        witness = multiply_modulo(witness, witness, n);
    }
    gboolean passes = power == 1;
    for (int i = 0; i < twos && !passes; i++, power = multiply_modulo(power, power, n))
        passes = power == n - 1;
    return passes;
}

static gboolean is_prime(uint64_t n)
{
    /* No composite below 3.4e14, which is past 2^48, passes for all of these. */
    static const uint64_t witnesses[] = {2, 3, 5, 7, 11, 13, 17};
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++)
        if (n % witnesses[i] == 0)
            return n == witnesses[i];
    gboolean prime = n > 1;
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses) && prime; i++)
        prime = passes_miller_rabin(n, witnesses[i]);
    return prime;
}

static uint64_t smooth_from(uint64_t least)
{
    uint64_t best = UINT64_MAX;
    for (uint64_t sevens = 1; sevens < 2 * least; sevens *= 7)
        for (uint64_t fives = sevens; fives < 2 * least; fives *= 5)
            for (uint64_t odd = fives; odd < 2 * least; odd *= 3) {
                const uint64_t doubled =
                    odd << (g_bit_storage(least) - MIN(g_bit_storage(odd), g_bit_storage(least)));
                best = MIN(best, doubled < least ? 2 * doubled : doubled);
            }
    return best;
}

/* The first member that is at least `least`, which may lie past the end of the range. */
static uint64_t member_from(const Series *series, uint64_t least)
{
    uint64_t member = least;
    if (series->family == FAMILY_SMOOTH)
        member = smooth_from(least);
    if (series->family == FAMILY_PRIMES)
        while (!is_prime(member))
            member++;
    if (series->family == FAMILY_POWERS)
        for (member = 1; member < least;)
            if (__builtin_mul_overflow(member, series->base, &member))
                return UINT64_MAX;
    return member;
}

static void add_every_step(const Series *series, GArray *members)
{
    const uint64_t step = MAX(series->step, 1);
    const uint64_t jump = series->family == FAMILY_WHOLE ? step : 1;
    uint64_t member = member_from(series, series->first);
    for (uint64_t i = 0; member <= series->last && members->len <= SERIES_LIMIT; i += jump) {
        if (i % step == 0)
            g_array_append_val(members, member);
        member = member_from(series, member + jump);
    }
}

static void add_spread(const Series *series, GArray *members)
{
    const double first = (double)series->first, ratio = (double)series->last / first;
    uint64_t previous = 0;
    for (uint64_t i = 0; i < series->take && members->len <= SERIES_LIMIT; i++) {
        const uint64_t start = (uint64_t)llround(first * pow(ratio, (double)i / (double)series->take));
        const uint64_t member = member_from(series, MAX(start, previous + 1));
        if (member > series->last)
            break;
        g_array_append_val(members, member);
        previous = member;
    }
}

static gboolean refuse(const char *text, const char *why, GError **error)
{
    g_autofree char *shown = text_printable(text);
    return error_set(error, ERROR_INPUT, "'%.80s' %s", shown, why);
}

/* 0 unless the end is written as a power. */
static uint64_t base_of(const char *end)
{
    return strchr(end, '^') ? g_ascii_strtoull(end, NULL, 10) : 0;
}

enum { PART_FAMILY = 1, PART_FIRST, PART_LAST, PART_WORD, PART_COUNT, PARTS };

static gboolean read_family(const char *text, char **parts, Series *series, GError **error)
{
    if (*parts[PART_FAMILY]) {
        const int family = text_choose(parts[PART_FAMILY], (const char *const[]){"primes", "smooth", NULL},
                                       "a generator", error);
        series->family = family == 0 ? FAMILY_PRIMES : FAMILY_SMOOTH;
        return family >= 0;
    }
    series->base = base_of(parts[PART_FIRST]);
    series->family = series->base > 1 ? FAMILY_POWERS : FAMILY_WHOLE;
    return series->base == base_of(parts[PART_LAST]) ||
           refuse(text, "is ambiguous; write 2^4..2^8 for powers of one base, or 16..256 for every number",
                  error);
}

static gboolean read_thinning(const char *text, char **parts, Series *series, GError **error)
{
    if (g_strv_length(parts) < PARTS || !*parts[PART_WORD])
        return TRUE;
    const int word = text_choose(parts[PART_WORD], (const char *const[]){"step", "take", NULL},
                                 "a word of a range", error);
    if (word < 0 || !count_parse(parts[PART_COUNT], word == 0 ? &series->step : &series->take, error))
        return FALSE;
    return !series->step || series->family == FAMILY_WHOLE || series->family == FAMILY_POWERS ||
           refuse(text, "cannot have a step; thin it out with 'take N'", error);
}

static gboolean read_series(const char *text, Series *series, GError **error)
{
    static const char pattern[] =
        "^([a-z]*)\\s*(\\d+(?:\\s*\\^\\s*\\d+)?)\\s*\\.\\.\\s*(\\d+(?:\\s*\\^\\s*\\d+)?)"
        "(?:\\s+([a-z]+)\\s*(\\S+))?$";
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) <= PART_LAST)
        return refuse(text, "is not a range; write 2^20..2^27, 100..900 step 100 or primes 100..10^6 take 4",
                      error);
    return count_parse(parts[PART_FIRST], &series->first, error) &&
           count_parse(parts[PART_LAST], &series->last, error) && read_family(text, parts, series, error) &&
           (series->first <= series->last ||
            refuse(text, "runs backwards; put the smaller end first", error)) &&
           read_thinning(text, parts, series, error);
}

GArray *series_parse(const char *text, GError **error)
{
    Series series = {0};
    if (!read_series(text, &series, error))
        return NULL;

    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    if (series.take)
        add_spread(&series, members);
    else
        add_every_step(&series, members);
    if (members->len > 0 && members->len <= SERIES_LIMIT)
        return g_steal_pointer(&members);

    g_autofree char *too_many =
        g_strdup_printf("is past the limit of %d values; thin it out with 'take N'", SERIES_LIMIT);
    refuse(text, members->len ? too_many : "holds no such number; widen the range", error);
    return NULL;
}
