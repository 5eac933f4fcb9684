/* A hash table without locks, of a fixed size. A child of fork() inherits it along with the plans. */
#include <stddef.h>

#include "bench/record/watcher/watcher.h"

enum { TABLE_BITS = 17, MOST_PROBES = 64 };
enum { KEY_NEVER_USED, KEY_FREED };

/* What an execution decides, as an index. */
enum { VARIANTS = (TRAIT_BACKWARD | TRAIT_IN_PLACE) + 1 };

/* Entries of the journal count from 1 here, so that 0 is none. */
typedef struct {
    _Atomic Word key;
    atomic_int copies; /* besides the first */
    atomic_ushort marks;
    atomic_bool executed, repeated;
    atomic_ushort planned_as;
    atomic_ushort executed_as[VARIANTS];
} Plan;

static Plan plans[1 << TABLE_BITS];
static atomic_bool made_before[JOURNAL_ENTRIES];

static _Thread_local unsigned stripe; /* from 1 too */

static Plan *probe(Word key, unsigned step)
{
    const Word home = key * 0x9E3779B97F4A7C15U >> (64 - TABLE_BITS);
    return &plans[(home + step) % (1 << TABLE_BITS)];
}

static Plan *find(Word key)
{
    for (unsigned step = 0; key > KEY_FREED && step < MOST_PROBES; step++) {
        const Word found = probe(key, step)->key;
        if (found == key)
            return probe(key, step);
        if (found == KEY_NEVER_USED)
            break;
    }
    return NULL;
}

static Plan *find_or_add(Word key)
{
    Plan *plan = find(key);
    for (unsigned step = 0; !plan && step < MOST_PROBES; step++) {
        Word found = probe(key, step)->key;
        if (found <= KEY_FREED && atomic_compare_exchange_strong(&probe(key, step)->key, &found, key))
            plan = probe(key, step);
    }
    return plan;
}

static void forget_variants(Plan *plan)
{
    for (int i = 0; i < VARIANTS; i++)
        plan->executed_as[i] = 0;
}

static void count_plan(int entry, bool repeated, int change)
{
    journal->entries[entry].planned += (unsigned long long)change;
    journal->entries[entry].replanned += repeated ? (unsigned long long)change : 0;
}

void plan_made(Word key, const Request *request)
{
    Plan *plan = find_or_add(key);
    Request marked = *request;
    marked.traits |= plan ? plan->marks : 0U;
    const int entry = journal_place_request(journal, &marked);
    const bool repeated = entry >= 0 && atomic_exchange(&made_before[entry], true);
    if (entry < 0)
        journal->stray_plans++;
    else
        count_plan(entry, repeated, 1);
    if (plan) {
        plan->repeated = repeated;
        plan->planned_as = (unsigned short)(entry + 1);
        plan->executed = false;
        forget_variants(plan);
    }
}

/* The making of a plan is put down to the way that it is first executed. */
static unsigned place_variant(Plan *plan, uint32_t traits)
{
    if (!plan->planned_as)
        return 0;
    Request request = journal->entries[plan->planned_as - 1].request;
    request.traits |= traits | plan->marks;
    const int entry = journal_place_request(journal, &request);
    if (entry >= 0 && !atomic_exchange(&plan->executed, true)) {
        count_plan(entry, plan->repeated, 1);
        count_plan(plan->planned_as - 1, plan->repeated, -1);
    }
    plan->executed_as[traits] = (unsigned short)(entry + 1);
    return (unsigned)(entry + 1);
}

void plan_executed(Word key, uint32_t traits)
{
    Plan *plan = find(key);
    unsigned entry = plan ? plan->executed_as[traits] : 0;
    if (plan && !entry) {
        entry = place_variant(plan, traits);
        stripe = 0; /* or the children of a fork would all keep their parent's */
    }
    if (!stripe)
        stripe = journal->next_stripe++ % JOURNAL_STRIPES + 1;
    ++*(entry ? &journal->executed[stripe - 1][entry - 1] : &journal->stray_executions);
}

void plan_marked(Word key, uint32_t traits)
{
    Plan *plan = find_or_add(key);
    if (plan) {
        plan->marks |= (unsigned short)traits;
        forget_variants(plan);
    }
}

void plan_copied(Word key)
{
    Plan *plan = find(key);
    if (plan)
        plan->copies++;
}

void plan_destroyed(Word key)
{
    Plan *plan = find(key);
    if (!plan || plan->copies-- > 0)
        return;
    plan->copies = 0;
    plan->marks = 0;
    plan->planned_as = 0;
    forget_variants(plan);
    plan->key = KEY_FREED;
}
