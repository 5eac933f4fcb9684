/* Reads the samples format, gearshifft's CSV and fftlab's own JSON, which are told apart by their content. */
#pragma once

#include "db/merge.h"

enum { IMPORT_LIMIT_BYTES = 256 << 20 };

/* What a CSV file may lack. Each is NULL, or fills in where the file says nothing. */
typedef struct {
    const char *label; /* this one replaces the file's */
    const char *date;
    const char *host;
    const char *device;
    const char *device_uuid;
    const char *driver;
    const char *library_version;
    gboolean inverse; /* take gearshifft's inverse transforms instead of the forward ones */
} ImportOptions;

/* What reading a file showed, besides its runs. */
typedef struct {
    gboolean whole;     /* it is JSON, whose runs are to be merged as they are */
    const char *unused; /* an option that the file overruled, or NULL */
} ImportRemarks;

/* The Runs of a file, at least one, freed with the array. `options` may be NULL. Errors are ERROR_INPUT, and
 * name the file and the line. `remarks` may be NULL too. */
GPtrArray *import_read(const char *path, const ImportOptions *options, ImportRemarks *remarks,
                       GError **error);

/* The same for text that text_decode() gave. `name` is for messages, and labels a run that has no name. */
GPtrArray *import_parse(const char *text, const char *name, const ImportOptions *options,
                        ImportRemarks *remarks, GError **error);

/* Stores a run of a CSV file, unless the archive holds the same measurements. Then only a label that the
 * run has never had is added, if one is given. `holder` gets the UUID of the run that holds them afterwards.
 */
gboolean import_store(Archive *archive, const Run *run, const ImportOptions *options, MergeResult *result,
                      char **holder, GError **error);
