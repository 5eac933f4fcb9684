/* Sets the problems of two cohorts against each other, and sums them up. */
#include <math.h>

#include "reports/regress/across.h"
#include "reports/regress/workload.h"

typedef struct {
    Match *match;
    const RuleOptions *options;
    GHashTable *by_subject[2];
    GPtrArray *subjects[2];
} Matcher;

static gboolean same_problem(const Subject *a, const Subject *b)
{
    CaseSpec spec = a->spec;
    spec.threads = b->spec.threads;
    spec.planner = b->spec.planner;
    return !a->probe && !b->probe && case_spec_compare(&spec, &b->spec) == 0;
}

static GPtrArray *timed(const Matcher *matcher, int side, const Subject *subject)
{
    const GPtrArray *all = g_hash_table_lookup(matcher->by_subject[side], subject);
    return all ? observations_like_latest(all) : g_ptr_array_new();
}

static double main_level(const GPtrArray *observations)
{
    Moments levels = {0};
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const double level =
            observation_level(observation, method_main_phase(observation->subject->spec.method));
        if (!isnan(level))
            moments_add(&levels, level);
    }
    return levels.count ? levels.mean : INFINITY;
}

/* The side's fastest setup of a problem, or NULL if it has none. `shared` is set if the other side has one of
 * its setups too. */
static const Subject *find_fastest(const Matcher *matcher, int side, const Subject *problem, gboolean *shared)
{
    const Subject *fastest = NULL;
    double least = INFINITY;
    for (guint i = 0; i < matcher->subjects[side]->len; i++) {
        const Subject *subject = matcher->subjects[side]->pdata[i];
        if (!same_problem(subject, problem))
            continue;
        *shared |= g_hash_table_contains(matcher->by_subject[!side], subject);
        g_autoptr(GPtrArray) observations = timed(matcher, side, subject);
        const double level = main_level(observations);
        fastest = !fastest || level < least ? subject : fastest;
        least = fmin(least, level);
    }
    return fastest;
}

/* A card's mean over the runs that the side keeps. */
static Moments moments_of_cards(const GPtrArray *observations, const Side *side, Phase phase)
{
    g_autoptr(GHashTable) cards = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < observations->len; i++) {
        const Observation *observation = observations->pdata[i];
        const double level = observation_level(observation, phase);
        if (!side_keeps(side, level))
            continue;
        Moments *runs = g_hash_table_lookup(cards, observation->sitting->card_key);
        if (!runs)
            g_hash_table_insert(cards, observation->sitting->card_key, runs = g_new0(Moments, 1));
        moments_add(runs, level);
    }
    Moments means = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, cards);
    for (void *runs; g_hash_table_iter_next(&each, NULL, &runs);)
        moments_add(&means, ((const Moments *)runs)->mean);
    return means;
}

/* More runs of one card say nothing more of its model, so where a side has several cards, each counts once.
 */
static void count_by_card(Contrast *contrast, GPtrArray *const observations[2])
{
    Change *change = &contrast->change;
    Side *const sides[] = {&change->base, &change->new};
    for (int side = 0; side < 2; side++) {
        const Moments cards = moments_of_cards(observations[side], sides[side], change->phase);
        contrast->by_card[side] = cards.count > 1;
        if (contrast->by_card[side])
            sides[side]->replicates = cards;
    }
    if (!contrast->by_card[SIDE_BASE] && !contrast->by_card[SIDE_NEW])
        return;
    change->estimate = estimate_welch(&change->base.replicates, &change->new.replicates);
    change->base_count = change->base.replicates.count;
    change->new_count = change->new.replicates.count;
    change->base_value = exp(change->base.replicates.mean);
    change->new_value = exp(change->new.replicates.mean);
}

static uint64_t count_calls(const Matcher *matcher, const Subject *const subjects[2])
{
    const uint64_t calls = observations_executed(g_hash_table_lookup(matcher->by_subject[0], subjects[0]));
    return calls ? calls : observations_executed(g_hash_table_lookup(matcher->by_subject[1], subjects[1]));
}

static gboolean are_unlike(const Match *match, const Observation *base, const Observation *new)
{
    const gboolean one_backend = g_str_equal(cohort_sitting(match->sides[SIDE_BASE])->target->backend,
                                             cohort_sitting(match->sides[SIDE_NEW])->target->backend);
    return (one_backend && base->tuned != new->tuned) ||
           (base->gating && new->gating && base->gating != new->gating);
}

static void add_gap(const Matcher *matcher, const Subject *const subjects[2], int side, gboolean unlike)
{
    const GPtrArray *all = g_hash_table_lookup(matcher->by_subject[side], subjects[side]);
    const Gap gap = {subjects[!side], side, all ? all->pdata[all->len - 1] : NULL, unlike};
    g_array_append_val(matcher->match->gaps, gap);
    matcher->match->calls_left_out += count_calls(matcher, subjects);
}

static void add_case(const Matcher *matcher, const Subject *const subjects[2])
{
    g_autoptr(GPtrArray) base = timed(matcher, SIDE_BASE, subjects[SIDE_BASE]);
    g_autoptr(GPtrArray) new = timed(matcher, SIDE_NEW, subjects[SIDE_NEW]);
    if (!base->len || !new->len || are_unlike(matcher->match, base->pdata[0], new->pdata[0])) {
        if (base->len || new->len)
            add_gap(matcher, subjects, base->len ? SIDE_NEW : SIDE_BASE, base->len && new->len);
        return;
    }
    const Phase main_phase = method_main_phase(subjects[SIDE_BASE]->spec.method);
    if (isinf(main_level(base)) != isinf(main_level(new)))
        add_gap(matcher, subjects, isinf(main_level(base)) ? SIDE_BASE : SIDE_NEW, FALSE);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Contrast contrast = {{subjects[SIDE_BASE], .phase = phase}, .new_subject = subjects[SIDE_NEW]};
        if (!change_measure(&contrast.change, base, new, matcher->options))
            continue;
        contrast.change.excused = 0; /* a slower host is part of what is compared */
        contrast.calls = phase == PHASE_EXECUTE && phase == main_phase ? count_calls(matcher, subjects) : 0;
        count_by_card(&contrast, (GPtrArray *const[]){base, new});
        change_test(&contrast.change, matcher->options);
        /* Nothing is blocked on a verdict, so each rests on its own interval. */
        contrast.change.verdict =
            change_verdict(&contrast.change, contrast.change.low > 1 || contrast.change.high < 1);
        g_array_append_val(matcher->match->contrasts, contrast);
    }
}

/* Adds the case of a subject of one side, unless the base's turn has done so. */
static void add_subject(const Matcher *matcher, int side, const Subject *subject)
{
    const Subject *subjects[2] = {subject, subject};
    if (!subject_rates_device(subject, matcher->options->words))
        return;
    if (!g_hash_table_contains(matcher->by_subject[!side], subject)) {
        gboolean shared = FALSE;
        const Subject *other = find_fastest(matcher, !side, subject, &shared);
        if (other && !shared &&
            (side == SIDE_NEW || find_fastest(matcher, side, subject, &shared) != subject))
            return;
        subjects[!side] = other && !shared ? other : subject;
    } else if (side == SIDE_NEW) {
        return;
    }
    add_case(matcher, subjects);
}

static const Change *change_at(const Match *match, guint index)
{
    return &g_array_index(match->contrasts, Contrast, index).change;
}

static void take_mean(Match *match, Phase phase)
{
    Moments ratios = {0}, lows = {0}, highs = {0};
    for (guint i = 0; i < match->contrasts->len; i++) {
        const Change *change = change_at(match, i);
        if (change->phase != phase)
            continue;
        moments_add(&ratios, change->estimate.difference);
        moments_add(&lows, log(change->low));
        moments_add(&highs, log(change->high));
    }
    match->means[phase] = ratios.count
                              ? (Mean){(guint)ratios.count, exp(ratios.mean), exp(lows.mean), exp(highs.mean)}
                              : (Mean){0, NAN, NAN, NAN};
}

/* Each ratio weighs as much as the time that the program spends in its case on the base. */
static void weigh(Match *match)
{
    Mean sums = {0};
    for (guint i = 0; i < match->contrasts->len; i++) {
        const Contrast *contrast = &g_array_index(match->contrasts, Contrast, i);
        const double base_ms = (double)contrast->calls * contrast->change.base_value;
        if (!contrast->calls)
            continue;
        sums.cases++;
        sums.low += base_ms * contrast->change.low;
        sums.high += base_ms * contrast->change.high;
        match->calls += contrast->calls;
        match->total_ms[SIDE_BASE] += base_ms;
        match->total_ms[SIDE_NEW] += base_ms * change_ratio(&contrast->change);
    }
    const double whole = sums.cases ? match->total_ms[SIDE_BASE] : NAN;
    match->weighted =
        (Mean){sums.cases, match->total_ms[SIDE_NEW] / whole, sums.low / whole, sums.high / whole};
}

static Phase find_main_phase(const Match *match)
{
    guint votes[PHASE_COUNT] = {0};
    Phase best = change_at(match, 0)->phase;
    for (guint i = 0; i < match->contrasts->len; i++) {
        const Change *change = change_at(match, i);
        votes[change->phase] += change->phase == method_main_phase(change->subject->spec.method) ? 2 : 1;
        best = votes[change->phase] > votes[best] ? change->phase : best;
    }
    return match->weighted.cases ? PHASE_EXECUTE : best;
}

Match *match_new(const Cohort *base, const Cohort *new, const RuleOptions *options)
{
    Match *match = g_new(Match, 1);
    *match = (Match){{base, new},
                     .contrasts = g_array_new(FALSE, FALSE, sizeof(Contrast)),
                     .gaps = g_array_new(FALSE, FALSE, sizeof(Gap))};
    g_autoptr(GHashTable) before = sittings_by_subject(base->sittings);
    g_autoptr(GHashTable) after = sittings_by_subject(new->sittings);
    g_autoptr(GPtrArray) base_subjects = subjects_sorted(before);
    g_autoptr(GPtrArray) new_subjects = subjects_sorted(after);
    const Matcher matcher = {match, options, {before, after}, {base_subjects, new_subjects}};
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < matcher.subjects[side]->len; i++)
            add_subject(&matcher, side, matcher.subjects[side]->pdata[i]);
    if (!match->contrasts->len) {
        match_free(match);
        return NULL;
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        take_mean(match, phase);
    weigh(match);
    match->main_phase = find_main_phase(match);
    return match;
}

void match_free(Match *match)
{
    g_array_unref(match->contrasts);
    g_array_unref(match->gaps);
    g_free(match);
}

const Mean *match_mean(const Match *match, Phase phase)
{
    return phase == PHASE_EXECUTE && match->weighted.cases ? &match->weighted : &match->means[phase];
}
