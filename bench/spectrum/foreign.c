#include "bench/spectrum/foreign.h"

#include <string.h>

#include "base/error.h"

#define WITH_SOX "convert its first channel with: sox FILE -t f32 -L samples.f32 remix 1"
#define WITH_NUMPY(array)                                                                                    \
    "convert it with: python3 -c \"import numpy; numpy.load('FILE')" array                                   \
    ".astype('<f4').tofile('samples.f32')\""
#define BY_HAND "save the samples as bare float32 or as text"

static const struct {
    const char *start;
    const char *name;
    const char *remedy;
} formats[] = {
    {"RIFF", "a WAV file", WITH_SOX},
    {"RIFX", "a WAV file", WITH_SOX},
    {"RF64", "a WAV file", WITH_SOX},
    {"riff\x2E\x91", "a Wave64 file", WITH_SOX},
    {"fLaC", "a FLAC file", WITH_SOX},
    {"OggS", "an Ogg file", WITH_SOX},
    {"\x93NUMPY", "a NumPy file", WITH_NUMPY("")},
    {"\x89HDF", "an HDF5 file", BY_HAND},
    {"MATLAB", "a MATLAB file", BY_HAND},
    {"TDSm", "a LabVIEW TDMS file", BY_HAND},
    {"PK\x03\x04", "a zip archive or a spreadsheet", BY_HAND},
};

gboolean foreign_check(const char *start, size_t length, GError **error)
{
    enum { FIRST_NAME_WITHIN = 300 }; /* a zip archive begins with the name of its first member */
    if (length >= 4 && memcmp(start, "PK\x03\x04", 4) == 0 &&
        memmem(start, MIN(length, FIRST_NAME_WITHIN), ".npy", 4))
        return error_set(error, ERROR_INPUT, "this is a NumPy archive; " WITH_NUMPY("['NAME']"));
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (length >= strlen(formats[i].start) &&
            memcmp(start, formats[i].start, strlen(formats[i].start)) == 0)
            return error_set(error, ERROR_INPUT, "this is %s; %s", formats[i].name, formats[i].remedy);
    return TRUE;
}
