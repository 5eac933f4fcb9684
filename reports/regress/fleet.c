/* Gathers what each card measured. fleet_judge.c has the verdicts, and symptoms.c what differs. */
#include "reports/regress/fleet.h"

#include <math.h>

#include "base/error.h"

static void card_free(void *data)
{
    Card *card = data;
    g_free(card->entries);
    g_array_unref(card->symptoms);
    g_free(card);
}

void squad_free(Squad *squad)
{
    g_ptr_array_unref(squad->cards);
    g_free(squad);
}

void fleet_free(Fleet *fleet)
{
    g_ptr_array_unref(fleet->entries);
    g_ptr_array_unref(fleet->squads);
    g_clear_pointer(&fleet->cohorts, g_ptr_array_unref);
    dataset_free(fleet->dataset);
    g_free(fleet);
}

static Entry entry_without_time(const Card *card, const Observation *observation, Phase phase, Doubt doubt)
{
    return (Entry){card,
                   observation,
                   phase,
                   .level = NAN,
                   .latest = NAN,
                   .usual = NAN,
                   .verdict = VERDICT_INCONCLUSIVE,
                   .doubt = doubt};
}

/* A disturbance only ever slows a run, so of two runs the faster counts. */
static void add_phase(GArray *entries, const Card *card, const GPtrArray *observations, Phase phase,
                      double *scratch)
{
    Entry entry = entry_without_time(card, NULL, phase, DOUBT_NONE);
    double *levels = scratch, *scatters = scratch + observations->len;
    size_t runs = 0, scattered = 0;
    for (guint i = 0; i < observations->len; i++) {
        const Figure *figure = observation_figure(observations->pdata[i], phase);
        if (!figure)
            continue;
        entry.observation = observations->pdata[i];
        entry.launches += figure->launches.count;
        entry.latest = levels[runs++] = figure->level;
        if (figure->launches.count > 1)
            scatters[scattered++] = sqrt(moments_variance(&figure->launches));
    }
    if (!runs)
        return;
    entry.level = stats_lower_median(levels, runs);
    entry.scatter = scattered ? stats_lower_median(scatters, scattered) : 0;
    g_array_append_val(entries, entry);
}

static void add_case(GArray *entries, const Card *card, const GPtrArray *all)
{
    const Observation *latest = all->pdata[all->len - 1];
    const Phase main_phase = method_main_phase(latest->subject->spec.method);
    g_autoptr(GPtrArray) timed = observations_like_latest(all);
    if (status_is_failure(latest->status) || (!timed->len && latest->disturbed)) {
        const Doubt doubt = status_is_failure(latest->status) ? DOUBT_FAILING : DOUBT_DISTURBED;
        const Entry entry = entry_without_time(card, latest, main_phase, doubt);
        g_array_append_val(entries, entry);
        return;
    }
    g_autofree double *scratch = g_new(double, 2 * (size_t)timed->len);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        add_phase(entries, card, timed, phase, scratch);
}

static Card *card_new(const GPtrArray *sittings, const char *words)
{
    Card *card = g_new(Card, 1);
    *card = (Card){sittings, .symptoms = g_array_new(FALSE, FALSE, sizeof(Symptom))};
    g_autoptr(GHashTable) by_subject = sittings_by_subject(sittings);
    g_autoptr(GPtrArray) subjects = subjects_sorted(by_subject);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if (subject_rates_device(subject, words))
            add_case(entries, card, g_hash_table_lookup(by_subject, subject));
    }
    card->entry_count = entries->len;
    card->entries = g_renew(Entry, g_array_free(entries, FALSE), card->entry_count);
    return card;
}

Squad *squad_new(const Cohort *cohort, const char *words)
{
    Squad *squad = g_new(Squad, 1);
    *squad = (Squad){cohort, .cards = g_ptr_array_new_with_free_func(card_free)};
    for (guint i = 0; i < cohort->cards->len; i++) {
        Card *card = card_new(cohort->cards->pdata[i], words);
        if (card->entry_count)
            g_ptr_array_add(squad->cards, card);
        else
            card_free(card);
    }
    squad_judge(squad);
    squad_examine(squad);
    return squad;
}

static void add_squad(Fleet *fleet, const Cohort *cohort, const char *words)
{
    g_autoptr(Squad) squad = squad_new(cohort, words);
    for (guint i = 0; i < squad->cards->len; i++) {
        const Card *card = squad->cards->pdata[i];
        for (guint j = 0; j < card->entry_count; j++)
            g_ptr_array_add(fleet->entries, &card->entries[j]);
    }
    if (squad->cards->len)
        g_ptr_array_add(fleet->squads, g_steal_pointer(&squad));
}

Fleet *fleet_new(Archive *archive, const GPtrArray *picks, const RuleOptions *options, GError **error)
{
    g_autoptr(Fleet) fleet = g_new(Fleet, 1);
    *fleet = (Fleet){dataset_new(options->phases ? options->phases : PHASES_ALL),
                     .squads = g_ptr_array_new_with_free_func((GDestroyNotify)squad_free),
                     .entries = g_ptr_array_new()};
    dataset_keep_throttled(fleet->dataset);
    g_autoptr(GPtrArray) sittings = dataset_load(fleet->dataset, archive, picks, error);
    if (!sittings)
        return NULL;
    fleet->cohorts = cohorts_make(sittings);
    for (guint i = 0; i < fleet->cohorts->len; i++)
        add_squad(fleet, fleet->cohorts->pdata[i], options->words);
    if (fleet->squads->len)
        return g_steal_pointer(&fleet);
    error_set(error, ERROR_INPUT,
              "these runs hold no time of a transform on a whole device%s; 'fftlab show' lists what a run "
              "holds, and '--case multiprocessors' takes confined cases",
              options->words || options->phases ? " that fits --case and --phase" : "");
    return NULL;
}

gboolean card_is_failing(const Card *card)
{
    for (guint i = 0; i < card->entry_count; i++)
        if (card->entries[i].doubt == DOUBT_FAILING && card->entries[i].cards)
            return TRUE;
    return FALSE;
}

static gboolean is_slower(const Card *card)
{
    return card->verdict == VERDICT_WORSE;
}

/* `passes` is NULL for all. */
static guint count_cards(const Fleet *fleet, gboolean of_cpus, gboolean (*passes)(const Card *card))
{
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < fleet->squads->len; i++) {
        const Squad *squad = fleet->squads->pdata[i];
        for (guint j = 0; cohort_is_of_cpus(squad->cohort) == of_cpus && j < squad->cards->len; j++)
            if (!passes || passes(squad->cards->pdata[j]))
                g_hash_table_add(keys, card_sitting(squad->cards->pdata[j])->card_key);
    }
    return g_hash_table_size(keys);
}

Census fleet_census(const Fleet *fleet, gboolean of_cpus)
{
    return (Census){count_cards(fleet, of_cpus, NULL), count_cards(fleet, of_cpus, card_is_judged),
                    count_cards(fleet, of_cpus, is_slower), count_cards(fleet, of_cpus, card_is_failing)};
}

gboolean fleet_has_slower(const Fleet *fleet)
{
    return count_cards(fleet, FALSE, is_slower) || count_cards(fleet, TRUE, is_slower);
}

gboolean card_is_judged(const Card *card)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (card->phases[phase].cases)
            return TRUE;
    return FALSE;
}

gboolean squad_is_judged(const Squad *squad)
{
    for (guint i = 0; i < squad->cards->len; i++)
        if (card_is_judged(squad->cards->pdata[i]))
            return TRUE;
    return FALSE;
}

const Sitting *card_sitting(const Card *card)
{
    return card->sittings->pdata[card->sittings->len - 1];
}

double entry_ratio(const Entry *entry)
{
    return exp(entry->level - entry->usual);
}
