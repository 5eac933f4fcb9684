/* What the probe workers share: serving the protocol, and making Readings. docs/probes.md lists them. */
#pragma once

#include "base/error.h"
#include "db/model/run.h"

/* The readings of one request. */
typedef struct {
    const char *probe;
    GPtrArray *list;
    const char *argument; /* what follows the probe's name and a space in the request; may be empty */
} Readings;

typedef struct {
    const char *name;
    gboolean (*run)(void *device, Readings *readings, GError **error);
} Probe;

typedef struct {
    const char *name;
    GPtrArray *(*describe)(const char *name, GError **error); /* of Target */
    void *(*open)(int number, GError **error); /* the device stays open until the process ends */
    const Probe *probes;                       /* an entry with a NULL name ends it */
} ProbeWorker;

/* A worker's main(): answers requests until its input closes. */
int probe_serve(const ProbeWorker *worker);

/* What a reading measures. */
typedef struct {
    const char *suffix; /* of the reading's name: "fp32" with "_rate" is "fp32_rate" */
    const char *unit;
    Better better;
} Quantity;

/* What the host's check of a result found. The readings of a result that is not ok have no value. */
typedef struct {
    Status status;
    char message[200];
} Verdict;

Verdict verdict_ok(void);
Verdict verdict_of(Status status, const char *format, ...) G_GNUC_PRINTF(2, 3);
Verdict verdict_within(double error, double bound); /* wrong if the error is larger, or not a number */

void probe_add(Readings *readings, const char *name, const Quantity *quantity, double x, double value,
               const Verdict *verdict);

/* The larger of two errors. Unlike fmax() it keeps a NAN, which is what unwritten output looks like. */
double probe_worse(double a, double b);

/* The nearest float. A plain cast there and back is dropped by GCC 12's vectoriser. */
double probe_to_float(double value);

double probe_median(double *values, size_t count); /* reorders them */
