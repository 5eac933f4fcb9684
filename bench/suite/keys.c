#include "bench/suite/keys.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "bench/suite/ini.h"
#include "bench/suite/series.h"
#include "bench/worker/shipped.h"
#include "collectors/host.h"

enum { MOST_THREADS = 4096, MOST_LAUNCHES = 1000 };

/* Over a week in seconds, and a quarter of an hour in milliseconds. */
static const double most_amount = 1e6;

/* Appends the values that one item of a list stands for. */
typedef gboolean (*Reader)(const char *item, GArray *values, GError **error);

static gboolean add(GArray *values, Value value)
{
    g_array_append_val(values, value);
    return TRUE;
}

static gboolean refuse(const char *item, const char *wanted, GError **error)
{
    g_autofree char *shown = text_printable(item);
    return error_set(error, ERROR_INPUT, "'%.80s' is not %s", shown, wanted);
}

/* A count or a range of them, as uint64_t. */
static GArray *read_counts(const char *item, GError **error)
{
    uint64_t count;
    if (strstr(item, ".."))
        return series_parse(item, error);
    if (!count_parse(item, &count, error))
        return NULL;
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof count), count);
}

static gboolean read_size(const char *item, GArray *values, GError **error)
{
    Shape shape;
    if (!strstr(item, ".."))
        return shape_parse(item, &shape, error) && add(values, (Value){.shape = shape});
    g_autoptr(GArray) lengths = series_parse(item, error);
    for (guint i = 0; lengths && i < lengths->len; i++)
        add(values, (Value){.shape = {1, {g_array_index(lengths, uint64_t, i)}}});
    return lengths != NULL;
}

static gboolean read_fill(const char *item, GArray *values, GError **error)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"B", 1},    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
                 {"kB", 1e3}, {"MB", 1e6},     {"GB", 1e9}};

    char *unit;
    const double amount = g_ascii_strtod(item + (g_ascii_strncasecmp(item, "fill", 4) == 0 ? 4 : 0), &unit);
    unit += strspn(unit, " \t");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const double bytes = amount * units[i].bytes;
        if (g_ascii_strcasecmp(unit, units[i].name) == 0 && bytes >= 1 && bytes <= (double)PROBLEM_MAX_POINTS)
            return add(values, (Value){.batch.bytes = (uint64_t)bytes});
    }
    return refuse(item, "a batch; write a count such as 16, or bytes to fill such as 128MiB", error);
}

static gboolean read_batch(const char *item, GArray *values, GError **error)
{
    if (!strstr(item, "..") && item[strspn(item, G_CSET_DIGITS "^ \t")])
        return read_fill(item, values, error);
    g_autoptr(GArray) counts = read_counts(item, error);
    for (guint i = 0; counts && i < counts->len; i++)
        add(values, (Value){.batch.count = g_array_index(counts, uint64_t, i)});
    return counts != NULL;
}

static gboolean read_threads(const char *item, GArray *values, GError **error)
{
    if (g_ascii_strcasecmp(item, "all") == 0)
        return add(values, (Value){.choice = host_usable_cores()});
    g_autoptr(GArray) counts = read_counts(item, NULL);
    if (!counts || g_array_index(counts, uint64_t, counts->len - 1) > MOST_THREADS)
        return refuse(item, "a number of threads; write 1 to 4096, 2^0..2^4 or all", error);
    for (guint i = 0; i < counts->len; i++)
        add(values, (Value){.choice = (int)g_array_index(counts, uint64_t, i)});
    return TRUE;
}

/* Offers the names from `first` on: those before it stand for "none". */
static gboolean read_choice(const char *item, const char *const *names, int first, const char *what,
                            GArray *values, GError **error)
{
    const int index = text_choose(item, names + first, what, error);
    return index >= 0 && add(values, (Value){.choice = first + index});
}

static gboolean read_kind(const char *item, GArray *values, GError **error)
{
    return read_choice(item, kind_names, 0, "a kind", values, error);
}

static gboolean read_precision(const char *item, GArray *values, GError **error)
{
    return read_choice(item, precision_names, 0, "a precision", values, error);
}

static gboolean read_placement(const char *item, GArray *values, GError **error)
{
    return read_choice(item, placement_names, 0, "a placement", values, error);
}

static gboolean read_planner(const char *item, GArray *values, GError **error)
{
    return read_choice(item, planner_names, PLANNER_ESTIMATE, "a planner", values, error);
}

static gboolean read_signal(const char *item, GArray *values, GError **error)
{
    return read_choice(item, signal_names, SIGNAL_RANDOM, "a signal", values, error);
}

static gboolean read_method(const char *item, GArray *values, GError **error)
{
    const char *const measured[] = {method_names[METHOD_STEADY], method_names[METHOD_PUBLISHED],
                                    method_names[METHOD_LADDER], NULL};
    return read_choice(item, measured, 0, "a method", values, error);
}

static gboolean read_switch(const char *item, GArray *values, GError **error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    const int index = text_choose(item, words, "", NULL);
    return index >= 0 ? add(values, (Value){.choice = index % 2}) : refuse(item, "yes or no", error);
}

static gboolean read_word(const char *item, GArray *values, GError **error)
{
    Value value = {.word = ""};
    if (g_strlcpy(value.word, item, WORD_BYTES) >= WORD_BYTES)
        return refuse(item, "short enough; the limit is 63 bytes", error);
    return add(values, value);
}

/* Any worker that is installed is a back end too. */
static gboolean read_backend(const char *item, GArray *values, GError **error)
{
    g_autofree char *path = paths_worker(item);
    if (!strchr(item, '/') && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return read_word(item, values, error);
    const int index = text_choose(item, shipped_backends(), "a back end", error);
    return index >= 0 && read_word(shipped_backends()[index], values, error);
}

static gboolean read_number(const char *item, double least, double most, gboolean whole, const char *wanted,
                            GArray *values, GError **error)
{
    char *end;
    const double number = g_ascii_strtod(item, &end);
    if (*end || !(number >= least && number <= most) || (whole && item[strspn(item, G_CSET_DIGITS)]))
        return refuse(item, wanted, error);
    return add(values, (Value){.number = number});
}

static gboolean read_launches(const char *item, GArray *values, GError **error)
{
    return read_number(item, 1, MOST_LAUNCHES, TRUE, "a whole number from 1 to 1000", values, error);
}

static gboolean read_seed(const char *item, GArray *values, GError **error)
{
    return read_number(item, 0, G_MAXUINT32, TRUE, "a whole number from 0 to 4294967295", values, error);
}

static gboolean read_amount(const char *item, GArray *values, GError **error)
{
    return read_number(item, 0, most_amount, FALSE, "a number from 0 to 1000000, without a unit", values,
                       error);
}

static gboolean read_positive(const char *item, GArray *values, GError **error)
{
    return read_number(item, G_MINDOUBLE, most_amount, FALSE,
                       "a number above 0 and up to 1000000, without a unit", values, error);
}

typedef struct {
    const char *flag;
    Reader read;
    const char *usual;    /* NULL where there is none, or Settings has it */
    const char *switched; /* what the flag of a switch means; NULL for other keys */
} Row;

#define VALUE_ROW(f, id, name, argument, read, usual, help) {name, read, usual, NULL},
#define SWITCH_ROW(f, id, name, flag, read, value, help) {flag, read, NULL, value},
#define KEY_NAME(f, id, name, ...) name,

static const Row rows[KEY_COUNT] = {VALUE_KEYS(VALUE_ROW, ) SWITCH_KEYS(SWITCH_ROW, )};
const char *const key_names[] = {VALUE_KEYS(KEY_NAME, ) SWITCH_KEYS(KEY_NAME, ) NULL};

gboolean key_is_run_wide(Key key)
{
    return key >= KEY_DEVICE;
}

static gboolean read_item(Key key, char *item, GArray *values, GError **error)
{
    if (!*ini_trim(item))
        return TRUE;
    if (values->len && key > KEY_DEVICE)
        return error_set(error, ERROR_INPUT, "takes one value, with a point for decimals");
    if (values->len && key != KEY_DEVICE && item[0] == '0' && g_ascii_isdigit(item[1]))
        return refuse(item, "a number of its own; leave out the commas between thousands", error);
    if (!rows[key].read(item, values, error))
        return FALSE;
    return values->len <= SERIES_LIMIT ||
           error_set(error, ERROR_INPUT, "the list is past the limit of %d values", SERIES_LIMIT);
}

static char *replace(const char *text, const char *sign, const char *plain)
{
    g_auto(GStrv) parts = g_strsplit(text, sign, -1);
    return g_strjoinv(plain, parts);
}

GArray *key_read(Key key, const char *text, GError **error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    /* Text that was pasted has no-break spaces and multiplication signs. */
    g_autofree char *spaced = replace(text, "\u00A0", " ");
    g_autofree char *plain = replace(spaced, "\u00D7", "x");
    g_auto(GStrv) items = g_strsplit(plain, ",", -1);
    for (char **item = items; *item; item++)
        if (!read_item(key, *item, values, error))
            return NULL;
    if (values->len)
        return g_steal_pointer(&values);
    error_set(error, ERROR_INPUT, "has no value; give one, or leave it out");
    return NULL;
}

void section_clear(Section *section)
{
    for (Key key = 0; key < KEY_COUNT; key++)
        g_clear_pointer(&section->values[key], g_array_unref);
}

void section_read_defaults(Section *section)
{
    for (Key key = 0; key < KEY_COUNT; key++)
        section->values[key] = rows[key].usual ? key_read(key, rows[key].usual, NULL) : NULL;
    section->values[KEY_BACKEND] = g_array_new(FALSE, FALSE, sizeof(Value));
    for (const Shipped *worker = shipped_workers(); worker->name; worker++)
        if (worker->by_default)
            read_word(worker->name, section->values[KEY_BACKEND], NULL);
}

/* NULL where the flag was not given. Repeating a flag adds to a list, and replaces a single value. */
static char *flag_text(const SuiteFlags *flags, Key key)
{
    char **texts = flags->texts[key];
    if (!texts)
        return flags->switches[key] ? g_strdup(rows[key].switched) : NULL;
    return key > KEY_DEVICE ? g_strdup(texts[g_strv_length(texts) - 1]) : g_strjoinv(",", texts);
}

gboolean section_read_flags(Section *section, const SuiteFlags *flags, GError **error)
{
    for (Key key = 0; flags && key < KEY_COUNT; key++) {
        g_autofree char *text = flag_text(flags, key);
        if (text && !(section->values[key] = key_read(key, text, error))) {
            g_prefix_error(error, "--%s: ", rows[key].flag);
            return FALSE;
        }
    }
    return TRUE;
}

char **suite_flags_to_words(const SuiteFlags *flags)
{
    GPtrArray *words = g_ptr_array_new();
    for (Key key = 0; key < KEY_COUNT; key++) {
        g_autofree char *text = flag_text(flags, key);
        if (text)
            g_ptr_array_add(words,
                            g_strconcat("--", rows[key].flag, rows[key].switched ? NULL : "=", text, NULL));
    }
    for (char **library = flags->libraries; library && *library; library++)
        g_ptr_array_add(words, g_strconcat("--library=", *library, NULL));
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}
