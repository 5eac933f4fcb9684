#include "reports/regress/kernels.h"

#include <math.h>

#include "db/model/summary.h"

/* A kernel is timed alone, once in a run. A smaller change of that time says nothing. */
#define LEAST_TIME_CHANGE 0.02

static const Fact *find(const Facts *kernels, guint number, const char *aspect)
{
    g_autofree char *name = g_strdup_printf("kernel%u_%s", number, aspect);
    const Fact *fact = facts_find(kernels, name);
    return fact && fact->type != FACT_NULL ? fact : NULL;
}

static double number_of(const Facts *kernels, guint number, const char *aspect)
{
    const Fact *fact = find(kernels, number, aspect);
    return fact ? facts_number(kernels, fact->name) : NAN;
}

static char *text_of(const Facts *kernels, guint number, const char *aspect)
{
    const Fact *fact = find(kernels, number, aspect);
    if (!fact || fact->type == FACT_TEXT)
        return fact ? g_strdup(fact->text) : NULL;
    return g_strdup_printf("%.15g", facts_number(kernels, fact->name));
}

static char *name_of(const Facts *kernels, guint number)
{
    g_autofree char *name = text_of(kernels, number, "name");
    g_autofree char *detail = text_of(kernels, number, "detail");
    return name ? g_strjoin(" ", name, detail, NULL) : NULL;
}

static double count_of(const Facts *kernels)
{
    return kernels ? facts_number(kernels, "kernel_count") : NAN;
}

/* Those of the side's first run that has any. */
static const Facts *kernels_of(const GPtrArray *side)
{
    for (guint i = 0; i < side->len; i++)
        if (count_of(((const Observation *)side->pdata[i])->kernels) >= 1)
            return ((const Observation *)side->pdata[i])->kernels;
    return NULL;
}

/* The median over the side's runs, or NAN. */
static double time_of(const GPtrArray *side, guint number)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < side->len; i++) {
        const Facts *kernels = ((const Observation *)side->pdata[i])->kernels;
        const double ms =
            count_of(kernels) == count_of(kernels_of(side)) ? number_of(kernels, number, "ms") : NAN;
        if (ms > 0)
            g_array_append_val(times, ms);
    }
    return times->len ? summary_quantile(times, 0.5) : NAN;
}

static void clear_change(void *data)
{
    const KernelChange *change = data;
    g_free(change->name);
    g_free(change->before_text);
    g_free(change->after_text);
}

static gboolean repeats(const KernelChange *a, const KernelChange *b)
{
    return a->aspect == b->aspect && g_strcmp0(a->name, b->name) == 0 && a->before == b->before &&
           a->after == b->after && g_strcmp0(a->before_text, b->before_text) == 0 &&
           g_strcmp0(a->after_text, b->after_text) == 0;
}

/* Takes the change's texts, and keeps it if both sides are known and differ. Gives whether they are the same.
 */
static gboolean consider(KernelComparison *comparison, KernelChange change, gboolean in_texts)
{
    const gboolean known =
        in_texts ? change.before_text && change.after_text : !isnan(change.before + change.after);
    const gboolean same =
        known && change.before == change.after && g_strcmp0(change.before_text, change.after_text) == 0;
    gboolean news = known && !same;
    for (guint i = 0; news && i < comparison->changes->len; i++)
        news = !repeats(&g_array_index(comparison->changes, KernelChange, i), &change);
    if (news)
        g_array_append_val(comparison->changes, change);
    else
        clear_change(&change);
    comparison->alike &= same;
    return same;
}

static void compare_kernel(KernelComparison *comparison, const Facts *base, const Facts *new, guint number)
{
    static const char *const facts[] = {[KERNEL_REGISTERS] = "registers",
                                        [KERNEL_SHARED] = "shared_bytes",
                                        [KERNEL_GRID] = "grid",
                                        [KERNEL_BLOCK] = "block"};
    const KernelChange names = {KERNEL_REPLACED, number, .before_text = name_of(base, number),
                                .after_text = name_of(new, number)};
    if (!consider(comparison, names, TRUE))
        return;
    for (KernelAspect aspect = KERNEL_REGISTERS; aspect <= KERNEL_BLOCK; aspect++) {
        KernelChange change = {aspect, number, .name = name_of(new, number)};
        if (aspect >= KERNEL_GRID) {
            change.before_text = text_of(base, number, facts[aspect]);
            change.after_text = text_of(new, number, facts[aspect]);
        } else {
            change.before = number_of(base, number, facts[aspect]);
            change.after = number_of(new, number, facts[aspect]);
        }
        consider(comparison, change, aspect >= KERNEL_GRID);
    }
}

KernelComparison *kernels_compare(const GPtrArray *base, const GPtrArray *new, gboolean slower)
{
    const Facts *was = kernels_of(base), *is = kernels_of(new);
    if (!was || !is)
        return NULL;
    KernelComparison *comparison = g_new(KernelComparison, 1);
    *comparison = (KernelComparison){g_array_new(FALSE, FALSE, sizeof(KernelChange)), TRUE};
    g_array_set_clear_func(comparison->changes, clear_change);
    if (!consider(comparison, (KernelChange){KERNELS_COUNT, .before = count_of(was), .after = count_of(is)},
                  FALSE))
        return comparison;

    KernelChange most = {.aspect = KERNEL_TIME};
    guint number = 1;
    for (; number <= count_of(is) && find(is, number, "name"); number++) {
        compare_kernel(comparison, was, is, number);
        const double before = time_of(base, number), after = time_of(new, number);
        const double gain = slower ? after - before : before - after;
        if (gain >= LEAST_TIME_CHANGE * before && gain > fabs(most.after - most.before))
            most = (KernelChange){KERNEL_TIME, number, .before = before, .after = after};
    }
    comparison->alike &= number > count_of(is);
    if (most.number)
        g_array_append_val(comparison->changes, most);
    return comparison;
}

void kernels_free(KernelComparison *comparison)
{
    g_array_unref(comparison->changes);
    g_free(comparison);
}
