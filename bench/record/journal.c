#include "bench/record/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Gives 0 or an errno. The blocks are reserved now, and the limit is asked first, because a full disk or a
 * file too large would otherwise end the program with a signal. */
static int reserve(int file)
{
    struct stat status;
    struct rlimit limit;
    if (fstat(file, &status) != 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0)
        return errno;
    if (status.st_size >= (off_t)sizeof(Journal))
        return 0;
    return limit.rlim_cur < sizeof(Journal) ? EFBIG : posix_fallocate(file, 0, sizeof(Journal));
}

Journal *journal_open(const char *folder)
{
    struct utsname host;
    char path[PATH_MAX];
    uname(&host);
    if (snprintf(path, sizeof path, "%s/on-%s", folder, host.nodename) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return NULL;
    void *mapped = MAP_FAILED;
    if ((errno = reserve(file)) == 0)
        mapped = mmap(NULL, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

/* Whether the slot holds the value, which it is given if it was free. */
static bool settle(atomic_int *state, void *slot, const void *value, size_t bytes)
{
    int found = atomic_load(state);
    if (found != SLOT_FREE || !atomic_compare_exchange_strong(state, &found, SLOT_CLAIMED))
        return found == SLOT_FILLED && memcmp(slot, value, bytes) == 0;
    memcpy(slot, value, bytes);
    atomic_store(state, SLOT_FILLED);
    return true;
}

int journal_place_library(Journal *journal, const char *path)
{
    const size_t bytes = strlen(path) + 1, kept = bytes < JOURNAL_PATH_BYTES ? bytes : JOURNAL_PATH_BYTES;
    for (int i = 0; i < JOURNAL_LIBRARIES; i++)
        if (settle(&journal->libraries[i].state, journal->libraries[i].path, path + bytes - kept, kept))
            return i;
    return -1;
}

int journal_place_request(Journal *journal, const Request *request)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < sizeof *request; i++)
        hash = (hash ^ ((const unsigned char *)request)[i]) * 16777619U;
    for (uint32_t probe = 0; probe < JOURNAL_ENTRIES; probe++) {
        const uint32_t i = ((hash >> 8) + probe) % JOURNAL_ENTRIES;
        if (settle(&journal->entries[i].state, &journal->entries[i].request, request, sizeof *request))
            return (int)i;
    }
    return -1;
}
