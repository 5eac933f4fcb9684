#include "bench/spectrum/samples.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "bench/spectrum/foreign.h"
#include "db/model/signal.h"

enum { PAPER_SEED = 1, BLOCK = 1 << 14 };

static size_t mapped_bytes(uint64_t count)
{
    return (count + 2) * sizeof(float);
}

void samples_free(Samples *samples)
{
    if (!samples)
        return;
    if (samples->values)
        munmap(samples->values, mapped_bytes(samples->count));
    if (samples->fd >= 0)
        close(samples->fd);
    g_free(samples);
}

static Samples *samples_new(void)
{
    Samples *samples = g_new(Samples, 1);
    *samples = (Samples){.scale = 1, .fd = memfd_create("samples", MFD_CLOEXEC)};
    return samples;
}

static gboolean check_most(uint64_t count, GError **error)
{
    return count <= SAMPLES_MAX || error_set(error, ERROR_INPUT, "a spectrum takes at most 2^30 samples");
}

static gboolean refuse_memory(GError **error)
{
    return error_set(error, ERROR_ENVIRONMENT, "cannot hold the samples in memory: %s", g_strerror(errno));
}

static gboolean map_values(Samples *samples, uint64_t count, GError **error)
{
    if (count < 2)
        return error_set(error, ERROR_INPUT, "a spectrum needs at least 2 samples, not %" PRIu64, count);
    if (!check_most(count, error))
        return FALSE;
    void *memory = MAP_FAILED;
    if (ftruncate(samples->fd, (off_t)mapped_bytes(count)) == 0)
        memory = mmap(NULL, mapped_bytes(count), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                      samples->fd, 0);
    if (memory == MAP_FAILED)
        return refuse_memory(error);
    samples->count = count;
    samples->values = memory;
    return TRUE;
}

/* Stores `doubles`, or if that is NULL the values already there, without their mean and scaled. Sums are
 * taken from the first sample, so that a constant signal leaves exact zeros. */
static void centre(Samples *samples, const double *doubles)
{
    float *values = samples->values;
    const double first = doubles ? doubles[0] : values[0], share = 1 / (double)samples->count;
    double half_shift = 0, half_reach = 0; /* in halves, which cannot overflow */
    for (uint64_t i = 0; i < samples->count; i++) {
        const double half = (doubles ? doubles[i] : values[i]) / 2 - first / 2;
        half_shift += half * share;
        half_reach = MAX(half_reach, fabs(half));
    }
    samples->mean = first + half_shift + half_shift;
    samples->scale = half_reach > 0 ? half_reach : 1;
    for (uint64_t i = 0; i < samples->count; i++)
        values[i] =
            (float)(((doubles ? doubles[i] : values[i]) / 2 - samples->mean / 2) / samples->scale * 2);
}

Samples *samples_of_paper(uint64_t count, GError **error)
{
    g_autoptr(Samples) samples = samples_new();
    if (!map_values(samples, count, error))
        return NULL;
    g_autofree double *block = g_new(double, BLOCK);
    for (uint64_t first = 0; first < count; first += BLOCK) {
        const size_t length = MIN(BLOCK, count - first);
        signal_paper(count, PAPER_SEED, first, length, block);
        for (size_t i = 0; i < length; i++)
            samples->values[first + i] = (float)block[i];
    }
    centre(samples, NULL);
    return g_steal_pointer(&samples);
}

Samples *samples_of_values(const GArray *doubles, GError **error)
{
    g_autoptr(Samples) samples = samples_new();
    if (!map_values(samples, doubles->len, error))
        return NULL;
    centre(samples, (const double *)(void *)doubles->data);
    return g_steal_pointer(&samples);
}

/* Any bytes are floats, so a file of another kind would give a spectrum of nonsense. */
static gboolean check_not_foreign(const char *start, size_t length, GError **error)
{
    if (!foreign_check(start, length, error))
        return FALSE;
    size_t textual = 0;
    while (textual < length && (g_ascii_isprint(start[textual]) || g_ascii_isspace(start[textual])))
        textual++;
    if (textual == length && memchr(start, '\n', length))
        return error_set(error, ERROR_INPUT, "this is text, not float32; add --input text");
    return TRUE;
}

static gboolean copy_raw(const TextFile *file, Samples *samples, GError **error)
{
    struct stat status;
    if ((fstat(fileno(file->stream), &status) == 0 &&
         !check_most((uint64_t)status.st_size / sizeof(float), error)) ||
        (file->bytes->len && !check_not_foreign(file->bytes->str, file->bytes->len, error)))
        return FALSE;
    char block[1 << 16];
    uint64_t bytes = 0;
    for (size_t got = file->bytes->len; got > 0; got = fread(block, 1, sizeof block, file->stream)) {
        if (!check_most(bytes / sizeof(float), error))
            return FALSE;
        if (write(samples->fd, bytes ? block : file->bytes->str, got) != (ssize_t)got)
            return refuse_memory(error);
        bytes += got;
    }
    if (ferror(file->stream))
        return error_set(error, ERROR_INPUT, "cannot read it: %s", g_strerror(errno));
    if (bytes % sizeof(float) != 0)
        return error_set(error, ERROR_INPUT, "its %" PRIu64 " bytes are no whole number of float32 samples",
                         bytes);
    return map_values(samples, bytes / sizeof(float), error);
}

static gboolean check_finite(const Samples *samples, GError **error)
{
    for (uint64_t i = 0; i < samples->count; i++)
        if (!isfinite(samples->values[i]))
            return error_set(error, ERROR_INPUT,
                             "sample %" PRIu64 " is no finite number; is the file little-endian float32?",
                             i + 1);
    return TRUE;
}

/* What other binary numbers look like as float32. Each could also be a true signal, if a strange one. */
static const char *suspect_other_type(const Samples *samples)
{
    enum { MOST_PAIRS = 4096, FEWEST_PAIRS = 16 };
    const uint64_t pairs = samples->count / 2, taken = MIN(pairs, MOST_PAIRS);
    uint64_t huge = 0, modest = 0, low_zero = 0, tiny = 0, zero = 0;
    for (uint64_t i = 0; i < taken; i++) {
        const float *pair = samples->values + 2 * (i * pairs / taken);
        const float low = fabsf(pair[0]), high = fabsf(pair[1]);
        huge += low > 1e18F;
        modest += low < 1e6F;
        low_zero += low == 0;
        tiny += MAX(low, high) < 1e-30F;
        zero += MAX(low, high) == 0;
    }
    if (taken < FEWEST_PAIRS || zero == taken)
        return NULL;
    if (huge > 0 && modest > taken / 4)
        return "its values leap between tiny and huge, as float64, integers and big-endian floats do";
    if (low_zero == taken && zero < taken / 2)
        return "every other value is 0, as with whole numbers in float64";
    return tiny == taken ? "its values are all below 1e-30, as integers are" : NULL;
}

Samples *samples_read_raw(const char *path, GError **error)
{
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    g_auto(TextFile) file = {0};
    if (!text_file_open(path, &file, error))
        return NULL;
    g_autoptr(Samples) samples = samples_new();
    if (!copy_raw(&file, samples, error) || !check_finite(samples, error)) {
        g_prefix_error(error, "%s: ", file.name);
        return NULL;
    }
    samples->doubt = suspect_other_type(samples);
    centre(samples, NULL);
    return g_steal_pointer(&samples);
}

void samples_apply_hann(Samples *samples)
{
    const double step = 2 * G_PI / (double)samples->count;
    for (uint64_t i = 0; i < samples->count; i++)
        samples->values[i] *= (float)(1 - cos(step * (double)i));
}

static void become_standard_input(void *fd)
{
    dup2(*(const int *)fd, STDIN_FILENO);
}

gboolean samples_transform(Samples *samples, GError **error)
{
    g_autofree char *program = paths_worker("spectrum-fft");
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char *[]){program, NULL}, NULL, G_SPAWN_DEFAULT, become_standard_input,
                      &samples->fd, NULL, &complaint, &status, error))
        return FALSE;
    if (status != 0)
        return error_set(error, ERROR_ENVIRONMENT, "the transform of %" PRIu64 " samples failed: %s",
                         samples->count,
                         *g_strstrip(complaint) ? complaint : "it was killed, perhaps for want of memory");
    samples->values[0] = 0; /* what rounding or the window left of the mean */
    return TRUE;
}
