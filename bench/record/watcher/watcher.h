/* The watcher is the library that `fftlab record` puts into a program, by LD_AUDIT. It lives inside any
 * program, so it prints nothing, takes no lock, starts no thread, never calls malloc, and keeps no
 * descriptor.
 *
 *     audit.c      points the symbols of each FFT library at hooks, as the library is loaded
 *     hooks.c      a hook calls the library's own function, and tells plans.c
 *     functions.c  the functions that are watched
 *     request.c    reads the arguments of those that make plans
 *     plans.c      the living plans of this process, and their counts in the journal */
#pragma once

#include "bench/record/journal.h"

/* Every argument and result of the watched functions is an integer or a pointer, which x86-64 and AArch64
 * pass as a word each. So one type of function can stand in for them all. */
typedef uintptr_t Word;
enum { MOST_ARGUMENTS = 14 };

typedef enum {
    ACTION_PLAN,
    ACTION_EXECUTE,
    ACTION_MARK, /* gives a plan the function's traits */
    ACTION_COPY,
    ACTION_DESTROY,
    ACTION_SET_THREADS,
    ACTION_RESET_THREADS,
    ACTION_LOAD_WISDOM,
} Action;

typedef struct {
    const char *name;      /* without the library's prefix */
    const char *arguments; /* a letter for each: see functions.c */
    Action action;
    Family family;
    uint32_t traits;
    bool wide; /* lengths and strides have 64 bits */
} Function;

/* One watched function of one loaded library. */
typedef struct {
    const Function *function;
    Api api;
    bool fortran; /* arguments come by reference, and the fastest axis first */
    int library;  /* its place in the journal */
    Word address;
} Hook;

/* The process's journal. Hooks exist only if there is one. */
extern Journal *journal;

/* Fills in the first three members if the symbol is a watched function. */
bool function_find(const char *symbol, Hook *hook);

/* What tells the call's plan from all others in the process. The plan of ACTION_PLAN needs the result. It is
 * 0 if that call failed. */
Word function_plan(const Hook *hook, const Word *arguments, Word result);
bool function_succeeded(const Hook *hook, Word result);
Request function_request(const Hook *hook, const Word *arguments);
uint32_t function_execution_traits(const Hook *hook, const Word *arguments);
int function_threads(const Hook *hook, const Word *arguments);
bool function_loaded_wisdom(const Hook *hook, const Word *arguments, Word result);

/* The address of a function that stands in for the hook's, or 0 if there is no room. `owner` is the loaded
 * object. The loader never makes two of these calls at once. */
Word hook_add(const Hook *hook, const void *owner);
void hooks_release(const void *owner);

/* A key is what function_plan() gives. */
void plan_made(Word key, const Request *request);
void plan_executed(Word key, uint32_t traits);
void plan_marked(Word key, uint32_t traits);
void plan_copied(Word key);
void plan_destroyed(Word key);
