/* Whatever bytes a suite file holds, reading it gives an error, or cases that read back as themselves. */
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/suite/suite.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void assert_reads_back(const CaseSpec *spec)
{
    char *texts[CASE_FIELD_COUNT];
    for (int id = 0; id < CASE_FIELD_COUNT; id++)
        texts[id] = case_field_text(&case_fields[id], spec);
    CaseSpec again;
    g_assert_true(case_spec_parse((const char *const *)texts, &again, NULL));
    g_assert_cmpint(case_spec_compare(spec, &again), ==, 0);
    for (int id = 0; id < CASE_FIELD_COUNT; id++)
        g_free(texts[id]);

    const Problem packed = problem_packed(&spec->problem);
    g_assert_cmpuint(problem_output_bytes(&spec->problem), >=, problem_output_bytes(&packed));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const int file = memfd_create("input", MFD_CLOEXEC);
    g_assert_cmpint(write(file, bytes, length), ==, (gssize)length);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = NULL;
    g_autoptr(Suite) suite = suite_load((const char *[]){path, NULL}, NULL, NULL, &error);
    close(file);
    g_assert_true(!suite == (error != NULL));
    for (guint i = 0; suite && i < suite->parts->len; i++) {
        const GArray *specs = ((const SuitePart *)g_ptr_array_index(suite->parts, i))->specs;
        for (guint j = 0; j < MIN(specs->len, 100); j++)
            assert_reads_back(&g_array_index(specs, CaseSpec, j));
    }
    return 0;
}
