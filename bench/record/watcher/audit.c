/* The loader shows each object to an auditor after mapping it and before binding anything to it. An object
 * that defines watched functions then gets a copy of its symbol table, in which they have the addresses of
 * hooks. So every way of reaching them is seen: the PLT, -fno-plt, dlsym and RTLD_DEEPBIND alike. Each hook
 * knows the very function that it stands for, however many builds of a library the process holds, and the
 * program can find no symbol that it would not have found anyway. See rtld-audit(7). */
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "bench/record/watcher/watcher.h"

#define EXPORTED __attribute__((visibility("default")))

Journal *journal;

typedef struct {
    Elf64_Dyn *table; /* the entry that says where the symbols are */
    const char *names;
    size_t count;
} Symbols;

/* GNU's hash table has no count: the last chain ends at the last symbol. */
static size_t count_hashed(const uint32_t *table)
{
    const uint32_t bucket_count = table[0], first = table[1], filter_words = table[2];
    const uint32_t *buckets = table + 4 + 2 * (size_t)filter_words, *chains = buckets + bucket_count;
    uint32_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last == 0)
        return 0;
    while (!(chains[last - first] & 1))
        last++;
    return last + 1;
}

/* The loader has turned offsets into addresses in every dynamic section that can be written. The rest, such
 * as the kernel's vDSO, count as empty. */
static Symbols find_symbols(const struct link_map *object)
{
    Symbols symbols = {0};
    for (Elf64_Dyn *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        const void *address = (const void *)entry->d_un.d_ptr;
        if (entry->d_un.d_ptr < object->l_addr)
            continue;
        if (entry->d_tag == DT_SYMTAB)
            symbols.table = entry;
        else if (entry->d_tag == DT_STRTAB)
            symbols.names = address;
        else if (entry->d_tag == DT_GNU_HASH && !symbols.count)
            symbols.count = count_hashed(address);
        else if (entry->d_tag == DT_HASH)
            symbols.count = ((const uint32_t *)address)[1];
    }
    return symbols.table && symbols.names ? symbols : (Symbols){0};
}

static Elf64_Sym *copy_table(const Symbols *symbols)
{
    const size_t bytes = symbols->count * sizeof(Elf64_Sym);
    void *copy = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return copy == MAP_FAILED ? NULL : memcpy(copy, (const void *)symbols->table->d_un.d_ptr, bytes);
}

static void watch(const struct link_map *object)
{
    const Symbols symbols = find_symbols(object);
    Elf64_Sym *copy = NULL;
    for (size_t i = 0; i < symbols.count; i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)symbols.table->d_un.d_ptr + i;
        Hook hook = {.address = object->l_addr + symbol->st_value};
        if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC ||
            !function_find(symbols.names + symbol->st_name, &hook))
            continue;
        hook.library = journal_place_library(journal, object->l_name);
        copy = copy ? copy : copy_table(&symbols);
        const Word stand_in = copy ? hook_add(&hook, object) : 0;
        if (stand_in)
            copy[i].st_value = stand_in - object->l_addr;
        else
            journal->unwatched_functions++;
    }
    if (copy)
        symbols.table->d_un.d_ptr = (Elf64_Addr)copy;
}

EXPORTED unsigned la_version(unsigned version)
{
    const char *folder = getenv(JOURNAL_VARIABLE);
    journal = folder ? journal_open(folder) : NULL;
    if (journal)
        journal->processes++;
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* The program itself has no name here, and calls its own functions directly. cuFFTW only passes FFTW's calls
 * on to cuFFT, where they are seen as what they are. */
/* NOLINTNEXTLINE(readability-*): the loader's own declaration */
EXPORTED unsigned la_objopen(struct link_map *object, Lmid_t space, uintptr_t *cookie)
{
    (void)space, (void)cookie;
    if (journal && *object->l_name && !strstr(object->l_name, "libcufftw"))
        watch(object);
    return 0;
}

/* NOLINTNEXTLINE(readability-*) */
EXPORTED unsigned la_objclose(uintptr_t *cookie)
{
    hooks_release((const void *)*cookie);
    return 0;
}
