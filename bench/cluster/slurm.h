/* Slurm, through its own commands. Nothing passes through a shell. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    char *state;
    gboolean usable;      /* a job for it will start without an administrator's help */
    guint gpus;           /* that Slurm hands out there */
    GPtrArray *gpu_types; /* of char * */
} SlurmNode;

/* Runs the NULL-terminated `words` and gives what they print, without the white space around it. A failure is
 * an ERROR_ENVIRONMENT with Slurm's own message. */
char *slurm_call(const char *const *words, GError **error);

/* Whether jobs with these options, which may be NULL, ask for a reservation. */
gboolean slurm_names_reservation(char *const *sbatch_options);

/* The SlurmNodes of `partition`, or of the whole cluster if it is NULL. They are freed with the array. A
 * reserved node is usable only by a job `in_reservation`. */
GPtrArray *slurm_nodes(const char *partition, gboolean in_reservation, GError **error);

/* The names in a host list such as gpu[01-04],big. Free with g_strfreev. */
char **slurm_expand(const char *host_list, GError **error);
