#include <stddef.h>

#include "bench/record/watcher/watcher.h"

#define PARAMETERS                                                                                           \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m,  \
        Word n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n

typedef Word AnyFunction(PARAMETERS);

enum { MOST_HOOKS = 1024 };

static Hook hooks[MOST_HOOKS];
static const void *owners[MOST_HOOKS]; /* NULL where the hook is free */

static atomic_int planner_threads[API_COUNT]; /* 0 until the program sets it */

/* Libraries call their own public functions, and those calls are not the program's. */
static _Thread_local bool inside;

/* Before the call, since another thread may be given the plan's address as soon as it is freed. */
static void note_before(const Hook *hook, const Word *arguments)
{
    if (hook->function->action == ACTION_DESTROY)
        plan_destroyed(function_plan(hook, arguments, 0));
}

static void note_plan(const Hook *hook, const Word *arguments, Word plan)
{
    Request request = function_request(hook, arguments);
    request.threads = planner_threads[hook->api];
    plan_made(plan, &request);
}

static void note_after(const Hook *hook, const Word *arguments, Word result)
{
    const Action action = hook->function->action;
    if (action == ACTION_SET_THREADS || action == ACTION_RESET_THREADS) {
        planner_threads[hook->api] = action == ACTION_SET_THREADS ? function_threads(hook, arguments) : 0;
        return;
    }
    if (action == ACTION_LOAD_WISDOM) {
        if (function_loaded_wisdom(hook, arguments, result))
            journal->loaded_wisdom = true;
        return;
    }
    if (action == ACTION_DESTROY || !function_succeeded(hook, result))
        return;
    const Word plan = function_plan(hook, arguments, result);
    if (!plan)
        return;
    if (action == ACTION_EXECUTE)
        plan_executed(plan, function_execution_traits(hook, arguments));
    else if (action == ACTION_PLAN)
        note_plan(hook, arguments, plan);
    else if (action == ACTION_MARK)
        plan_marked(plan, hook->function->traits);
    else
        plan_copied(plan);
}

__attribute__((noinline)) static Word call(const Hook *hook, PARAMETERS)
{
    AnyFunction *const function = (AnyFunction *)hook->address;
    if (inside)
        return function(ARGUMENTS);
    const Word arguments[MOST_ARGUMENTS] = {ARGUMENTS};
    note_before(hook, arguments);
    inside = true;
    const Word result = function(ARGUMENTS);
    inside = false;
    note_after(hook, arguments, result);
    return result;
}

/* C has no closures, so each hook has a function of its own: stand_in_00000 to stand_in_01777, in octal. */
/* clang-format off */
#define TIMES_8(X, id)   X(id##0) X(id##1) X(id##2) X(id##3) X(id##4) X(id##5) X(id##6) X(id##7)
#define TIMES_64(X, id)  TIMES_8(X, id##0) TIMES_8(X, id##1) TIMES_8(X, id##2) TIMES_8(X, id##3) \
                         TIMES_8(X, id##4) TIMES_8(X, id##5) TIMES_8(X, id##6) TIMES_8(X, id##7)
#define TIMES_512(X, id) TIMES_64(X, id##0) TIMES_64(X, id##1) TIMES_64(X, id##2) TIMES_64(X, id##3) \
                         TIMES_64(X, id##4) TIMES_64(X, id##5) TIMES_64(X, id##6) TIMES_64(X, id##7)
#define EACH_HOOK(X)     TIMES_512(X, 00) TIMES_512(X, 01)

#define DEFINE(id) static Word stand_in_##id(PARAMETERS) { return call(&hooks[id], ARGUMENTS); }
#define LIST(id) stand_in_##id,

EACH_HOOK(DEFINE)
static AnyFunction *const stand_ins[MOST_HOOKS] = {EACH_HOOK(LIST)};
/* clang-format on */

/* Hooks are taken in turn, so that one that was released is the last to be used again: objects are released
 * at exit too, while other threads may still be calling them. */
Word hook_add(const Hook *hook, const void *owner)
{
    static size_t next;
    for (size_t i = 0; i < MOST_HOOKS; i++) /* Fortran's functions have two names each */
        if (owners[i] == owner && hooks[i].address == hook->address && hooks[i].function == hook->function &&
            hooks[i].api == hook->api && hooks[i].fortran == hook->fortran)
            return (Word)stand_ins[i];
    for (size_t tries = 0; tries < MOST_HOOKS; tries++) {
        const size_t i = next++ % MOST_HOOKS;
        if (!owners[i]) {
            owners[i] = owner;
            hooks[i] = *hook;
            return (Word)stand_ins[i];
        }
    }
    return 0;
}

void hooks_release(const void *owner)
{
    for (size_t i = 0; i < MOST_HOOKS; i++)
        if (owners[i] == owner)
            owners[i] = NULL;
}
