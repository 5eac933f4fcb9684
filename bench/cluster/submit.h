/* One exclusive job for each place, each with an archive of its own, and then a job that merges them. The
 * jobs are the scripts in configs/slurm. */
#pragma once

#include "bench/cluster/places.h"

typedef struct {
    GPtrArray *places; /* of Place */
    char **run_flags;  /* for `fftlab run`, as are the suites and the label */
    const char *const *suites;
    const char *db_path;
    const char *folder; /* absolute, and not there yet: for the jobs' archives and logs */
    const char *time_limit;
    const char *deadline;
    /* Each of these may be NULL. */
    const char *label;
    const char *partition;
    const char *merge_partition;
    const char *account;
    char *const *sbatch_options; /* for the measuring jobs */
} Submission;

/* A new name for Submission.folder, beside the archive. */
char *submit_name_folder(const char *db_path);

/* Prints the sbatch commands, and submits nothing. */
void submit_print(const Submission *submission);

/* Submits all the jobs or none, and notes each id in its Place. Gives the id of the merge job. */
char *submit_jobs(const Submission *submission, GError **error);

/* Waits for the merge job and gives its summary. `failed` says whether any place fell short. */
char *submit_wait(const Submission *submission, const char *merge_id, gboolean *failed, GError **error);
