#include "bench/backends/cufft/geometry.h"

#include "base/error.h"

static gboolean refuse(const char *why, GError **error)
{
    return error_set(error, ERROR_UNSUPPORTED, "cuFFT %s", why);
}

static gboolean is_real(const Problem *problem, Operand operand)
{
    const KindTraits *traits = &kind_traits[problem->kind];
    return operand == OPERAND_IN ? traits->real_input : traits->real_output;
}

static uint64_t stride_of(const Dimension *dimension, Operand operand)
{
    return operand == OPERAND_IN ? dimension->in : dimension->out;
}

static uint64_t stride_bytes(const Problem *problem, const Dimension *dimension, Operand operand)
{
    return stride_of(dimension, operand) * precision_bytes(problem->precision) *
           (is_real(problem, operand) ? 1 : 2);
}

/* An axis of one element has no stride to embed, and changes nothing unless it is the halved one. */
static Layout without_single_axes(const Problem *problem)
{
    Layout layout = problem_layout(problem);
    const int rank = layout.rank;
    layout.rank = 0;
    for (int axis = 0; axis < rank; axis++)
        if (layout.axes[axis].n > 1 || (axis == rank - 1 && (problem_is_halved(problem) || layout.rank == 0)))
            layout.axes[layout.rank++] = layout.axes[axis];
    return layout;
}

/* Each stride is the next one times the length of an enclosing array. */
static gboolean embed(const Problem *problem, const Layout *layout, Operand operand, Geometry *geometry,
                      GError **error)
{
    const Lattice lattice = problem_lattice(problem, operand);
    const int last = layout->rank - 1;
    uint64_t inner = stride_of(&layout->axes[last], operand), span = 0;
    geometry->strides[operand] = (long long)inner;
    for (int axis = last; axis >= 0; axis--) {
        const uint64_t length =
            axis == last && problem_is_halved(problem) ? lattice.n[lattice.depth - 1] : layout->axes[axis].n;
        span = axis ? stride_of(&layout->axes[axis - 1], operand) : length * inner;
        if (span % inner != 0 || span / inner < length)
            return refuse("takes only axes that nest: each stride a multiple of the next, in the same order "
                          "in the input and the output, and the halved axis innermost",
                          error);
        geometry->embeds[operand][axis] = (long long)(span / inner);
        inner = span;
    }
    geometry->distances[operand] = (long long)span;
    return TRUE;
}

/* Rows are transformed at the same time, so none may write where another has yet to read. */
static gboolean check_in_place(const Problem *problem, const Layout *layout, GError **error)
{
    return layout_keeps_rows_apart(problem, layout) ||
           refuse("works in place only where each row's output takes the place of its own input", error);
}

/* The pointers of a call must be aligned to a complex number, even those to real data. */
static gboolean can_loop_calls(const Problem *problem, const Dimension *loop)
{
    return !problem_is_halved(problem) || (is_real(problem, OPERAND_IN) ? loop->in : loop->out) % 2 == 0;
}

/* The plan takes the loop that calls cannot, or else the longest. */
static gboolean split_batch(const Problem *problem, const Layout *layout, Geometry *geometry, GError **error)
{
    const Dimension *inner = layout->loops, *end = layout->loops + layout->loop_count;
    for (const Dimension *loop = layout->loops; loop < end; loop++)
        if (!can_loop_calls(problem, loop) || (can_loop_calls(problem, inner) && loop->n >= inner->n))
            inner = loop;
    for (const Dimension *loop = layout->loops; loop < end; loop++) {
        if (loop == inner) {
            geometry->batch = (long long)loop->n;
            geometry->distances[OPERAND_IN] = (long long)loop->in;
            geometry->distances[OPERAND_OUT] = (long long)loop->out;
        } else if (can_loop_calls(problem, loop)) {
            geometry->loops[geometry->loop_count++] = (Dimension){
                loop->n, stride_bytes(problem, loop, OPERAND_IN), stride_bytes(problem, loop, OPERAND_OUT)};
            geometry->calls *= loop->n;
        } else {
            return refuse("needs a loop of calls here, and cannot start one at an odd real element", error);
        }
    }
    return TRUE;
}

static gboolean check_short_numbers(const Problem *problem, const Dimension *row, GError **error)
{
    const uint64_t points = shape_points(&problem->shape);
    const char *name = precision_names[problem->precision];
    if ((points & (points - 1)) != 0)
        return error_set(error, ERROR_UNSUPPORTED, "cuFFT has %s precision only for powers of two", name);
    if (problem_is_halved(problem) && (is_real(problem, OPERAND_IN) ? row->in : row->out) > 1)
        return error_set(error, ERROR_UNSUPPORTED, "cuFFT has no stride for real data in %s precision", name);
    return TRUE;
}

gboolean geometry_of(const Problem *problem, Geometry *geometry, GError **error)
{
    const gboolean strided = problem_has_layout(problem);
    const Layout layout = strided ? without_single_axes(problem) : problem_layout(problem);
    *geometry = (Geometry){.rank = layout.rank, .batch = 1, .calls = 1};
    for (int axis = 0; axis < layout.rank; axis++)
        geometry->lengths[axis] = (long long)layout.axes[axis].n;
    if (precision_bytes(problem->precision) == 2 &&
        !check_short_numbers(problem, &layout.axes[layout.rank - 1], error))
        return FALSE;
    if (strided && problem->placement == PLACEMENT_IN && !check_in_place(problem, &layout, error))
        return FALSE;
    if (!embed(problem, &layout, OPERAND_IN, geometry, error) ||
        !embed(problem, &layout, OPERAND_OUT, geometry, error))
        return FALSE;
    /* With no batch the distances mean nothing, but they are kept alike in case a release looks at them. */
    if (problem->placement == PLACEMENT_IN && problem_is_halved(problem)) {
        const Operand real = is_real(problem, OPERAND_IN) ? OPERAND_IN : OPERAND_OUT;
        geometry->distances[real] = 2 * geometry->distances[!real];
        geometry->embeds[real][0] = layout.rank == 1 ? 2 * geometry->embeds[!real][0] : geometry->lengths[0];
    }
    return split_batch(problem, &layout, geometry, error);
}
