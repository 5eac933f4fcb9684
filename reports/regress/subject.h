/* A subject is a case or a reading, apart from where and when it was measured. */
#pragma once

#include "db/model/quantity.h"

typedef struct {
    char *text;    /* for people: "c2c 2^15 batch 2048 single out", "ceiling: device_copy" */
    CaseSpec spec; /* of a case */
    char *probe;   /* NULL for a case; the rest is as in Reading */
    char *name;
    char *unit;
    double x;
    Better better;
} Subject;

/* A set in which equal subjects are one object, so that they compare and hash by address. It owns them. */
GHashTable *subjects_new(void);
const Subject *subjects_add_case(GHashTable *subjects, const CaseSpec *spec);
const Subject *subjects_add_reading(GHashTable *subjects, const Reading *reading);

/* The keys of a table by Subject: cases by kind and then by size, before readings. */
GPtrArray *subjects_sorted(GHashTable *by_subject);

/* Whether its text has all of the words, in any letter case. A number on its own is the size, in any
 * spelling. TRUE for NULL. */
gboolean subject_has_words(const Subject *subject, const char *words);

/* Whether it is a case with those words to hold one device against another by. Part of a card does not speak
 * for the whole, so confined cases count only where the words ask for them, and then alone. */
gboolean subject_rates_device(const Subject *subject, const char *words);

gboolean subject_is_ceiling(const Subject *subject);

const Tolerance *subject_tolerance(const Subject *subject, QuantityId quantity);
const char *subject_unit(const Subject *subject, QuantityId quantity);
QuantityId subject_main_quantity(const Subject *subject); /* the one that stands for it */
gboolean is_transform(const Subject *subject,
                      QuantityId quantity); /* it is the transform itself, or a probe */

/* Ends the text of a steady case whose input is the paper's. */
#define SUBJECT_PAPERS_SIGNAL ", paper's signal"
