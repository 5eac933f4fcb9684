/* What the watcher notes inside a program, and `fftlab record` reads. The processes of one host share one
 * file of a fixed size, which they map and change without locks, so a kill at any moment loses nothing. A
 * file of zeros is an empty journal. Both sides compile this, so it uses only the C library. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The environment variable that names the folder of the journals. */
#define JOURNAL_VARIABLE "FFTLAB_RECORDING"

enum {
    JOURNAL_ENTRIES = 16384,
    JOURNAL_STRIPES = 32,
    JOURNAL_LIBRARIES = 32,
    JOURNAL_PATH_BYTES = 512,
    REQUEST_AXES = 10,
};

typedef enum { API_FFTW, API_FFTWF, API_FFTWL, API_FFTWQ, API_CUFFT, API_COUNT } Api;
typedef enum { FAMILY_COMPLEX, FAMILY_R2C, FAMILY_C2R, FAMILY_R2R } Family;

typedef enum {
    TRAIT_BACKWARD = 1 << 0,
    TRAIT_IN_PLACE = 1 << 1,
    TRAIT_GURU = 1 << 2,
    TRAIT_SPLIT = 1 << 3,
    TRAIT_MISALIGNED = 1 << 4,
    TRAIT_DISTRIBUTED = 1 << 5,
    TRAIT_CALLBACK = 1 << 6,
    TRAIT_MANY_GPUS = 1 << 7,
    TRAIT_TYPED = 1 << 8, /* `types` are cudaDataType; otherwise the first is a cufftType */
} Trait;

typedef struct {
    int64_t n;
    /* A stride, for a loop and with TRAIT_GURU. Otherwise the length of the array that the axis lies in, or 0
     * if the program left that to the library. */
    int64_t extent[2];
} RequestAxis;

/* The arguments of a call that made a plan, much as they were given. Each pair is for input and output. It
 * has no padding, and what is unused is zero, so two are the same if their bytes are. */
typedef struct {
    int32_t api;     /* Api */
    int32_t library; /* its place in Journal.libraries */
    int32_t family;  /* Family, of FFTW */
    uint32_t traits;
    uint32_t flags;     /* FFTW's */
    uint32_t r2r_kinds; /* a bit for each fftw_r2r_kind among the axes */
    int32_t types[2];   /* cuFFT's */
    int32_t threads;
    int16_t rank, loops; /* `axes` has that many transformed axes and then loops, as far as they fit */
    int64_t stride[2];   /* between elements, unless TRAIT_GURU */
    RequestAxis axes[REQUEST_AXES];
} Request;

/* A process that finds a slot claimed takes another, so the reader adds up those that are equal. */
typedef enum { SLOT_FREE, SLOT_CLAIMED, SLOT_FILLED } SlotState;

typedef struct {
    atomic_int processes;
    atomic_int unwatched_functions; /* for want of room in the watcher */
    atomic_bool loaded_wisdom;
    atomic_uint next_stripe;
    atomic_ullong stray_plans;      /* that found the journal full */
    atomic_ullong stray_executions; /* of such plans, and of plans that were not seen being made */
    struct {
        atomic_int state; /* SlotState */
        char path[JOURNAL_PATH_BYTES];
    } libraries[JOURNAL_LIBRARIES];
    struct {
        atomic_int state;
        atomic_ullong planned;
        atomic_ullong replanned; /* those of them that their process had made before */
        Request request;
    } entries[JOURNAL_ENTRIES];
    /* Threads count in different stripes, so that they do not fight over a line of the cache. */
    atomic_ullong executed[JOURNAL_STRIPES][JOURNAL_ENTRIES];
} Journal;

/* Maps this host's journal in `folder`, making it if need be. No descriptor stays open. NULL with errno. */
Journal *journal_open(const char *folder);

/* Each gives the place of its argument, adding it if it is new, or -1 if there is no room. */
int journal_place_library(Journal *journal, const char *path);
int journal_place_request(Journal *journal, const Request *request);
