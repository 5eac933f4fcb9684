#include "reports/regress/subject.h"

#include <string.h>

#include "base/text.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_cases(const CaseSpec *a, const CaseSpec *b)
{
    const Problem *p = &a->problem, *q = &b->problem;
    const int orders[] = {
        ORDER(a->method, b->method),
        ORDER(p->kind, q->kind),
        ORDER(p->precision, q->precision),
        ORDER(p->placement, q->placement),
        ORDER(a->threads, b->threads),
        ORDER(a->planner, b->planner),
        ORDER(a->signal, b->signal),
        ORDER(p->shape.rank, q->shape.rank),
        ORDER(shape_points(&p->shape), shape_points(&q->shape)),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    for (int axis = 0; axis < p->shape.rank; axis++)
        if (p->shape.n[axis] != q->shape.n[axis])
            return ORDER(p->shape.n[axis], q->shape.n[axis]);
    return ORDER(p->batch, q->batch);
}

int subject_compare(const Subject *a, const Subject *b)
{
    if (!a->probe && !b->probe)
        return compare_cases(&a->spec, &b->spec);
    int order = g_strcmp0(a->probe, b->probe);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : ORDER(a->x, b->x);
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
    return g_strconcat(text, paper ? ", paper's signal" : "", NULL);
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
    return add(subjects, &(Subject){.spec = *spec, .unit = "ms", .better = BETTER_LOWER});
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
    GPtrArray *subjects = g_ptr_array_sized_new(g_hash_table_size(by_subject));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, by_subject);
    for (void *subject; g_hash_table_iter_next(&entries, &subject, NULL);)
        g_ptr_array_add(subjects, subject);
    g_ptr_array_sort(subjects, compare_elements);
    return subjects;
}

gboolean subject_is_ceiling(const Subject *subject)
{
    return g_strcmp0(subject->probe, "ceiling") == 0;
}
