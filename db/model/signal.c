#include "db/model/signal.h"

#include <glib.h>
#include <math.h>

static const struct {
    uint64_t divisor;
    double amplitude;
} tones[] = {{17, 0.3}, {5, 0.5}, {3, 0.3}};

static const double noise_amplitude = 0.1;

/* A sine costs two products here, by the angle-sum rule: one exact angle a block, and a table within it. */
enum { BLOCK = 128 };

/* The phase is reduced in integers. In floating point, a long signal loses its peaks. */
static double angle(uint64_t bin, uint64_t index, uint64_t length)
{
    return 2 * G_PI * (double)(uint64_t)((unsigned __int128)bin * index % length) / (double)length;
}

static inline void add_tone(double *restrict samples, size_t count, double sine, double cosine,
                            const double *step_sin, const double *step_cos)
{
    for (size_t i = 0; i < count; i++)
        samples[i] += sine * step_cos[i] + cosine * step_sin[i];
}

void signal_paper(uint64_t length, uint32_t seed, uint64_t first, size_t count, double *samples)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = noise_amplitude * signal_noise(seed, first + i);

    for (size_t tone = 0; tone < G_N_ELEMENTS(tones); tone++) {
        const uint64_t bin = length / tones[tone].divisor;
        double step_sin[BLOCK], step_cos[BLOCK];
        for (size_t i = 0; i < MIN(count, BLOCK); i++)
            sincos(angle(bin, i, length), &step_sin[i], &step_cos[i]);

        for (size_t start = 0; start < count; start += BLOCK) {
            const double phase = angle(bin, first + start, length);
            const double sine = tones[tone].amplitude * sin(phase),
                         cosine = tones[tone].amplitude * cos(phase);
            if (count - start >= BLOCK) /* with a count that it knows, the compiler uses vectors */
                add_tone(samples + start, BLOCK, sine, cosine, step_sin, step_cos);
            else
                add_tone(samples + start, count - start, sine, cosine, step_sin, step_cos);
        }
    }
}
