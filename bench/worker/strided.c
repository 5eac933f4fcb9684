#include "bench/worker/strided.h"

#include <string.h>

#include "bench/worker/memory.h"
#include "bench/worker/parallel.h"

/* Rows that are taken together, and a stretch of each at a time, so that neighbouring columns share the cache
 * lines that they load. */
enum { TILE_ROWS = 16, TILE_LENGTH = 64 };

/* A row is a run along the last axis. */
typedef struct {
    Lattice lattice;
    uint64_t rows, length, step;
    uint64_t element_bytes;
    const char *from;
    char *to;
    gboolean gathers;
} Walk;

static Walk walk_of(const Problem *problem, Operand operand)
{
    Walk walk = {.lattice = problem_lattice(problem, operand), .rows = 1};
    const int last = walk.lattice.depth - 1;
    for (int i = 0; i < last; i++)
        walk.rows *= walk.lattice.n[i];
    walk.length = walk.lattice.n[last];
    walk.step = walk.lattice.stride[last];
    walk.element_bytes = precision_bytes(problem->precision) * (walk.lattice.real ? 1 : 2);
    return walk;
}

static uint64_t row_start(const Lattice *lattice, uint64_t row)
{
    uint64_t start = 0;
    for (int i = lattice->depth - 2; i >= 0; row /= lattice->n[i--])
        start += row % lattice->n[i] * lattice->stride[i];
    return start;
}

static void move_stretch(const Walk *walk, uint64_t packed, uint64_t strided, uint64_t count)
{
    const uint64_t size = walk->element_bytes, gap = walk->step * size;
    const char *from = walk->from + (walk->gathers ? strided : packed) * size;
    char *to = walk->to + (walk->gathers ? packed : strided) * size;
    if (walk->step == 1)
        memcpy(to, from, count * size);
    else
        for (uint64_t i = 0; i < count; i++)
            memcpy(to + i * (walk->gathers ? size : gap), from + i * (walk->gathers ? gap : size), size);
}

static void move_rows(uint64_t begin, uint64_t end, void *context)
{
    const Walk *walk = context;
    for (uint64_t first = begin; first < end; first += TILE_ROWS) {
        const uint64_t rows = MIN(TILE_ROWS, end - first);
        uint64_t starts[TILE_ROWS];
        for (uint64_t i = 0; i < rows; i++)
            starts[i] = row_start(&walk->lattice, first + i);
        for (uint64_t column = 0; column < walk->length; column += TILE_LENGTH)
            for (uint64_t i = 0; i < rows; i++)
                move_stretch(walk, (first + i) * walk->length + column, starts[i] + column * walk->step,
                             MIN(TILE_LENGTH, walk->length - column));
    }
}

void strided_scatter(const Problem *problem, const void *packed, void *input)
{
    Walk walk = walk_of(problem, OPERAND_IN);
    walk.from = packed;
    walk.to = input;
    memory_fill(input, GAP_BYTE, problem_input_bytes(problem));
    /* Only an input that is overwritten is sure to have no overlap for threads to race on. */
    if (problem_is_destructive(problem))
        parallel_for(walk.rows, walk.length, move_rows, &walk);
    else
        move_rows(0, walk.rows, &walk);
}

void *strided_gather(const Problem *problem, Operand operand, const void *buffer, GError **error)
{
    Walk walk = walk_of(problem, operand);
    walk.from = buffer;
    walk.to = memory_new_untouched(walk.rows * walk.length * walk.element_bytes, error);
    walk.gathers = TRUE;
    if (walk.to)
        parallel_for(walk.rows, walk.length, move_rows, &walk);
    return walk.to;
}

/* Sets a bit for each number of the operand. */
static void mark_numbers(const Problem *problem, Operand operand, uint8_t *bits)
{
    const Walk walk = walk_of(problem, operand);
    const uint64_t parts = walk.lattice.real ? 1 : 2;
    for (uint64_t row = 0; row < walk.rows; row++) {
        uint64_t number = row_start(&walk.lattice, row) * parts;
        for (uint64_t i = 0; i < walk.length; i++, number += walk.step * parts)
            bits[number / 8] |= (uint8_t)((walk.lattice.real ? 1U : 3U) << number % 8);
    }
}

uint64_t strided_count_written_gaps(const Problem *problem, const void *output)
{
    const Problem packed = problem_packed(problem);
    const uint64_t size = precision_bytes(problem->precision), numbers = problem_output_bytes(problem) / size;
    if (numbers * size == problem_output_bytes(&packed))
        return 0;
    const gboolean in_place = problem->placement == PLACEMENT_IN;
    g_autofree uint8_t *taken = g_malloc0(numbers / 8 + 1);
    mark_numbers(problem, OPERAND_OUT, taken);
    if (in_place)
        mark_numbers(problem, OPERAND_IN, taken);

    char untouched[sizeof(double)];
    memset(untouched, in_place ? GAP_BYTE : POISON, sizeof untouched);
    uint64_t written = 0;
    for (uint64_t i = 0; i < numbers; i++)
        written +=
            !(taken[i / 8] >> i % 8 & 1) && memcmp((const char *)output + i * size, untouched, size) != 0;
    return written;
}
