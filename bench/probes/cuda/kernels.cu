/* The device code of every CUDA probe. kernels.h says what each kernel does. What must not be simplified
 * away is volatile assembly; `make probe-instructions` counts what the compiler made of it. */
#include "bench/probes/cuda/kernels.h"

#define DEVICE static __device__ __forceinline__
#define THREAD (blockIdx.x * BLOCK_THREADS + threadIdx.x)
#define THREADS (gridDim.x * BLOCK_THREADS)
#define UNROLL _Pragma("unroll")

/* Arithmetic */

DEVICE void clock_start(BlockClock *clocks)
{
    if (threadIdx.x == 0) {
        asm volatile("mov.u32 %0, %%smid;" : "=r"(clocks[blockIdx.x].multiprocessor));
        clocks[blockIdx.x].start = clock64();
    }
    __syncthreads();
}

DEVICE void clock_stop(BlockClock *clocks)
{
    __syncthreads();
    if (threadIdx.x == 0)
        clocks[blockIdx.x].stop = clock64();
}

/* The sum is stored before the clock stops, so no step can be put off until after it. */
#define RUN_CHAINS(type, first, step)                                                                        \
    type chains[CHAINS];                                                                                     \
    clock_start(arguments.clocks);                                                                           \
    UNROLL for (int chain = 0; chain < CHAINS; chain++) chains[chain] =                                      \
        (type)(first(threadIdx.x % WARP_LANES, chain));                                                      \
    _Pragma("unroll 1") for (uint32_t left = arguments.repeats; left > 0; left--)                            \
        UNROLL for (int i = 0; i < CHAINS * CHAIN_STEPS; i++) chains[i % CHAINS] = step;                     \
    double sum = 0;                                                                                          \
    UNROLL for (int chain = 0; chain < CHAINS; chain++) sum += chains[chain];                                \
    arguments.sums[THREAD] = sum;                                                                            \
    clock_stop(arguments.clocks)

KERNEL chain_fp32(ChainArguments arguments)
{
    RUN_CHAINS(float, chain_start, fmaf(chains[i % CHAINS], (float)CHAIN_FACTOR, (float)CHAIN_ADDEND));
}

KERNEL chain_fp64(ChainArguments arguments)
{
    RUN_CHAINS(double, chain_start, fma(chains[i % CHAINS], CHAIN_FACTOR, CHAIN_ADDEND));
}

DEVICE uint32_t multiply_add(uint32_t x, uint32_t factor, uint32_t addend)
{
    asm volatile("mad.lo.u32 %0, %0, %1, %2;" : "+r"(x) : "r"(factor), "r"(addend));
    return x;
}

KERNEL chain_int32(ChainArguments arguments)
{
    RUN_CHAINS(uint32_t, chain_start, multiply_add(chains[i % CHAINS], arguments.factor, arguments.addend));
}

/* The addition keeps the chain from settling, and goes to units that are otherwise idle. */
DEVICE float add_reciprocal_root(float x)
{
    float root;
    asm volatile("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return x + root;
}

KERNEL chain_special(ChainArguments arguments)
{
    RUN_CHAINS(float, chain_start, add_reciprocal_root(chains[i % CHAINS]));
}

DEVICE uint32_t first_offset(uint32_t lane, uint32_t chain)
{
    return 4 * chain_start(lane, chain);
}

/* The table holds byte offsets, so a step is one load and no arithmetic. */
KERNEL chain_shared(ChainArguments arguments)
{
    enum { WORDS = SHARED_ROWS * WARP_LANES };
    __shared__ uint32_t table[WORDS];
    for (uint32_t word = threadIdx.x; word < WORDS; word += BLOCK_THREADS)
        table[word] = 4 * ((word + WARP_LANES) % WORDS);
    RUN_CHAINS(uint32_t, first_offset, *(const uint32_t *)((const char *)table + chains[i % CHAINS]));
}

/* Bandwidth */

KERNEL memory_fill(MemoryArguments arguments)
{
    for (uint32_t i = THREAD; i < 4 * arguments.rows * THREADS; i += THREADS)
        arguments.words[i] = scramble(i);
}

/* Past L1. No two threads share an address, so none finds what another has just fetched. */
DEVICE uint32_t sum_of_four(const uint4 *address)
{
    uint4 v;
    asm volatile("ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "l"(address));
    return v.x + v.y + v.z + v.w;
}

KERNEL memory_read(MemoryArguments arguments)
{
    const uint4 *column = (const uint4 *)arguments.words + THREAD;
    uint64_t sum = 0;
    uint32_t row = 0;
#pragma unroll 4
    for (uint32_t i = 0; i < arguments.repeats * arguments.rows; i++) {
        sum += sum_of_four(column + row * THREADS);
        row = row + 1 == arguments.rows ? 0 : row + 1;
    }
    arguments.sums[THREAD] = sum;
}

/* Rounding. The compiler never fuses the _rn intrinsics. */

KERNEL rounding_fp32(RoundingArguments arguments)
{
    MultiplyAdd *item = &arguments.items[THREAD];
    const float a = (float)item->a, b = (float)item->b, c = (float)item->c;
    item->fused = __fmaf_rn(a, b, c);
    item->separate = __fadd_rn(__fmul_rn(a, b), c);
}

KERNEL rounding_fp64(RoundingArguments arguments)
{
    MultiplyAdd *item = &arguments.items[THREAD];
    item->fused = __fma_rn(item->a, item->b, item->c);
    item->separate = __dadd_rn(__dmul_rn(item->a, item->b), item->c);
}

/* Texture */

DEVICE float read_texture(WalkArguments arguments, Walk walk)
{
    return tex2D<float>(arguments.texture, ((float)walk_column(walk) + walk.across) * arguments.scale,
                        ((float)walk_row(walk) + walk.down) * arguments.scale);
}

DEVICE int inside(int place, bool wrap)
{
    return wrap ? place & (IMAGE_SIDE - 1) : min(max(place, 0), IMAGE_SIDE - 1);
}

DEVICE float read_point(const float *image, int column, int row, bool wrap)
{
    return image[inside(row, wrap) * IMAGE_SIDE + inside(column, wrap)];
}

DEVICE float blend(float from, float to, float weight)
{
    return fmaf(weight, to - from, from);
}

/* A texel's value stands at its centre. */
DEVICE float read_linear(const float *image, Walk walk, bool wrap)
{
    const int left = walk.across < 0.5f, up = walk.down < 0.5f;
    const int x = walk_column(walk) - left, y = walk_row(walk) - up;
    const float across = walk.across - 0.5f + (float)left, down = walk.down - 0.5f + (float)up;
    return blend(blend(read_point(image, x, y, wrap), read_point(image, x + 1, y, wrap), across),
                 blend(read_point(image, x, y + 1, wrap), read_point(image, x + 1, y + 1, wrap), across),
                 down);
}

#define WALK_KERNEL(name, read)                                                                              \
    KERNEL name(WalkArguments arguments)                                                                     \
    {                                                                                                        \
        Walk walk = walk_start(THREAD, arguments.first, arguments.scattered);                                \
        float sum = 0;                                                                                       \
        _Pragma("unroll 8") for (uint32_t i = 0; i < arguments.repeats; i++)                                 \
        {                                                                                                    \
            sum += read;                                                                                     \
            walk.state = walk.state * arguments.factor + arguments.addend;                                   \
        }                                                                                                    \
        arguments.sums[THREAD] = sum;                                                                        \
    }

WALK_KERNEL(walk_texture, read_texture(arguments, walk))
WALK_KERNEL(walk_point_clamp, read_point(arguments.image, walk_column(walk), walk_row(walk), false))
WALK_KERNEL(walk_point_wrap, read_point(arguments.image, walk_column(walk), walk_row(walk), true))
WALK_KERNEL(walk_linear_clamp, read_linear(arguments.image, walk, false))
WALK_KERNEL(walk_linear_wrap, read_linear(arguments.image, walk, true))

/* Twiddle factors, for k in [0, length) */

DEVICE float2 from_texture(TwiddleArguments arguments, uint32_t k)
{
    return tex2D<float2>(arguments.texture, fmaf((float)k, arguments.step, 0.5f / TWIDDLE_TEXELS), 0.5f);
}

DEVICE float2 from_table(TwiddleArguments arguments, uint32_t k)
{
    return __ldg((const float2 *)arguments.table + k);
}

/* The unit is accurate between -pi and pi, so the angle is taken half a turn back, and the result negated. */
DEVICE float2 from_special(TwiddleArguments arguments, uint32_t k)
{
    float sine, cosine;
    __sincosf(fmaf((float)k, arguments.step, -0.5f) * 6.283185307179586f, &sine, &cosine);
    return make_float2(-cosine, sine);
}

DEVICE float2 from_sincospi(TwiddleArguments arguments, uint32_t k)
{
    float sine, cosine;
    sincospif((float)k * (-2 * arguments.step), &sine, &cosine);
    return make_float2(cosine, sine);
}

typedef float2 (*Source)(TwiddleArguments arguments, uint32_t k);

DEVICE void sum_factors(TwiddleArguments arguments, Source source)
{
    float2 sum = make_float2(0, 0);
#pragma unroll 1
    for (uint32_t i = 0; i < arguments.repeats; i++) {
        UNROLL for (uint32_t leg = 1; leg <= TWIDDLE_LEGS; leg++)
        {
            const float2 factor = source(arguments, twiddle_index(THREAD, THREADS, i, leg, arguments.length));
            sum.x += factor.x;
            sum.y += factor.y;
        }
    }
    ((float2 *)arguments.output)[THREAD] = sum;
}

/* One radix-2 pass of Stockham's self-sorting FFT, which joins transforms of `span` points. */
DEVICE void fft_pass(TwiddleArguments arguments, Source source, float2 *points, uint32_t span)
{
    enum { HALF = FFT_LENGTH / 2, EACH = HALF / BLOCK_THREADS };
    float2 even[EACH], odd[EACH];
    UNROLL for (uint32_t i = 0; i < EACH; i++)
    {
        even[i] = points[threadIdx.x + i * BLOCK_THREADS];
        odd[i] = points[threadIdx.x + i * BLOCK_THREADS + HALF];
    }
    __syncthreads();
    UNROLL for (uint32_t i = 0; i < EACH; i++)
    {
        const uint32_t j = threadIdx.x + i * BLOCK_THREADS, k = j & (span - 1);
        const float2 w = source(arguments, k * (HALF / span));
        const float re = odd[i].x * w.x - odd[i].y * w.y, im = odd[i].x * w.y + odd[i].y * w.x;
        points[2 * j - k] = make_float2(even[i].x + re, even[i].y + im);
        points[2 * j - k + span] = make_float2(even[i].x - re, even[i].y - im);
    }
    __syncthreads();
}

/* The passes stay a loop, so each transform fetches its own factors. */
DEVICE void fft(TwiddleArguments arguments, Source source)
{
    __shared__ float2 points[FFT_LENGTH];
#pragma unroll 1
    for (uint32_t repeat = 0; repeat < arguments.repeats; repeat++) {
        for (uint32_t i = threadIdx.x; i < FFT_LENGTH; i += BLOCK_THREADS)
            points[i] = ((const float2 *)arguments.input)[i];
        __syncthreads();
#pragma unroll 1
        for (uint32_t span = 1; span < FFT_LENGTH; span *= 2)
            fft_pass(arguments, source, points, span);
        for (uint32_t i = threadIdx.x; i < FFT_LENGTH; i += BLOCK_THREADS)
            ((float2 *)arguments.output)[blockIdx.x * FFT_LENGTH + i] = points[i];
    }
}

#define DEFINE_TWIDDLE_KERNELS(source)                                                                       \
    KERNEL twiddle_list_##source(TwiddleArguments arguments)                                                 \
    {                                                                                                        \
        ((float2 *)arguments.output)[THREAD] = from_##source(arguments, THREAD);                             \
    }                                                                                                        \
    KERNEL twiddle_sum_##source(TwiddleArguments arguments)                                                  \
    {                                                                                                        \
        sum_factors(arguments, from_##source);                                                               \
    }                                                                                                        \
    KERNEL twiddle_fft_##source(TwiddleArguments arguments)                                                  \
    {                                                                                                        \
        fft(arguments, from_##source);                                                                       \
    }

DEFINE_TWIDDLE_KERNELS(texture)
DEFINE_TWIDDLE_KERNELS(table)
DEFINE_TWIDDLE_KERNELS(special)
DEFINE_TWIDDLE_KERNELS(sincospi)

/* Copies */

template <typename Element> DEVICE void copy_each(const CopyArguments &copy)
{
    for (uint32_t i = THREAD; i < copy.count; i += THREADS) {
        const CopyLoop at = copy_place(copy.loops, 0, i);
        ((Element *)copy.to)[at.to] = ((const Element *)copy.from)[at.from];
    }
}

template <typename Element> DEVICE void copy_tiles(const CopyArguments &copy)
{
    __shared__ Element tile[WARP_LANES][WARP_LANES + 1];
    const CopyLoop a = copy.loops[0], b = copy.loops[1];
    const uint32_t across = (a.n - 1) / WARP_LANES + 1, down = (b.n - 1) / WARP_LANES + 1;
    const uint32_t tiles = across * down * (copy.count / a.n / b.n), lane = threadIdx.x % WARP_LANES;
    for (uint32_t i = blockIdx.x; i < tiles; i += gridDim.x) {
        const uint32_t x = i % across * WARP_LANES, y = i / across % down * WARP_LANES;
        const CopyLoop at = copy_place(copy.loops, 2, i / across / down);
        for (uint32_t row = threadIdx.x / WARP_LANES; row < WARP_LANES; row += BLOCK_THREADS / WARP_LANES)
            if (x + row < a.n && y + lane < b.n)
                tile[row][lane] =
                    ((const Element *)copy.from)[at.from + (x + row) * a.from + (y + lane) * b.from];
        __syncthreads();
        for (uint32_t row = threadIdx.x / WARP_LANES; row < WARP_LANES; row += BLOCK_THREADS / WARP_LANES)
            if (x + lane < a.n && y + row < b.n)
                ((Element *)copy.to)[at.to + (x + lane) * a.to + (y + row) * b.to] = tile[lane][row];
        __syncthreads();
    }
}

#define BY_ELEMENT(function)                                                                                 \
    arguments.element_bytes == 2   ? function<uint16_t>(arguments)                                           \
    : arguments.element_bytes == 4 ? function<uint32_t>(arguments)                                           \
    : arguments.element_bytes == 8 ? function<uint2>(arguments)                                              \
                                   : function<uint4>(arguments)

KERNEL copy_straight(CopyArguments arguments)
{
    BY_ELEMENT(copy_each);
}

KERNEL copy_tiled(CopyArguments arguments)
{
    BY_ELEMENT(copy_tiles);
}
