/* The one table of what a suite can say. Each row is a key of a suite file and a flag of the same name, and
 * gives its reader, its default and its help. A command takes the flags like this:
 *
 *     static SuiteFlags flags;
 *     static const GOptionEntry options[] = {SUITE_OPTIONS(flags), {"more", ...}, {0}};
 */
#pragma once

#include "db/model/run.h"

/* clang-format off */
#define PROBLEM_KEYS(X, f) \
    X(f, SIZE, "size", "LIST", read_size, NULL, "Sizes: 1024, 2^20..2^27, 64x32x32, 'primes 100..200'") \
    X(f, BATCH, "batch", "LIST", read_batch, "1", "Transforms in a call, or bytes to fill: 16, 128MiB (1)") \
    X(f, KIND, "kind", "LIST", read_kind, "c2c", "c2c, c2c-inverse, r2c, c2r (c2c)") \
    X(f, PRECISION, "precision", "LIST", read_precision, "single", "half, single, double (single)") \
    X(f, PLACEMENT, "placement", "LIST", read_placement, "out", "in, out (out)") \
    X(f, THREADS, "threads", "LIST", read_threads, "1", "FFTW's threads: counts, or all (1)") \
    X(f, PLANNER, "planner", "LIST", read_planner, "estimate", "FFTW's: estimate, measure, patient, exhaustive")
#define METHOD_KEYS(X, f) \
    X(f, BACKEND, "backend", "LIST", read_backend, NULL, "Libraries, as 'fftlab devices' lists them") \
    X(f, SIGNAL, "signal", "LIST", read_signal, "random", "The input: random, paper (random)") \
    X(f, METHOD, "method", "LIST", read_method, "steady", "steady, and for cuFFT published, ladder (steady)")
#define RUN_KEYS(X, f) \
    X(f, DEVICE, "device", "LIST", read_word, NULL, "GPUs by number, UUID prefix or name (all)") \
    X(f, LAUNCHES, "launches", "N", read_launches, NULL, "Worker processes that each measure everything") \
    X(f, TIMEOUT, "timeout", "SECONDS", read_positive, NULL, "Give up on a case after this long")
#define SAMPLING_KEYS(X, f) \
    X(f, SEED, "seed", "N", read_seed, NULL, "Of the input, and of the order of cases") \
    X(f, WARMUP, "warmup", "MS", read_amount, NULL, "Untimed calls before the steady samples") \
    X(f, NOISE, "noise", "PERCENT", read_amount, NULL, "Stop sampling once the median is known this well") \
    X(f, BUDGET, "budget", "MS", read_positive, NULL, "Stop sampling a phase after this long")
/* A switch has a flag in place of an argument, and in place of a default the value that its flag gives. */
#define SWITCH_KEYS(X, f) \
    X(f, ENERGY, "energy", "energy", read_switch, "yes", "Measure joules too, at over a second a case") \
    X(f, WISDOM, "wisdom", "no-wisdom", read_switch, "no", "Ignore the plans that 'fftlab tune' saved") \
    X(f, CEILINGS, "ceilings", "no-ceilings", read_switch, "no", "Do not measure the bandwidth ceilings")
#define VALUE_KEYS(X, f) PROBLEM_KEYS(X, f) METHOD_KEYS(X, f) RUN_KEYS(X, f) SAMPLING_KEYS(X, f)

#define KEY_ENUM(f, id, ...) KEY_##id,
typedef enum { VALUE_KEYS(KEY_ENUM, ) SWITCH_KEYS(KEY_ENUM, ) KEY_COUNT } Key;

#define KEY_OPTION(f, id, name, argument, read, usual, help) \
    {name, 0, 0, G_OPTION_ARG_STRING_ARRAY, &(f).texts[KEY_##id], help, argument},
#define KEY_SWITCH(f, id, name, flag, read, value, help) \
    {flag, 0, 0, G_OPTION_ARG_NONE, &(f).switches[KEY_##id], help, NULL},

/* Entries for an array of GOptionEntry. The first is all of them; the others are parts, and end in a comma. */
#define SUITE_OPTIONS(f) VALUE_KEYS(KEY_OPTION, f) SWITCH_KEYS(KEY_SWITCH, f) \
    {"library", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(f).libraries, \
     "A build of cuFFT or FFTW, or 'default'; repeat it to interleave builds", "[BACKEND=]PATH"}
#define SUITE_PROBLEM_OPTIONS(f) PROBLEM_KEYS(KEY_OPTION, f)
#define SUITE_RUN_OPTIONS(f) RUN_KEYS(KEY_OPTION, f)
/* clang-format on */

/* The flags as they were typed. All zero means none. */
typedef struct {
    char **texts[KEY_COUNT];
    gboolean switches[KEY_COUNT];
    char **libraries;
} SuiteFlags;

/* The flags again, as a NULL-terminated list of words for another `fftlab run`. Free with g_strfreev. */
char **suite_flags_to_words(const SuiteFlags *flags);

enum { WORD_BYTES = 64 };

/* One item of a key's list. */
typedef union {
    Shape shape;
    struct {
        uint64_t count; /* 0 where the batch is given in bytes */
        uint64_t bytes;
    } batch;
    int choice; /* an enum's value, a number of threads, or a switch */
    double number;
    char word[WORD_BYTES];
} Value;

/* What one place says: a section of a file, the flags, or the defaults. */
typedef struct {
    GArray *values[KEY_COUNT]; /* of Value, never empty; NULL where the key is not given */
} Section;

void section_clear(Section *section);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Section, section_clear)

extern const char *const key_names[]; /* NULL-terminated, by Key */

gboolean key_is_run_wide(Key key); /* it holds for the whole run, not for one section */
GArray *key_read(Key key, const char *text, GError **error);
gboolean section_read_flags(Section *section, const SuiteFlags *flags, GError **error);
void section_read_defaults(Section *section);
