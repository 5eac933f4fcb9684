/* The kernels, as both the host code and kernels' own files see them. Each takes one struct, so that both
 * compilers check its arguments. To the host a kernel is only an address to launch. */
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
#define KERNEL extern "C" __global__ void
#define BOTH_SIDES static __host__ __device__ __forceinline__
#else
#define KERNEL void
#define BOTH_SIDES static inline
#endif

enum { BLOCK_THREADS = 256, WARP_LANES = 32 };
enum {
    LCG_FACTOR = 1664525,
    LCG_ADDEND = 1013904223
}; /* x * LCG_FACTOR + LCG_ADDEND visits all 2^32 values */

/* Scrambled bits that are a function of the index, so the host knows data that it never sees. */
BOTH_SIDES uint32_t scramble(uint32_t index)
{
    const uint32_t bits = (index + 1) * 0x9E3779B1U;
    return (bits ^ bits >> 15) * 0x2C1B3C6DU;
}

/* Arithmetic. A thread advances CHAINS independent values, which hides the latency of each step, by
 * CHAIN_STEPS steps in each repeat, which leaves the loop's own instructions under 1% of the work. */

enum { CHAINS = 8, CHAIN_STEPS = 64, SHARED_ROWS = 61 };

/* x = x * CHAIN_FACTOR + CHAIN_ADDEND settles only after millions of steps, so each step shows in the result.
 */
#define CHAIN_FACTOR (1 - 1.0 / (1 << 22))
#define CHAIN_ADDEND 0.01

typedef struct {
    int64_t start, stop; /* on the clock of the multiprocessor that ran the block */
    uint32_t multiprocessor;
} BlockClock;

typedef struct {
    uint32_t repeats;
    uint32_t factor, addend; /* of the integer chain, which a compiler that knew them could fold */
    double *sums;            /* of each thread's chains */
    BlockClock *clocks;
} ChainArguments;

BOTH_SIDES uint32_t chain_start(uint32_t lane, uint32_t chain)
{
    return 1 + lane + chain * WARP_LANES;
}

KERNEL chain_fp32(ChainArguments arguments);
KERNEL chain_fp64(ChainArguments arguments);
KERNEL chain_int32(ChainArguments arguments);
KERNEL chain_special(ChainArguments arguments); /* x += rsqrt(x) */
KERNEL chain_shared(ChainArguments arguments);  /* x = table[x]: a row on, in the same bank */

/* Bandwidth. The working set is `rows` rows of 16 bytes for each thread. */

typedef struct {
    uint32_t repeats;
    uint32_t rows;
    uint32_t *words;
    uint64_t *sums;
} MemoryArguments;

KERNEL memory_fill(MemoryArguments arguments); /* word i is scramble(i) */
KERNEL memory_read(MemoryArguments arguments);

/* Rounding. Each thread makes one a * b + c, both ways. */

typedef struct {
    double a, b, c;
    double fused, separate;
} MultiplyAdd;

typedef struct {
    MultiplyAdd *items;
} RoundingArguments;

KERNEL rounding_fp32(RoundingArguments arguments);
KERNEL rounding_fp64(RoundingArguments arguments);

/* Texture. Each thread sums `repeats` reads along a walk over a square image. */

enum { IMAGE_BITS = 11, IMAGE_SIDE = 1 << IMAGE_BITS, WALK_SHIFT = 32 - 2 * IMAGE_BITS };
enum { OVERHANG = 16 }; /* the walk is moved this far left and down, so that it crosses both kinds of edge */

typedef struct {
    uint32_t repeats;
    uint32_t first; /* the texel at which thread 0 starts, unless the threads are scattered */
    uint32_t scattered;
    uint32_t factor, addend; /* of state = state * factor + addend */
    float scale;             /* from texels to the texture's coordinates */
    unsigned long long texture;
    const float *image;
    float *sums;
} WalkArguments;

typedef struct {
    uint32_t state;     /* its top bits are the row, and the next ones the column */
    float across, down; /* the thread's place inside a texel */
} Walk;

/* Twelve bits, so that a coordinate is exact in a float. Never at a texel's edge, where hardware may pick
 * either neighbour. */
BOTH_SIDES float walk_fraction(uint32_t bits)
{
    return (float)(64 + bits % (4096 - 128)) / 4096;
}

BOTH_SIDES Walk walk_start(uint32_t thread, uint32_t first, uint32_t scattered)
{
    const uint32_t bits = scramble(thread);
    const Walk walk = {scattered ? scramble(bits) : (first + thread) << WALK_SHIFT, walk_fraction(bits >> 16),
                       walk_fraction(bits & 0xFFFF)};
    return walk;
}

BOTH_SIDES int walk_column(Walk walk)
{
    return (int)(walk.state >> WALK_SHIFT & (IMAGE_SIDE - 1)) - OVERHANG;
}

BOTH_SIDES int walk_row(Walk walk)
{
    return (int)(walk.state >> (WALK_SHIFT + IMAGE_BITS)) + OVERHANG;
}

KERNEL walk_texture(WalkArguments arguments);
KERNEL walk_point_clamp(WalkArguments arguments); /* the same results, from plain global loads */
KERNEL walk_point_wrap(WalkArguments arguments);
KERNEL walk_linear_clamp(WalkArguments arguments);
KERNEL walk_linear_wrap(WalkArguments arguments);

/* Twiddle factors, exp(-2 pi i k / length) for a length that is a power of two, from four sources. */

enum { TWIDDLE_TEXELS = 1024, TWIDDLE_LEGS = 7, FFT_LENGTH = 4096 };

typedef struct {
    float re, im;
} Complex;

typedef struct {
    uint32_t repeats;
    uint32_t length;
    float step; /* 1 / length */
    unsigned long long texture;
    const Complex *table;
    const Complex *input;
    Complex *output;
} TwiddleArguments;

/* The factor for one leg of a thread's butterfly. The extra warp keeps a thread moving through the factors
 * where the number of threads is a multiple of the length. */
BOTH_SIDES uint32_t twiddle_index(uint32_t thread, uint32_t threads, uint32_t repeat, uint32_t leg,
                                  uint32_t length)
{
    return (thread + repeat * (threads + WARP_LANES)) * leg & (length - 1);
}

/* list: thread k writes factor k. sum: each repeat adds the factors of a radix-8 butterfly. fft: each block
 * transforms FFT_LENGTH points, `repeats` times over. */
#define TWIDDLE_KERNELS(source)                                                                              \
    KERNEL twiddle_list_##source(TwiddleArguments arguments);                                                \
    KERNEL twiddle_sum_##source(TwiddleArguments arguments);                                                 \
    KERNEL twiddle_fft_##source(TwiddleArguments arguments);

TWIDDLE_KERNELS(texture)
TWIDDLE_KERNELS(table)
TWIDDLE_KERNELS(special)
TWIDDLE_KERNELS(sincospi)

/* Copies of nested loops of elements. Loop 0 is the fastest in the output. */

enum { COPY_LOOPS = 5 };

typedef struct {
    uint32_t n;
    uint64_t from, to; /* in elements */
} CopyLoop;

typedef struct {
    const void *from;
    void *to;
    uint32_t element_bytes, count;
    CopyLoop loops[COPY_LOOPS];
} CopyArguments;

/* Where step `index` of the loops from `first` on lies, on both sides. */
BOTH_SIDES CopyLoop copy_place(const CopyLoop *loops, int first, uint32_t index)
{
    CopyLoop place = {0, 0, 0};
    for (int i = first; i < COPY_LOOPS; i++) {
        if (index == 0)
            continue;
        place.from += index % loops[i].n * loops[i].from;
        place.to += index % loops[i].n * loops[i].to;
        index /= loops[i].n;
    }
    return place;
}

KERNEL copy_straight(CopyArguments arguments);
KERNEL
copy_tiled(CopyArguments arguments); /* reads along loop 1 and writes along loop 0, through shared memory */
