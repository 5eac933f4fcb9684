/* Baselines hold times of this work, so changing it needs a new name for the fact control_ms. */
#include "bench/worker/control.h"

#include "bench/worker/clock.h"

/* Spelled out, so that the work does not depend on what a compiler chooses to vectorise. */
typedef float Lanes __attribute__((vector_size(16)));

enum { HALF = 4096, PASSES = 12 };

/* Like a transform, it loads, multiplies and stores all the time, in more data than the first cache holds. So
 * it feels the same things: the clock, and a neighbour on the core or in its caches. */
static void rotate_pairs(Lanes *data)
{
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 0; i < HALF; i++) {
            const Lanes x = data[i], y = data[HALF + 8 + i];
            data[i] = 0.6F * x + 0.8F * y;
            data[HALF + 8 + i] = 0.6F * y - 0.8F * x;
        }
        __asm__ volatile("" : : "r"(data) : "memory"); /* each pass must be made */
    }
}

double control_time_ms(void)
{
    _Alignas(4096) static Lanes data[2 * HALF + 8];
    for (int i = 0; i < 2 * HALF + 8; i++)
        data[i] = (Lanes){1, 2, 3, 4};

    const int64_t start_ns = clock_ns();
    rotate_pairs(data);
    return clock_ms_since(start_ns);
}
