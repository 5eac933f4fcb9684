/* What baseline, check and selfcheck share: a series of separate runs of one suite. */
#pragma once

#include "bench/sweep/sweep.h"
#include "cli/command.h"
#include "reports/regress/sequence.h"

/* Stands in Series.runs until --runs is given. */
enum { ROUTINE_RUNS = G_MININT };

/* The options of the commands that judge, for rule_options_parse() and printer_choose(). */
typedef struct {
    char *threshold;
    char *phases;
    char *format;
    gboolean all;
} JudgingFlags;

/* clang-format off */
#define JUDGING_OPTIONS(f, formats) \
    {"format", 0, 0, G_OPTION_ARG_STRING, &(f).format, formats, "FORMAT"}, \
    {"threshold", 0, 0, G_OPTION_ARG_STRING, &(f).threshold, "The least change that counts (2)", "PERCENT"}, \
    {"phase", 0, 0, G_OPTION_ARG_STRING, &(f).phases, "Only these phases, and all of them count", "LIST"}, \
    {"all", 0, 0, G_OPTION_ARG_NONE, &(f).all, "List everything, not just the largest changes", NULL}
#define SERIES_OPTIONS(s) \
    {"runs", 0, 0, G_OPTION_ARG_INT, &(s).runs, "Separate runs of every case (5 for a baseline, 3 for a check)", "N"}, \
    {"pause", 0, 0, G_OPTION_ARG_DOUBLE, &(s).pause_s, "Wait between runs, to sample the machine's moods", "SECONDS"}, \
    {"label", 0, 0, G_OPTION_ARG_STRING, &(s).label, "A name for the runs (else the command and the time)", "TEXT"}
/* clang-format on */

typedef struct {
    int runs;
    int usual_runs; /* without --runs */
    double pause_s;
    char *label;
    char *uuid;
    GPtrArray *run_uuids; /* of the runs measured so far */
    gboolean failure;     /* a case failed in one of them */
    int rounds;           /* of open cases, so far */
    gint64 patient_until_us;
} Series;

/* Checks the options, and names the series after `command` unless it has a label. */
gboolean series_begin(Series *series, const char *command, GError **error);
void series_clear(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_clear)

/* Plans one run of the series. It refuses several builds of a library. */
Sweep *series_plan(const Series *series, const Suite *suite, const Invocation *invocation, GError **error);

/* Measures every case, in a role of reports/regress/dataset.h. It takes `first`, the plan of the first run.
 */
gboolean series_measure(Series *series, const Suite *suite, const char *role, Sweep *first,
                        const Invocation *invocation, Archive *archive, GError **error);

/* Where the series stands, if a round has this many runs. */
Progression series_progression(const Series *series, int runs);

/* Measures a round of the `open` cases, as reports/regress/sequence.h gives them, with the suite's settings.
 */
gboolean series_measure_round(Series *series, const Suite *whole, const GPtrArray *open, int runs,
                              const Invocation *invocation, Archive *archive, GError **error);

char *routine_host_key(void);                         /* of this host */
const char *target_device_name(const Target *target); /* as SuitePart has it */

/* The Picks of an array of UUIDs. */
GPtrArray *series_pick(Archive *archive, const GPtrArray *run_uuids, GError **error);

/* Drops the Picks of other hosts, if any is of this one. */
gboolean series_keep_this_host(Archive *archive, GPtrArray *picks, GError **error);

/* The Picks of the newest baseline, of this host if it has one. */
GPtrArray *series_find_baseline(Archive *archive, GError **error);
