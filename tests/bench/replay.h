/* A baseline and its checks, in an archive in memory, whose launches replay real recordings. */
#pragma once

#include "reports/regress/sequence.h"

/* Of Recording: the launches of each device and library in an archive, in the order measured. */
GPtrArray *recordings_load(const char *path);

typedef struct Recording Recording;
gboolean recording_is_of_host(const Recording *recording);
guint recording_cases(const Recording *recording);

enum { ON_GPU, ON_HOST, DEVICES };

/* What happens to a check. */
typedef struct {
    int device;
    guint index;   /* of the case that changes */
    double factor; /* of its steady time; 1 for no change */
    gboolean busy; /* the host is loaded throughout, and the launches say so */
} Fate;

typedef struct {
    int status;     /* as the command's */
    gboolean found; /* the case of the fate was called slower */
    double work;    /* measured, in first stages */
} Result;

typedef struct Lab Lab;

/* Measures a baseline on these two devices. */
Lab *lab_new(const Recording *const recordings[DEVICES], GRand *random);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

Result lab_check(Lab *lab, Fate fate);
