/* A card is judged twice in each phase: on the median of its cases, which shows a small loss throughout, and
 * on each case alone, which shows a large loss in a few. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "reports/regress/fleet.h"

/* The chance of a false alarm in a squad, from the medians of one phase. Its cases add a quarter as much. */
#define STEADY_LEVEL 0.004
#define OTHER_LEVEL 0.0004
#define CASES_SHARE 0.25

/* Healthy cards differ more on one case than on most of them. */
#define CASE_ALLOWANCES 1.5

/* Where launches scatter by more, whole runs wander too, as on a shared CPU. A GPU's stay under 4%. */
#define RESTLESS_SCATTER 0.05

/* A median's standard error is this many times a mean's. */
#define MEDIAN_ERRORS 1.25

typedef struct {
    PeerRule rule;
    gboolean tells; /* of the device. What a process pays once, or for its memory, does not */
} Leeway;

static Leeway leeway(double allowance, double band, double level)
{
    return (Leeway){{log1p(allowance), log1p(band), level}, TRUE};
}

static gboolean is_steady(const Entry *entry)
{
    return rule_tier(entry->observation->subject, entry->phase) == TIER_STEADY ||
           entry->phase == PHASE_EXECUTE_GRAPH;
}

static Leeway leeway_of(const Entry *entry, const Squad *squad)
{
    const TierRule *steady = &tier_rules[TIER_STEADY], *setup = &tier_rules[TIER_SETUP],
                   *noisy = &tier_rules[TIER_NOISY];
    const Phase phase = entry->phase;
    if (is_steady(entry))
        return squad->restless ? leeway(steady->wander, 0, STEADY_LEVEL)
                               : leeway(steady->allowance, steady->allowance, STEADY_LEVEL);
    if (phase == PHASE_UPLOAD_PINNED || phase == PHASE_DOWNLOAD_PINNED)
        return leeway(noisy->least, noisy->allowance, OTHER_LEVEL);
    if (phase == PHASE_UPLOAD || phase == PHASE_DOWNLOAD || phase_traits[phase].method == METHOD_LADDER)
        return leeway(noisy->allowance, noisy->allowance, OTHER_LEVEL);
    if (rule_tier(entry->observation->subject, phase) == TIER_SETUP)
        return leeway(squad->restless || phase_traits[phase].work == WORK_PLAN ? setup->wander
                                                                               : setup->allowance,
                      0, OTHER_LEVEL);
    return (Leeway){{log1p(noisy->allowance), 0, OTHER_LEVEL}, FALSE};
}

/* Weighs a verdict against the latest run, which lies `latest` above the pack's centre. */
static Verdict settle(Verdict verdict, const Leeway *leeway, double latest, double limit, Doubt *doubt)
{
    if (!leeway->tells)
        return verdict == VERDICT_SAME ? verdict : VERDICT_INCONCLUSIVE;
    if (verdict == VERDICT_WORSE && latest < leeway->rule.allowance / 2)
        *doubt = DOUBT_FORMERLY;
    else if (verdict != VERDICT_WORSE && latest > limit)
        *doubt = DOUBT_LATELY;
    return *doubt ? VERDICT_INCONCLUSIVE : verdict;
}

/* How far a value's latest run must lie above the centre to be doubted: never if it is the value itself. */
static double lately_limit(const Pack *pack, const Peer *peer, double latest, double allowance)
{
    return latest - peer->value > allowance / 2 ? pack->limit : INFINITY;
}

/* With too few peers for a verdict, each still gets its ratio to the others. */
static void relate_few(Entry *const *track, guint count)
{
    for (guint i = 0; i < count; i++) {
        double others[LEAST_PEERS];
        size_t known = 0;
        for (guint j = 0; j < count; j++)
            if (j != i)
                others[known++] = track[j]->level;
        track[i]->usual = known ? gsl_stats_mean(others, 1, known) : NAN;
        track[i]->doubt = DOUBT_FEW_PEERS;
    }
}

/* Two launches may agree by luck, so a card's scatter is taken to be no less than its peers'. */
static void set_errors(Entry *const *track, guint count)
{
    g_autofree double *scatters = g_new(double, count);
    for (guint i = 0; i < count; i++)
        scatters[i] = track[i]->scatter;
    const double usual = stats_lower_median(scatters, count);
    for (guint i = 0; i < count; i++) {
        Entry *entry = track[i];
        const double least_ms = is_steady(entry) ? 0 : tier_rules[TIER_NOISY].least_ms;
        entry->error = fmax(entry->scatter, usual) / sqrt(entry->launches) +
                       log1p(least_ms / exp(entry->level)) / GLARING_ERRORS;
    }
}

/* A track is the entries of one case and phase that were timed alike. */
static void judge_track(Entry *const *track, guint count, const Squad *squad)
{
    for (guint i = 0; i < count; i++)
        track[i]->cards = count;
    if (count < LEAST_PEERS) {
        relate_few(track, count);
        return;
    }
    set_errors(track, count);
    Leeway own = leeway_of(track[0], squad);
    own.rule =
        (PeerRule){CASE_ALLOWANCES * own.rule.allowance, 0, CASES_SHARE * own.rule.level / squad->cases};
    g_autofree Peer *peers = g_new(Peer, count);
    for (guint i = 0; i < count; i++)
        peers[i] = (Peer){track[i]->level, .error = track[i]->error};
    const Pack pack = peers_judge(peers, count, &own.rule);
    for (guint i = 0; i < count; i++) {
        Entry *entry = track[i];
        entry->usual = pack.centre;
        entry->verdict =
            settle(peers[i].verdict, &own, entry->latest - pack.centre,
                   lately_limit(&pack, &peers[i], entry->latest, own.rule.allowance), &entry->doubt);
        /* One launch may have been disturbed unseen. */
        if (entry->launches == 1 && entry->verdict <= VERDICT_BETTER)
            entry->verdict =
                fabs(entry->level - pack.centre) > log(SLOW_RATIO) ? entry->verdict : VERDICT_INCONCLUSIVE;
    }
}

static int compare_tracks(const void *a, const void *b)
{
    const Entry *first = *(const Entry *const *)a, *second = *(const Entry *const *)b;
    const Observation *x = first->observation, *y = second->observation;
    if (x->subject != y->subject)
        return (uintptr_t)x->subject < (uintptr_t)y->subject ? -1 : 1;
    if (first->phase != second->phase)
        return first->phase < second->phase ? -1 : 1;
    return x->tuned != y->tuned ? x->tuned - y->tuned : (x->gating == GATING_OFF) - (y->gating == GATING_OFF);
}

/* Counts the cases, finds the main phase, and says of each failing case on how many cards it works. */
static void survey(Squad *squad, const GPtrArray *entries)
{
    g_autoptr(GHashTable) working = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    guint votes[PHASE_COUNT] = {0};
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i], *before = i ? entries->pdata[i - 1] : NULL;
        const Subject *subject = entry->observation->subject;
        guint *cards = g_hash_table_lookup(working, subject);
        if (!cards)
            g_hash_table_insert(working, (void *)subject, cards = g_new0(guint, 1));
        const gboolean first =
            !before || before->card != entry->card || before->observation->subject != subject;
        *cards += first && entry->doubt != DOUBT_FAILING;
        votes[entry->phase] += entry->phase == method_main_phase(subject->spec.method) ? 2 : 1;
        if (votes[entry->phase] > votes[squad->main_phase])
            squad->main_phase = entry->phase;
    }
    squad->cases = g_hash_table_size(working);
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (entry->doubt == DOUBT_FAILING)
            entry->cards = *(const guint *)g_hash_table_lookup(working, entry->observation->subject);
    }
}

static gboolean is_restless(const Squad *squad, const GPtrArray *timed)
{
    guint steady = 0, scattered = 0;
    for (guint i = 0; i < timed->len; i++) {
        const Entry *entry = timed->pdata[i];
        steady += is_steady(entry) ? 1 : 0;
        scattered += is_steady(entry) && entry->scatter > RESTLESS_SCATTER;
    }
    return cohort_is_of_cpus(squad->cohort) || 2 * scattered > steady;
}

static void judge_cases(Squad *squad)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    for (guint i = 0; i < squad->cards->len; i++) {
        const Card *card = squad->cards->pdata[i];
        for (guint j = 0; j < card->entry_count; j++) {
            g_ptr_array_add(all, &card->entries[j]);
            if (!card->entries[j].doubt)
                g_ptr_array_add(timed, &card->entries[j]);
        }
    }
    survey(squad, all);
    squad->restless = is_restless(squad, timed);
    g_ptr_array_sort(timed, compare_tracks);
    for (guint start = 0, end = 0; start < timed->len; start = end) {
        while (end < timed->len && compare_tracks(&timed->pdata[start], &timed->pdata[end]) == 0)
            end++;
        judge_track((Entry *const *)timed->pdata + start, end - start, squad);
    }
}

static gboolean counts_in(const Entry *entry, Phase phase)
{
    return entry->phase == phase && !isnan(entry->level) && entry->cards >= LEAST_PEERS;
}

/* A card's medians over its cases, in one phase. */
typedef struct {
    Card *card;
    Peer peer;
    double latest;
    const Entry *example;
} Medians;

static Medians take_medians(Card *card, Phase phase)
{
    const size_t room = card->entry_count;
    g_autofree double *values = g_new(double, 3 * room);
    double *latest = values + room, *errors = latest + room;
    Medians medians = {.card = card};
    size_t count = 0;
    for (guint i = 0; i < card->entry_count; i++) {
        const Entry *entry = &card->entries[i];
        if (!counts_in(entry, phase))
            continue;
        medians.example = medians.example && !is_steady(entry) ? medians.example : entry;
        values[count] = entry->level - entry->usual;
        latest[count] = entry->latest - entry->usual;
        errors[count++] = entry->error;
    }
    card->phases[phase] = (Showing){(guint)count, NAN, .verdict = VERDICT_INCONCLUSIVE};
    if (!count)
        return medians;
    medians.peer = (Peer){gsl_stats_median(values, 1, count),
                          .error = MEDIAN_ERRORS * gsl_stats_median(errors, 1, count) / sqrt((double)count)};
    medians.latest = gsl_stats_median(latest, 1, count);
    card->phases[phase].ratio = exp(medians.peer.value);
    return medians;
}

/* Slow cards pull the centre of each case their way, which the centre of the medians shows. And a verdict on
 * the median holds for the cases that bear it out. */
static void revise_entries(Card *card, Phase phase, const Pack *pack, double allowance)
{
    Showing *showing = &card->phases[phase];
    showing->ratio /= exp(pack->centre);
    for (guint i = 0; i < card->entry_count; i++) {
        Entry *entry = &card->entries[i];
        if (!counts_in(entry, phase))
            continue;
        entry->usual += pack->centre;
        const double distance = entry->level - entry->usual;
        if (showing->doubt) {
            entry->verdict = VERDICT_INCONCLUSIVE;
            entry->doubt = showing->doubt;
        } else if (showing->verdict == (distance > 0 ? VERDICT_WORSE : VERDICT_BETTER) &&
                   fabs(distance) > allowance / 2) {
            entry->verdict = showing->verdict;
            entry->doubt = DOUBT_NONE;
        }
    }
}

/* Leaves out the cards that have under half of the usual number of cases: theirs is another median. */
static void keep_comparable(GArray *medians, Phase phase)
{
    g_autofree double *cases = g_new(double, medians->len);
    for (guint i = 0; i < medians->len; i++)
        cases[i] = g_array_index(medians, Medians, i).card->phases[phase].cases;
    const double usual = medians->len ? stats_lower_median(cases, medians->len) : 0;
    for (guint i = medians->len; i-- > 0;)
        if (2 * g_array_index(medians, Medians, i).card->phases[phase].cases < usual)
            g_array_remove_index(medians, i);
}

static void judge_phase(Squad *squad, Phase phase)
{
    g_autoptr(GArray) medians = g_array_new(FALSE, FALSE, sizeof(Medians));
    for (guint i = 0; i < squad->cards->len; i++) {
        const Medians own = take_medians(squad->cards->pdata[i], phase);
        if (own.example)
            g_array_append_val(medians, own);
    }
    keep_comparable(medians, phase);
    Pack *pack = &squad->packs[phase];
    *pack = (Pack){NAN, NAN, NAN};
    if (medians->len < LEAST_PEERS)
        return;

    const Leeway own = leeway_of(g_array_index(medians, Medians, 0).example, squad);
    g_autofree Peer *peers = g_new(Peer, medians->len);
    for (guint i = 0; i < medians->len; i++)
        peers[i] = g_array_index(medians, Medians, i).peer;
    *pack = peers_judge(peers, medians->len, &own.rule);
    for (guint i = 0; i < medians->len; i++) {
        const Medians *card = &g_array_index(medians, Medians, i);
        Showing *showing = &card->card->phases[phase];
        showing->verdict =
            settle(peers[i].verdict, &own, card->latest - pack->centre,
                   lately_limit(pack, &peers[i], card->latest, own.rule.allowance), &showing->doubt);
    }
    for (guint i = 0; i < squad->cards->len; i++)
        revise_entries(squad->cards->pdata[i], phase, pack, own.rule.allowance);
    pack->limit = own.tells ? pack->limit : NAN;
}

static void sum_up(Card *card)
{
    guint verdicts[VERDICT_COUNT] = {0};
    for (guint i = 0; i < card->entry_count; i++) {
        const Entry *entry = &card->entries[i];
        verdicts[entry->verdict]++;
        if (entry->verdict > VERDICT_BETTER)
            continue;
        Showing *showing = &card->phases[entry->phase];
        const guint before = showing->called[entry->verdict]++;
        const double sum = before ? before * log(showing->called_ratio[entry->verdict]) : 0;
        showing->called_ratio[entry->verdict] = exp((sum + entry->level - entry->usual) / (before + 1));
    }
    card->verdict = verdicts[VERDICT_WORSE]    ? VERDICT_WORSE
                    : verdicts[VERDICT_BETTER] ? VERDICT_BETTER
                    : verdicts[VERDICT_SAME]   ? VERDICT_SAME
                                               : VERDICT_INCONCLUSIVE;
}

void squad_judge(Squad *squad)
{
    judge_cases(squad);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        judge_phase(squad, phase);
    for (guint i = 0; i < squad->cards->len; i++)
        sum_up(squad->cards->pdata[i]);
}
