/* How a case is timed, and the phases that are timed. A new phase is one row of PHASES. */
#pragma once

#include <glib.h>

/* Times of different methods never stand in for each other. */
typedef enum {
    METHOD_STEADY,      /* fftlab's own loop */
    METHOD_PUBLISHED,   /* the paper's steps, in a fresh process */
    METHOD_LADDER,      /* a stream of transforms, host memory to host memory */
    METHOD_SINGLE_CALL, /* imported: one call straight after planning, as gearshifft times it */
    METHOD_UNSTATED,    /* imported from a file that does not say */
} Method;

/* What a change in a phase's time can decide. */
typedef enum {
    GATE_NONE,   /* too noisy to fail a check, unless the phase is named */
    GATE_COARSE, /* a large change fails it */
    GATE_FINE,   /* a change past the threshold fails it */
} Gate;

/* How often a program pays for a phase. */
typedef enum {
    WORK_OTHER,
    WORK_PLAN,      /* once for a plan */
    WORK_TRANSFORM, /* at every call: the transform alone, which never takes no time */
} Work;

/* Import's digests go through the phases in this order, so add rows anywhere but never swap two. */
/* clang-format off */
#define PHASES(X) \
    X(CONTEXT,             "context",             STEADY,      NONE,   OTHER,     "Starting the driver, once for a worker") \
    X(ALLOCATE,            "allocate",            STEADY,      NONE,   OTHER,     "Allocating the buffers") \
    X(PLAN_FIRST,          "plan_first",          STEADY,      NONE,   PLAN,      "The first plan, with any loading or compiling") \
    X(PLAN,                "plan",                STEADY,      COARSE, PLAN,      "A later plan") \
    X(UPLOAD,              "upload",              STEADY,      NONE,   OTHER,     "Copying the input from pageable memory") \
    X(UPLOAD_PINNED,       "upload_pinned",       STEADY,      NONE,   OTHER,     "Copying the input from pinned memory") \
    X(EXECUTE_FIRST,       "execute_first",       STEADY,      NONE,   TRANSFORM, "One call straight after planning") \
    X(EXECUTE,             "execute",             STEADY,      FINE,   TRANSFORM, "The mean of many calls back to back") \
    X(EXECUTE_COLD,        "execute_cold",        STEADY,      COARSE, TRANSFORM, "One call after the caches are flushed") \
    X(EXECUTE_GRAPH,       "execute_graph",       STEADY,      NONE,   TRANSFORM, "The mean of many calls replayed from a CUDA graph") \
    X(DOWNLOAD,            "download",            STEADY,      NONE,   OTHER,     "Copying the result to pageable memory") \
    X(DOWNLOAD_PINNED,     "download_pinned",     STEADY,      NONE,   OTHER,     "Copying the result to pinned memory") \
    X(DESTROY,             "destroy",             STEADY,      COARSE, PLAN,      "Destroying a plan") \
    X(FREE,                "free",                STEADY,      NONE,   OTHER,     "Freeing the buffers") \
    X(DESTROY_AND_FREE,    "destroy_and_free",    SINGLE_CALL, COARSE, PLAN,      "Both, from a source that does not part them") \
    X(TOTAL,               "total",               SINGLE_CALL, NONE,   OTHER,     "gearshifft's whole pass, there and back") \
    X(PUBLISHED_ALLOCATE,  "published_allocate",  PUBLISHED,   NONE,   OTHER,     "The paper's allocation") \
    X(PUBLISHED_UPLOAD,    "published_upload",    PUBLISHED,   NONE,   OTHER,     "The paper's copy of the input") \
    X(PUBLISHED_CALCULATE, "published_calculate", PUBLISHED,   NONE,   OTHER,     "The paper's plan, call and destroy") \
    X(PUBLISHED_DOWNLOAD,  "published_download",  PUBLISHED,   NONE,   OTHER,     "The paper's copy of the result") \
    X(PUBLISHED_FREE,      "published_free",      PUBLISHED,   NONE,   OTHER,     "The paper's freeing") \
    X(PUBLISHED_TOTAL,     "published_total",     PUBLISHED,   NONE,   OTHER,     "All of the paper's steps") \
    X(STREAM_PUBLISHED,    "stream_published",    LADDER,      NONE,   OTHER,     "A transform with new buffers and a new plan") \
    X(STREAM_KEPT,         "stream_kept",         LADDER,      NONE,   OTHER,     "A transform with the plan and buffers kept") \
    X(STREAM_PINNED,       "stream_pinned",       LADDER,      NONE,   OTHER,     "The same with pinned memory") \
    X(STREAM_OVERLAPPED,   "stream_overlapped",   LADDER,      NONE,   OTHER,     "The same with copies overlapping the calls")

#define PHASE_ID(id, ...) PHASE_##id,
typedef enum { PHASES(PHASE_ID) PHASE_COUNT } Phase;
/* clang-format on */

typedef struct {
    Method method; /* the one that it belongs to; an imported file may give it under another */
    Gate gate;     /* see phase_gate() */
    Work work;
    const char *meaning;
} PhaseTraits;

extern const PhaseTraits phase_traits[PHASE_COUNT];
extern const char *const phase_names[]; /* NULL-terminated, as is the next */
extern const char *const method_names[];

Phase method_main_phase(Method method); /* the time that stands for a case */
Gate phase_gate(Phase phase, Method method);
