/* The members of each struct of run.h, listed once. Making, freeing, JSON and the archive's rows follow from
 * the lists, in which a member's name is also its key in JSON and its column in SQL. */
#pragma once

#include "db/model/run.h"

typedef enum {
    MEMBER_TEXT,   /* char *, owned */
    MEMBER_NUMBER, /* double */
    MEMBER_INDEX,  /* int, from `least` on */
    MEMBER_CHOICE, /* an enum, named by `words` */
    MEMBER_SPEC,   /* CaseSpec, whose fields stand in its place */
    /* These come last in a list, and have tables of their own in the archive. */
    MEMBER_FACTS,
    MEMBER_SAMPLES,
    MEMBER_SPECTRUM,
    MEMBER_LIST, /* GPtrArray of the record `of` */
} MemberType;

typedef struct Record Record;

typedef struct {
    const char *name;
    size_t offset;
    MemberType type;
    gboolean required; /* an index and a choice always are */
    int least;
    const char *const *words;
    const Record *of;
} Member;

struct Record {
    const char *name;
    size_t size;
    GDestroyNotify free;
    const Member *members; /* up to one with no name */
    gboolean ordered;      /* in a list, the first member rises from each to the next */
};

extern const Record run_record, note_record, target_record, reading_record, case_record, attempt_record;

/* The member of `object`, as an lvalue of `type`. */
#define MEMBER(type, object, member) (*(type *)((char *)(object) + (member)->offset))

/* With empty lists, and all else unknown or zero. */
void *record_blank(const Record *record);

/* Whether it lies in the record's own row. FALSE at the end of a list. */
gboolean member_is_column(const Member *member);
