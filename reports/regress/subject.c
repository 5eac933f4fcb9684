#include "reports/regress/subject.h"

#include <string.h>

#include "base/text.h"

static int subject_compare(const Subject *a, const Subject *b)
{
    if (!a->probe && !b->probe)
        return case_spec_compare(&a->spec, &b->spec);
    int order = g_strcmp0(a->probe, b->probe);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : (a->x > b->x) - (a->x < b->x);
    return order ? order : strcmp(a->unit, b->unit);
}

static guint hash_subject(const void *data)
{
    const Subject *subject = data;
    if (subject->probe)
        return g_str_hash(subject->name) ^ g_double_hash(&subject->x);
    const Problem *problem = &subject->spec.problem;
    return (guint)((shape_points(&problem->shape) * 31 + problem->batch) % 1000000007 * 4 + problem->kind);
}

static gboolean are_equal(const void *a, const void *b)
{
    return subject_compare(a, b) == 0;
}

static void subject_free(void *data)
{
    Subject *subject = data;
    g_free(subject->text);
    g_free(subject->probe);
    g_free(subject->name);
    g_free(subject->unit);
    g_free(subject);
}

GHashTable *subjects_new(void)
{
    return g_hash_table_new_full(hash_subject, are_equal, subject_free, NULL);
}

static char *describe(const Subject *subject)
{
    if (subject->probe) {
        g_autofree char *place = subject->x != 0 ? g_strdup_printf(" at %.12g", subject->x) : g_strdup("");
        g_autofree char *text = g_strconcat(subject->probe, ": ", subject->name, place, NULL);
        return text_printable(text);
    }
    g_autofree char *text = case_spec_to_text(&subject->spec);
    const gboolean paper = subject->spec.signal == SIGNAL_PAPER && subject->spec.method != METHOD_PUBLISHED;
    return g_strconcat(text, paper ? SUBJECT_PAPERS_SIGNAL : "", NULL);
}

static const Subject *add(GHashTable *subjects, const Subject *wanted)
{
    Subject *subject = g_hash_table_lookup(subjects, wanted);
    if (subject)
        return subject;
    subject = g_new(Subject, 1);
    *subject = *wanted;
    subject->text = describe(wanted);
    subject->probe = g_strdup(wanted->probe);
    subject->name = g_strdup(wanted->name);
    subject->unit = g_strdup(wanted->unit);
    g_hash_table_add(subjects, subject);
    return subject;
}

const Subject *subjects_add_case(GHashTable *subjects, const CaseSpec *spec)
{
    return add(subjects, &(Subject){.spec = *spec, .better = BETTER_LOWER});
}

const Subject *subjects_add_reading(GHashTable *subjects, const Reading *reading)
{
    return add(subjects, &(Subject){.probe = reading->probe,
                                    .name = reading->name,
                                    .unit = reading->unit,
                                    .x = reading->x,
                                    .better = reading->better});
}

static int compare_elements(const void *a, const void *b)
{
    return subject_compare(*(const Subject *const *)a, *(const Subject *const *)b);
}

GPtrArray *subjects_sorted(GHashTable *by_subject)
{
    GPtrArray *subjects = g_ptr_array_new();
    g_autofree void **keys = g_hash_table_get_keys_as_array(by_subject, NULL);
    for (void **key = keys; *key; key++)
        g_ptr_array_add(subjects, *key);
    g_ptr_array_sort(subjects, compare_elements);
    return subjects;
}

/* The word in the one spelling of a size, or NULL if it is none. */
static char *spell_number(const char *word)
{
    Shape size;
    return shape_parse(word, &size, NULL) ? shape_to_text(&size) : NULL;
}

/* A number stands for the size, unless it has the word that the case's name gives another: "batch 64" or,
 * after a comma, "16 threads". */
static gboolean has_number(const Subject *subject, char *const *have, const char *number, const char *before,
                           const char *after)
{
    gboolean named = FALSE;
    for (guint i = 1; have[i]; i++) {
        g_autofree char *own = spell_number(have[i]);
        const gboolean alike =
            *have[i - 1] ? g_strcmp0(have[i - 1], before) == 0 : after && g_strcmp0(have[i + 1], after) == 0;
        if (alike && g_strcmp0(own, number) == 0)
            return TRUE;
        named |= alike && own;
    }
    g_autofree char *size = shape_to_text(&subject->spec.problem.shape);
    return !named && g_str_equal(size, number);
}

gboolean subject_has_words(const Subject *subject, const char *words)
{
    if (!words)
        return TRUE;
    g_autofree char *lower_text = g_utf8_strdown(subject->text, -1);
    g_autofree char *lower_words = g_utf8_strdown(words, -1);
    g_auto(GStrv) have = g_strsplit_set(lower_text, " ,:", -1);
    g_auto(GStrv) wanted = g_strsplit_set(lower_words, " ,:", -1);
    for (guint i = 0; wanted[i]; i++) {
        g_autofree char *number = subject->probe ? NULL : spell_number(wanted[i]);
        const gboolean found =
            number ? has_number(subject, have, number, i ? wanted[i - 1] : NULL, wanted[i + 1])
                   : !*wanted[i] || g_strv_contains((const char *const *)have, wanted[i]);
        if (!found)
            return FALSE;
    }
    return TRUE;
}

gboolean subject_rates_device(const Subject *subject, const char *words)
{
    if (subject->probe || !subject_has_words(subject, words))
        return FALSE;
    const CaseField *scaling = case_spec_scaling(&subject->spec);
    if (!scaling)
        return TRUE;
    g_autofree char *lower = g_ascii_strdown(words ? words : "", -1);
    return strstr(lower, scaling->name) != NULL;
}

gboolean subject_is_ceiling(const Subject *subject)
{
    return g_strcmp0(subject->probe, "ceiling") == 0;
}

/* A source that times single calls has no steadier time of the transform. */
const Tolerance *subject_tolerance(const Subject *subject, QuantityId quantity)
{
    if (subject_is_ceiling(subject))
        return &tolerance_ceiling;
    const gboolean stands_in =
        subject->spec.method == METHOD_SINGLE_CALL && quantity == subject_main_quantity(subject);
    return stands_in ? &tolerance_transform : quantities[quantity].tolerance;
}

const char *subject_unit(const Subject *subject, QuantityId quantity)
{
    return subject->probe ? subject->unit : quantities[quantity].unit;
}

QuantityId subject_main_quantity(const Subject *subject)
{
    return subject->probe ? QUANTITY_READING : method_main_phase(subject->spec.method);
}

gboolean is_transform(const Subject *subject, QuantityId quantity)
{
    return subject_tolerance(subject, quantity) == &tolerance_transform;
}
