#include "bench/spectrum/layout.h"

#include <math.h>
#include <string.h>

#include "base/delimited.h"
#include "base/error.h"
#include "base/spelling.h"
#include "base/text.h"

/* Keeps the first, which the others may follow from. */
#define doubt(layout, ...)                                                                                   \
    ((layout)->doubt = (layout)->doubt ? (layout)->doubt : g_strdup_printf(__VA_ARGS__))

gboolean layout_is_comment(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return *line == '%' || g_str_has_prefix(line, "//") || g_str_has_prefix(line, "```");
    g_autofree char *first = g_strndup(line, strcspn(line, ",;|\t "));
    return !spelling_is_sample(first); /* #N/A is a missing value */
}

static guint count_numbers(const GPtrArray *row)
{
    guint count = 0;
    for (guint i = 0; i < row->len; i++)
        count += spelling_is_sample(row->pdata[i]) ? 1 : 0;
    return count;
}

/* How many lines `separator` turns into rows with numbers. Commas and spaces also occur within cells, so a
 * line counts for them only by its share of numbers. */
static double score_separator(char *const *lines, char separator)
{
    double score = 0;
    for (; *lines; lines++) {
        g_autoptr(GPtrArray) row = delimited_split(*lines, separator);
        const guint numbers = count_numbers(row);
        const gboolean divided = separator == ' ' ? row->len > 1 : strchr(*lines, separator) != NULL;
        if (numbers > 0 && divided && !layout_is_comment(*lines))
            score += separator == ',' || separator == ' ' ? (double)numbers / row->len : 1;
    }
    return score;
}

/* Every line such as 1,5 is one number or two. Gives the separator in `separator`. */
static gboolean settle_comma(char *const *lines, const char *column, char *separator, GError **error)
{
    const char *header = NULL, *example = NULL;
    for (; *lines; lines++) {
        g_autofree char *line = g_strstrip(g_strdup(*lines));
        const char *comma = strchr(line, ',');
        if (!spelling_is_sample(line)) {
            header = *line && !example ? *lines : header;
            continue;
        }
        example = example ? example : *lines;
        /* Nobody writes the whole numbers 05 and -0. */
        if (comma && ((comma[1] == '0' && g_ascii_isdigit(comma[2])) || g_str_has_prefix(line, "-0,")))
            return TRUE;
    }
    if (header ? strchr(header, ',') != NULL : g_strcmp0(column, "2") == 0)
        *separator = ',';
    else if (!header || strchr(header, ' '))
        return error_set(
            error, ERROR_INPUT,
            "'%.40s' may be one number or two; add --decimal comma for one, --decimal point for two",
            example);
    return TRUE;
}

static gboolean find_separator(char *const *lines, const char *column, TextLayout *layout, GError **error)
{
    static const char separators[] = {'\t', ';', '|', ' ', '\0', ','}; /* the first wins a tie */
    double best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        const double score = score_separator(lines, separators[i]);
        if (score > best) {
            best = score;
            layout->separator = separators[i];
        }
    }
    if (best == 0)
        return error_set(error, ERROR_INPUT, "there is no column of numbers");

    g_autofree char *all = g_strjoinv("\n", (char **)lines);
    if (layout->separator != '\0' || strchr(all, '"') || score_separator(lines, ',') < best)
        return TRUE;
    if (!layout->decimal)
        return settle_comma(lines, column, &layout->separator, error);
    layout->separator = layout->decimal == '.' ? ',' : '\0';
    return TRUE;
}

/* A row for each line. A comment is a row of no cells, unless `comments` are wanted, without their marks. */
static GPtrArray *split_lines(char *const *lines, char separator, gboolean comments)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (; *lines; lines++) {
        const char *comment = comments ? *lines + strspn(*lines, " \t#%/") : "";
        g_ptr_array_add(rows, delimited_split(layout_is_comment(*lines) ? comment : *lines, separator));
    }
    return rows;
}

/* The columns that have a number in most of the rows that have any, as guints. */
static GArray *find_number_columns(const GPtrArray *rows)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(guint));
    guint total = 0;
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];
        g_array_set_size(counts, MAX(counts->len, row->len));
        for (guint column = 0; column < row->len; column++)
            g_array_index(counts, guint, column) += spelling_is_sample(row->pdata[column]) ? 1 : 0;
        total += count_numbers(row) > 0;
    }
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint column = 0; column < counts->len; column++)
        if (2 * g_array_index(counts, guint, column) > total)
            g_array_append_val(columns, column);
    return columns;
}

/* A number that reads only one way settles it. 1,234 alone does not, nor 1.234 between semicolons. */
static gboolean find_decimal(const GPtrArray *rows, TextLayout *layout, GError **error)
{
    guint points = 0, commas = 0;
    const char *doubtful = NULL;
    for (guint i = layout->first_line; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];
        for (guint column = 0; column < row->len; column++) {
            const char *cell = row->pdata[column];
            double with_point = 0, with_comma = 0;
            const gboolean point = spelling_read_sample(cell, '.', &with_point);
            const gboolean comma = spelling_read_sample(cell, ',', &with_comma);
            points += point && !comma;
            commas += comma && !point;
            if (point && comma && fabs(with_point - with_comma) > 0 && column == layout->column &&
                !doubtful && (strchr(cell, ',') || layout->separator == ';'))
                doubtful = cell;
        }
    }
    if (points != commas)
        layout->decimal = points > commas ? '.' : ',';
    else if (doubtful)
        return error_set(
            error, ERROR_INPUT,
            "the mark in '%s' may set off decimals or thousands; add --decimal point or --decimal comma",
            doubtful);
    return TRUE;
}

/* A time or an index. */
static gboolean only_rises(const GPtrArray *rows, guint first, guint column)
{
    for (const char *decimal = ".,"; *decimal; decimal++) {
        double before = -INFINITY, value = 0;
        guint rises = 0, others = 0;
        for (guint i = first; i < rows->len; i++) {
            const char *cell = delimited_cell(rows->pdata[i], column);
            const gboolean read = spelling_read_sample(cell, *decimal, &value);
            if (read ? isnan(value) : !spelling_is_sample(cell))
                continue;
            rises += read && value > before;
            others += !read || value <= before;
            before = value;
        }
        if (rises >= 3 && others == 0)
            return TRUE;
    }
    return FALSE;
}

/* The nearest row above the samples that is as wide as they are, or NULL. */
static const GPtrArray *find_header(const GPtrArray *above, guint first_line, guint width)
{
    for (guint i = first_line; i-- > 0;)
        if (((const GPtrArray *)above->pdata[i])->len >= width)
            return above->pdata[i];
    return NULL;
}

static char *name_column(const GPtrArray *header, guint column)
{
    g_autofree char *name = text_printable(header ? delimited_cell(header, column) : "");
    return *name ? g_strdup_printf("%u (%.60s)", column + 1, name) : g_strdup_printf("%u", column + 1);
}

typedef struct {
    guint matches;
    guint line, column; /* of the last */
} Named;

/* Names may stand above a row of units, so every row above the samples is searched. */
static Named find_named(const GPtrArray *above, guint first_line, const char *name)
{
    g_autofree char *wanted = g_utf8_casefold(name, -1);
    Named named = {0};
    for (guint i = first_line; i-- > 0 && named.matches == 0;) {
        const GPtrArray *row = above->pdata[i];
        for (guint column = 0; column < row->len; column++) {
            g_autofree char *cell = g_utf8_casefold(row->pdata[column], -1);
            if (strcmp(cell, wanted) == 0)
                named = (Named){named.matches + 1, i, column};
        }
    }
    return named;
}

/* What follows "name:", or NULL. */
static const char *forced_name(const char *wanted)
{
    static const char prefix[] = "name:";
    return wanted && g_ascii_strncasecmp(wanted, prefix, strlen(prefix)) == 0 ? wanted + strlen(prefix)
                                                                              : NULL;
}

/* R leaves the column of row names without a name, and spaces also part the words of one name. Either moves
 * the names off their columns. `needed` is the width of the numbers. */
static gboolean choose_named(const GPtrArray *above, const char *wanted, guint needed, TextLayout *layout)
{
    Named named = find_named(above, layout->first_line, wanted);
    if (named.matches != 1 && forced_name(wanted))
        named = find_named(above, layout->first_line, forced_name(wanted));
    if (named.matches != 1)
        return FALSE;
    layout->column = named.column;
    const guint names = ((const GPtrArray *)above->pdata[named.line])->len;
    if (names < needed || (layout->separator == ' ' && names > layout->width && named.column > 0))
        doubt(layout,
              "line %u has %u names for %u columns, so '%.60s' may not be column %u; give --column a number",
              named.line + 1, names, layout->width, wanted, named.column + 1);
    return TRUE;
}

static gboolean choose_column(const GPtrArray *rows, const GPtrArray *above, const GArray *numeric,
                              const char *wanted, TextLayout *layout)
{
    guint64 number = 0;
    if (wanted && g_ascii_string_to_unsigned(wanted, 10, 1, layout->width, &number, NULL)) {
        layout->column = (guint)number - 1;
        const Named named = find_named(above, layout->first_line, wanted);
        if (named.matches == 1 && named.column != layout->column)
            doubt(layout,
                  "--column %s counts from the left, but column %u is named %s; for that one write "
                  "--column name:%s",
                  wanted, named.column + 1, wanted, wanted);
        return TRUE;
    }
    if (wanted)
        return choose_named(above, wanted, g_array_index(numeric, guint, numeric->len - 1) + 1, layout);

    guint signals = 0;
    for (guint i = 0; i < numeric->len; i++) {
        const guint column = g_array_index(numeric, guint, i);
        if (layout->width == 1 || !only_rises(rows, layout->first_line, column)) {
            layout->column = column;
            signals++;
        }
    }
    return signals == 1;
}

static gboolean has_any(const GPtrArray *row, const char *characters)
{
    for (guint i = 0; i < row->len; i++)
        if (strpbrk(row->pdata[i], characters))
            return TRUE;
    return FALSE;
}

static gboolean has_key(const GPtrArray *rows, guint line, guint key)
{
    return spelling_is_sample(delimited_cell(rows->pdata[line], key));
}

/* How many channels the row numbers, as in "1,2,4" or "x-axis,1,2": 0 unless its numbers are such, and rise.
 */
static guint count_channels(const GPtrArray *row)
{
    enum { MOST_CHANNEL = 9999 };
    guint count = 0;
    for (guint64 i = 0, channel = 0, least = 0; i < row->len; i++) {
        if (!spelling_is_sample(row->pdata[i]))
            continue;
        if (!g_ascii_string_to_unsigned(row->pdata[i], 10, least, MOST_CHANNEL, &channel, NULL))
            return 0;
        least = channel + 1;
        count++;
    }
    return count;
}

/* As LabVIEW's samples do, and those of some oscilloscopes. */
static gboolean leaves_first_column_empty(const GPtrArray *rows, guint key)
{
    guint line = rows->len - 1;
    while (!has_key(rows, line, key))
        line--;
    return !*delimited_cell(rows->pdata[line], 0);
}

/* LabVIEW's is known by its first name, since those of the channels may be numbers. */
static gboolean is_header(const GPtrArray *row, guint key)
{
    return strcmp(delimited_cell(row, 0), "X_Value") == 0 ||
           (*delimited_cell(row, key) && count_numbers(row) == 0);
}

/* Where the samples leave the first column empty, settings such as "Samples 64" stand above them. Gives the
 * line after their header, or `first`. */
static guint skip_settings(const GPtrArray *rows, guint first, guint key)
{
    if (!leaves_first_column_empty(rows, key))
        return first;
    guint line = first;
    while (*delimited_cell(rows->pdata[line], 0) || !has_key(rows, line, key))
        line++;
    while (line > first && !is_header(rows->pdata[line - 1], key))
        line--;
    return line;
}

/* With no header below it, "Samples,64" cannot be told from a sample that has a label. */
static void doubt_setting(const GPtrArray *rows, TextLayout *layout)
{
    const char *label = delimited_cell(rows->pdata[layout->first_line], 0);
    if (layout->key != 1 || !*label || !leaves_first_column_empty(rows, layout->key))
        return;
    g_autofree char *shown = text_printable(label);
    doubt(layout, "line %u, '%.40s', is read as a sample; start each line that is a setting with #",
          layout->first_line + 1, shown);
}

/* The first row with a number in the key column, past any settings, and numbered channels above their units.
 * A damaged row between it and the header must be reported, not taken for a second header. */
static guint find_first_line(const GPtrArray *rows, guint key, guint needed)
{
    guint first = 0;
    while (!has_key(rows, first, key))
        first++;
    first = skip_settings(rows, first, key);
    const GPtrArray *units = first + 2 < rows->len ? rows->pdata[first + 1] : NULL;
    if (units && count_channels(rows->pdata[first]) > 1 && units->len >= needed &&
        count_numbers(units) == 0 && !has_any(units, G_CSET_DIGITS) &&
        has_any(rows->pdata[first + 2], ".,") && has_key(rows, first + 2, key))
        return first + 2;
    while (!has_key(rows, first, key))
        first++;
    if (first < 2 || count_channels(rows->pdata[first - 1]) > 1)
        return first;
    const char *suspect = delimited_cell(rows->pdata[first - 1], needed - 1);
    const char *name = delimited_cell(rows->pdata[first - 2], needed - 1);
    const gboolean damaged =
        spelling_is_sample(suspect) || g_regex_match_simple("[0-9][.,][0-9]+$", suspect, 0, 0);
    return damaged && *name && !spelling_is_sample(name) ? first - 1 : first;
}

/* A first row such as "1,2,3" may be names or samples. It is names if `wanted` is one of them, and no
 * other's. */
static void settle_numbered_header(const GPtrArray *rows, const GPtrArray *above, const char *wanted,
                                   TextLayout *layout)
{
    const guint first = layout->first_line;
    const GPtrArray *row = rows->pdata[first];
    if (first + 1 == rows->len || count_channels(row) < 2)
        return;
    if (forced_name(wanted) && !find_named(above, first, forced_name(wanted)).matches &&
        find_named(above, first + 1, forced_name(wanted)).matches) {
        layout->first_line++;
        return;
    }
    /* "0,1" is as often the start of a cosine, and whole numbers may go on. */
    const gboolean suspect =
        (row->len > 2 || strcmp(row->pdata[0], "0") != 0) && has_any(rows->pdata[first + 1], ".,");
    if (suspect && !find_header(above, first, row->len))
        doubt(layout,
              "line %u is read as samples; if it names the columns, choose one as in --column name:%s",
              first + 1, (const char *)row->pdata[row->len - 1]);
}

static gboolean refuse_column(const GPtrArray *header, const GArray *numeric, const char *wanted,
                              GError **error)
{
    enum { MOST_LISTED = 12 };
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(numeric->len, MOST_LISTED); i++) {
        g_autofree char *name = name_column(header, g_array_index(numeric, guint, i));
        g_string_append_printf(list, "%s%s", i ? ", " : "", name);
    }
    if (numeric->len > MOST_LISTED)
        g_string_append(list, ", ...");
    if (wanted)
        return error_set(error, ERROR_INPUT,
                         "--column '%.60s' does not name one column; there are numbers in %s", wanted,
                         list->str);
    return error_set(error, ERROR_INPUT,
                     "say with --column which column holds the samples; there are numbers in %s", list->str);
}

gboolean layout_find(char *const *lines, const char *column, char decimal, TextLayout *layout, GError **error)
{
    *layout = (TextLayout){.decimal = decimal};
    if (!find_separator(lines, column, layout, error))
        return FALSE;
    g_autoptr(GPtrArray) rows = split_lines(lines, layout->separator, FALSE);
    g_autoptr(GPtrArray) above = split_lines(lines, layout->separator, TRUE);
    g_autoptr(GArray) numeric = find_number_columns(rows);
    if (numeric->len == 0)
        return error_set(error, ERROR_INPUT, "the numbers do not line up in a column");

    layout->key = g_array_index(numeric, guint, 0);
    const guint needed = g_array_index(numeric, guint, numeric->len - 1) + 1;
    layout->first_line = find_first_line(rows, layout->key, needed);
    settle_numbered_header(rows, above, column, layout);
    doubt_setting(rows, layout);
    const GPtrArray *first = rows->pdata[layout->first_line];
    const GPtrArray *header = find_header(above, layout->first_line, needed);
    layout->width = MAX(MAX(needed, first->len), header && layout->separator != ' ' ? header->len : 0);
    if (header && layout->separator == ' ' && header->len != layout->width)
        header = NULL;

    if (!choose_column(rows, above, numeric, column, layout))
        return refuse_column(header, numeric, column, error);
    if (!decimal && !find_decimal(rows, layout, error))
        return FALSE;
    layout->heading = header || layout->width > 1 ? name_column(header, layout->column) : NULL;
    return TRUE;
}
