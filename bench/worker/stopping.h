/* When a phase has enough samples. */
#pragma once

#include "db/model/settings.h"

typedef struct {
    guint least; /* samples before their noise is believed */
    guint most;
    gboolean brisk; /* samples are known to be short, so an overdue phase was stalled and needs its median */
} Effort;

/* `execute` is what people publish. The other phases are noisy by nature, and more samples would not help. */
#define EFFORT_STEADY ((Effort){.least = 10, .most = 50})
#define EFFORT_PLACEMENTS ((Effort){.least = 6, .most = 48})
#define EFFORT_OTHER(settings) ((Effort){.least = 3, .most = (guint)(settings)->repeats})

/* The standard error of the median, in percent of it, from the interquartile range. */
double stopping_noise_percent(const GArray *samples_ms);

/* Whether a phase has run so far past its budget that it must make do with what it has. */
gboolean stopping_is_overdue(double elapsed_ms, const Settings *settings);

/* `samples_ms` may be NULL. `elapsed_ms` is all the time that the phase has taken. */
gboolean stopping_is_done(const GArray *samples_ms, double elapsed_ms, Effort effort,
                          const Settings *settings);
