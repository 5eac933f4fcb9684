/* The facts that fftlab records, with the words and units that people see. */
#pragma once

#include "db/model/facts.h"

/* What a fact describes, and so where it is kept. */
typedef enum {
    TOPIC_HOST,     /* Run.facts */
    TOPIC_BUILD,    /* Run.facts */
    TOPIC_DEVICE,   /* Target.facts */
    TOPIC_SM,       /* Target.facts: the resources of one multiprocessor */
    TOPIC_SOFTWARE, /* Target.facts */
    TOPIC_ATTEMPT,  /* Attempt.facts */
} Topic;

typedef struct {
    Topic topic;
    const char *name;
    const char *label;
    const char *unit; /* "" for none; "bytes" prints as KiB, MiB or GiB, and "flag" as yes or no */
} CatalogEntry;

/* A value of the fact "disturbed": the one cause that lies with the card itself. */
#define DISTURBED_BY_THROTTLING "the GPU was throttled"

/* In the order to show them. An entry with a NULL name ends it. */
extern const CatalogEntry catalog[];

/* NULL for a name such as "env.LD_PRELOAD", which is shown as it is. */
const CatalogEntry *catalog_find(const char *name);

/* The value with its unit, such as "1980 MHz" or "50 MiB". NULL for a NULL or missing fact. */
char *catalog_format(const Fact *fact);
