#include <stdio.h>

#include "base/text.h"
#include "bench/sweep/survey.h"
#include "bench/worker/shipped.h"
#include "cli/command.h"
#include "collectors/host.h"
#include "db/model/catalog.h"

static void print_line(const char *label, const char *value)
{
    g_autofree char *shown = text_printable(value ? value : "unknown");
    printf("  %-33s %s\n", label, shown);
}

static void print_facts(const Facts *facts)
{
    for (const CatalogEntry *entry = catalog; entry->name; entry++) {
        const Fact *fact = facts_find(facts, entry->name);
        g_autofree char *value = catalog_format(fact);
        g_autofree char *label = g_strconcat(entry->label, entry->topic == TOPIC_SM ? " per SM" : "", NULL);
        if (fact)
            print_line(g_str_equal(entry->name, "warp_size") ? entry->label : label, value);
    }
    for (guint i = 0; i < facts_count(facts); i++) {
        const Fact *fact = facts_at(facts, i);
        g_autofree char *value = catalog_format(fact);
        if (value && !catalog_find(fact->name))
            print_line(fact->name, value);
    }
}

static void print_backend(const char *backend)
{
    g_autoptr(GError) absence = NULL;
    Abilities abilities;
    g_autoptr(GPtrArray) targets = survey_targets(backend, NULL, &abilities, &absence);
    if (!targets)
        printf("\n%s is absent: %s\n", backend, absence->message);
    for (guint i = 0; targets && i < targets->len; i++) {
        const Target *target = g_ptr_array_index(targets, i);
        g_autofree char *name = text_printable(target->device);
        printf("\n%s, device %u: %s\n", backend, i, name);
        if (target->device_uuid || target_is_gpu(target))
            print_line("UUID", target->device_uuid);
        if (target->driver || target_is_gpu(target))
            print_line("Driver", target->driver);
        print_line("Library version", target->library_version);
        print_facts(target->facts);
    }
}

static Outcome run(G_GNUC_UNUSED const Invocation *invocation, G_GNUC_UNUSED GError **error)
{
    g_autoptr(Facts) host = facts_new();
    host_collect(host);
    printf("Host: %s\n", g_get_host_name());
    print_facts(host);
    for (const char *const *backend = shipped_backends(); *backend; backend++)
        print_backend(*backend);
    return OUTCOME_DONE;
}

const Command cmd_devices = {
    .name = "devices",
    .group = GROUP_MEASURE,
    .usage = "",
    .summary = "Describe this machine, its devices and its FFT libraries",
    .description =
        "These are the facts that each run stores. A back end that is absent is listed with the reason.\n",
    .run = run,
};
