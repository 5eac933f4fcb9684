#include <stddef.h>
#include <string.h>

#include "bench/record/watcher/watcher.h"

/* A letter for each argument, up to the last that matters. Of a pair, the capital is for the output.
 *
 *     h  the plan           r  the rank          a A  the array             x    the exponent's sign
 *     p  where to put it    n  one length        e E  the lengths it has    f    FFTW's flags
 *     -  of no interest     l  all lengths       s S  the stride            k K  one r2r kind; all of them
 *     g  guru axes          b  the batch         d D  the distance          c    a cufftType
 *     v  guru loops                              t T  the cudaDataType
 *
 * `g` and `v` are a count and then the axes. FFTW returns a new plan, but in Fortran takes `p` first. */
/* clang-format off */
#define PLAN(name, arguments, ...) {name, arguments, ACTION_PLAN, __VA_ARGS__}
#define BASIC(name, rest, ...) \
    PLAN(name "_1d", "n" rest, __VA_ARGS__), PLAN(name "_2d", "nn" rest, __VA_ARGS__), \
    PLAN(name "_3d", "nnn" rest, __VA_ARGS__), PLAN(name, "rl" rest, __VA_ARGS__)
#define GURU(name, rest, family, traits) \
    PLAN("plan_guru_" name, "gv" rest, family, TRAIT_GURU | (traits), false), \
    PLAN("plan_guru64_" name, "gv" rest, family, TRAIT_GURU | (traits), true)
#define MPI(name, family) \
    PLAN("mpi_plan_" name "_2d", "nn", family, TRAIT_DISTRIBUTED, true), \
    PLAN("mpi_plan_" name "_3d", "nnn", family, TRAIT_DISTRIBUTED, true), \
    PLAN("mpi_plan_" name, "rl", family, TRAIT_DISTRIBUTED, true), \
    PLAN("mpi_plan_many_" name, "rlb", family, TRAIT_DISTRIBUTED, true)
#define OTHER(name, action, arguments, traits) {name, arguments, ACTION_##action, 0, traits, false}

static const Function fftw_functions[] = {
    BASIC("plan_dft",         "aAxf",         FAMILY_COMPLEX, 0, false),
    BASIC("plan_dft_r2c",     "aAf",          FAMILY_R2C,     0, false),
    BASIC("plan_dft_c2r",     "aAf",          FAMILY_C2R,     0, false),
    PLAN("plan_r2r_1d",       "naAkf",        FAMILY_R2R,     0, false),
    PLAN("plan_r2r_2d",       "nnaAkkf",      FAMILY_R2R,     0, false),
    PLAN("plan_r2r_3d",       "nnnaAkkkf",    FAMILY_R2R,     0, false),
    PLAN("plan_r2r",          "rlaAKf",       FAMILY_R2R,     0, false),
    PLAN("plan_many_dft",     "rlbaesdAESDxf", FAMILY_COMPLEX, 0, false),
    PLAN("plan_many_dft_r2c", "rlbaesdAESDf",  FAMILY_R2C,     0, false),
    PLAN("plan_many_dft_c2r", "rlbaesdAESDf",  FAMILY_C2R,     0, false),
    PLAN("plan_many_r2r",     "rlbaesdAESDKf", FAMILY_R2R,     0, false),
    GURU("dft",               "aAxf",         FAMILY_COMPLEX, 0),
    GURU("dft_r2c",           "aAf",          FAMILY_R2C,     0),
    GURU("dft_c2r",           "aAf",          FAMILY_C2R,     0),
    GURU("r2r",               "aAKf",         FAMILY_R2R,     0),
    GURU("split_dft",         "a-A-f",        FAMILY_COMPLEX, TRAIT_SPLIT),
    GURU("split_dft_r2c",     "aA-f",         FAMILY_R2C,     TRAIT_SPLIT),
    GURU("split_dft_c2r",     "a-Af",         FAMILY_C2R,     TRAIT_SPLIT),
    PLAN("mpi_plan_dft_1d",   "n",            FAMILY_COMPLEX, TRAIT_DISTRIBUTED, true),
    MPI("dft", FAMILY_COMPLEX),
    MPI("dft_r2c", FAMILY_R2C),
    MPI("dft_c2r", FAMILY_C2R),
    MPI("r2r", FAMILY_R2R),
    OTHER("execute",               EXECUTE,       "h", 0),
    OTHER("execute_dft",           EXECUTE,       "h", 0),
    OTHER("execute_dft_r2c",       EXECUTE,       "h", 0),
    OTHER("execute_dft_c2r",       EXECUTE,       "h", 0),
    OTHER("execute_r2r",           EXECUTE,       "h", 0),
    OTHER("execute_split_dft",     EXECUTE,       "h", 0),
    OTHER("execute_split_dft_r2c", EXECUTE,       "h", 0),
    OTHER("execute_split_dft_c2r", EXECUTE,       "h", 0),
    OTHER("copy_plan",             COPY,          "h", 0),
    OTHER("destroy_plan",          DESTROY,       "h", 0),
    OTHER("plan_with_nthreads",    SET_THREADS,   "n", 0),
    OTHER("cleanup",               RESET_THREADS, "",  0),
    OTHER("cleanup_threads",       RESET_THREADS, "",  0),
    OTHER("import_wisdom",               LOAD_WISDOM, "", 0),
    OTHER("import_wisdom_from_file",     LOAD_WISDOM, "", 0),
    OTHER("import_wisdom_from_filename", LOAD_WISDOM, "", 0),
    OTHER("import_wisdom_from_string",   LOAD_WISDOM, "", 0),
    OTHER("import_system_wisdom",        LOAD_WISDOM, "", 0),
    {0},
};

static const Function cufft_functions[] = {
    PLAN("Plan1d",         "pncb",         0, 0,           false),
    PLAN("Plan2d",         "pnnc",         0, 0,           false),
    PLAN("Plan3d",         "pnnnc",        0, 0,           false),
    PLAN("PlanMany",       "prlesdESDcb",  0, 0,           false),
    PLAN("MakePlan1d",     "hncb",         0, 0,           false),
    PLAN("MakePlan2d",     "hnnc",         0, 0,           false),
    PLAN("MakePlan3d",     "hnnnc",        0, 0,           false),
    PLAN("MakePlanMany",   "hrlesdESDcb",  0, 0,           false),
    PLAN("MakePlanMany64", "hrlesdESDcb",  0, 0,           true),
    PLAN("XtMakePlanMany", "hrlesdtESDTb", 0, TRAIT_TYPED, true),
    OTHER("ExecC2C",             EXECUTE, "haAx", 0),
    OTHER("ExecZ2Z",             EXECUTE, "haAx", 0),
    OTHER("ExecR2C",             EXECUTE, "haA",  0),
    OTHER("ExecD2Z",             EXECUTE, "haA",  0),
    OTHER("ExecC2R",             EXECUTE, "haA",  0),
    OTHER("ExecZ2D",             EXECUTE, "haA",  0),
    OTHER("XtExec",              EXECUTE, "haAx", 0),
    OTHER("XtExecDescriptor",    EXECUTE, "haAx", 0),
    OTHER("XtExecDescriptorC2C", EXECUTE, "haAx", 0),
    OTHER("XtExecDescriptorZ2Z", EXECUTE, "haAx", 0),
    OTHER("XtExecDescriptorR2C", EXECUTE, "haA",  0),
    OTHER("XtExecDescriptorD2Z", EXECUTE, "haA",  0),
    OTHER("XtExecDescriptorC2R", EXECUTE, "haA",  0),
    OTHER("XtExecDescriptorZ2D", EXECUTE, "haA",  0),
    OTHER("XtSetCallback",       MARK,    "h",    TRAIT_CALLBACK),
    OTHER("XtSetJITCallback",    MARK,    "h",    TRAIT_CALLBACK),
    OTHER("XtSetGPUs",           MARK,    "h",    TRAIT_MANY_GPUS),
    OTHER("Destroy",             DESTROY, "h",    0),
    {0},
};

static const struct {
    const char *prefix;
    Api api;
    bool fortran;
} interfaces[] = {
    {"fftw_",  API_FFTW, false}, {"fftwf_", API_FFTWF, false}, {"fftwl_", API_FFTWL, false},
    {"dfftw_", API_FFTW, true},  {"sfftw_", API_FFTWF, true},  {"lfftw_", API_FFTWL, true},
    {"fftwq_", API_FFTWQ, false}, {"cufft", API_CUFFT, false},
};
/* clang-format on */

static const char *after(const char *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool function_find(const char *symbol, Hook *hook)
{
    if (!strstr(symbol, "fft")) /* a quick end for a large program's countless others */
        return false;
    for (size_t i = 0; i < sizeof interfaces / sizeof *interfaces; i++) {
        const char *name = after(symbol, interfaces[i].prefix);
        if (!name)
            continue;
        hook->api = interfaces[i].api;
        hook->fortran = interfaces[i].fortran;
        hook->function = hook->api == API_CUFFT ? cufft_functions : fftw_functions;
        for (; hook->function->name; hook->function++) {
            const char *rest = after(name, hook->function->name);
            if (rest && !rest[hook->fortran ? strspn(rest, "_") : 0])
                return true;
        }
    }
    return false;
}

bool function_succeeded(const Hook *hook, Word result)
{
    return hook->api != API_CUFFT || (int)result == 0;
}

/* FFTW's plans are addresses. Those of cuFFT are small numbers, which each loaded build counts by itself. */
Word function_plan(const Hook *hook, const Word *arguments, Word result)
{
    if (hook->api == API_CUFFT) {
        const int handle =
            hook->function->arguments[0] == 'p' ? *(const int *)arguments[0] : (int)arguments[0];
        return (Word)1 << 63 | (Word)(uint8_t)hook->library << 32 | (uint32_t)handle;
    }
    if (hook->fortran)
        return *(const Word *)arguments[0];
    return hook->function->action == ACTION_PLAN ? result : arguments[0];
}

/* FFTW fixes both of these when it plans, and cuFFT only now. */
uint32_t function_execution_traits(const Hook *hook, const Word *arguments)
{
    if (hook->api != API_CUFFT)
        return 0;
    const bool backward = hook->function->arguments[3] == 'x' && (int)arguments[3] > 0;
    return (backward ? TRAIT_BACKWARD : 0U) | (arguments[1] == arguments[2] ? TRAIT_IN_PLACE : 0U);
}

int function_threads(const Hook *hook, const Word *arguments)
{
    return hook->fortran ? *(const int *)arguments[0] : (int)arguments[0];
}

bool function_loaded_wisdom(const Hook *hook, const Word *arguments, Word result)
{
    return (hook->fortran ? *(const int *)arguments[0] : (int)result) != 0;
}
