/* A fleet for programs. */
#include <math.h>

#include "db/model/catalog.h"
#include "reports/pages/fleet.h"
#include "reports/pages/records.h"

static void add_entry(Table *records, guint index, const void *source)
{
    const Entry *entry = ((const Fleet *)source)->entries->pdata[index];
    const Sitting *sitting = card_sitting(entry->card);
    g_autofree char *why = entry_remark(entry);
    records_add(records, sitting, entry->observation->subject);
    table_set(records, "phase", cell_text(phase_names[entry->phase]));
    table_set(records, "ratio", cell_ratio(entry_ratio(entry)));
    table_set(records, "verdict", cell_text(time_verdict_names[entry->verdict]));
    table_set(records, "time_ms", cell_quantity(exp(entry->level), NULL));
    table_set(records, "peers_ms", cell_quantity(exp(entry->usual), NULL));
    table_set(records, "driver", cell_text(sitting->target->driver));
    table_set(records, "library_version", cell_text(sitting->target->library_version));
    table_set(records, "why", cell_text(why));
    table_set(records, "host", cell_text(sitting->run->host));
}

static json_t *list_symptoms(const Card *card)
{
    json_t *list = json_array();
    for (guint i = 0; i < card->symptoms->len; i++) {
        const Symptom *symptom = &g_array_index(card->symptoms, Symptom, i);
        g_autofree char *own = catalog_format(symptom->own), *usual = catalog_format(symptom->usual);
        json_array_append_new(
            list, json_pack("{ss ss ss}", "name", symptom->own->name, "own", own, "peers", usual));
    }
    return list;
}

static json_t *describe_card(const Card *card, Phase main_phase)
{
    json_t *phases = json_array();
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (card->phases[phase].called[VERDICT_WORSE])
            json_array_append_new(phases, json_string(phase_names[phase]));
    const Sitting *sitting = card_sitting(card);
    return json_pack("{ss? ss? si ss so? sb so so}", "host", sitting->run->host, "device_uuid",
                     sitting->target->device_uuid, "runs", (int)card->sittings->len, "verdict",
                     time_verdict_names[card->verdict], "ratio", json_real(card->phases[main_phase].ratio),
                     "failing", card_is_failing(card), "slower_in", phases, "differences",
                     list_symptoms(card));
}

static json_t *describe_squad(const Squad *squad, const Fleet *fleet)
{
    json_t *cards = json_array();
    for (guint i = 0; i < squad->cards->len; i++)
        json_array_append_new(cards, describe_card(squad->cards->pdata[i], squad->main_phase));
    g_autofree char *title = cohort_title(squad->cohort, fleet->cohorts);
    const Pack *pack = &squad->packs[squad->main_phase];
    return json_pack("{ss sb ss so? so? so}", "title", title, "judged", squad_is_judged(squad), "phase",
                     phase_names[squad->main_phase], "range", json_real(expm1(pack->range)), "limit",
                     json_real(expm1(pack->limit)), "cards", cards);
}

Page *fleet_records(const Fleet *fleet)
{
    Page *page = page_new();
    json_t *groups = json_array();
    for (guint i = 0; i < fleet->squads->len; i++)
        json_array_append_new(groups, describe_squad(fleet->squads->pdata[i], fleet));
    g_autofree char *headline = fleet_headline(fleet);
    page->members =
        json_pack("{sb ss so}", "slower", fleet_has_slower(fleet), "outcome", headline, "groups", groups);
    const RecordColumns columns = {
        .before = "host", .after = "phase ratio verdict time_ms peers_ms driver library_version why"};
    table_defer(records_new(page, "results", columns), fleet->entries->len, add_entry, fleet);
    return page;
}
