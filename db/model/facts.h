/* Facts are named values, kept in order of name. A fact that could not be read is NULL, never zero.
 * catalog.c lists the names in use. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum { FACT_NULL, FACT_INTEGER, FACT_REAL, FACT_TEXT } FactType;

typedef struct {
    char *name;
    FactType type;
    int64_t integer;
    double real;
    char *text;
} Fact;

typedef struct Facts Facts;

Facts *facts_new(void);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* Each replaces an earlier value. NULL text, and a real that is not finite, set a NULL fact. */
void facts_set_null(Facts *facts, const char *name);
void facts_set_integer(Facts *facts, const char *name, int64_t value);
void facts_set_real(Facts *facts, const char *name, double value);
void facts_set_whole(Facts *facts, const char *name, double value); /* rounded to an integer */
void facts_set_text(Facts *facts, const char *name, const char *value);
void facts_set_all(Facts *facts, const Facts *from);

guint facts_count(const Facts *facts);
const Fact *facts_at(const Facts *facts, guint index);
const Fact *facts_find(const Facts *facts, const char *name);
double facts_number(const Facts *facts, const char *name);    /* NAN unless it is a number */
const char *facts_text(const Facts *facts, const char *name); /* NULL unless it is text */
double fact_number(const Fact *fact);                         /* NAN unless it is a number */
