#include "bench/sweep/verified.h"

#include <math.h>

#include "db/model/identity.h"

static GHashTable *outputs(void)
{
    static GHashTable *table;
    if (!table)
        table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)json_delete);
    return table;
}

/* Only the case and the seed decide what is right. The rest keeps apart outputs that differ in their
 * rounding. */
static char *key_of(const Target *target, const Case *item, uint32_t seed)
{
    g_autofree char *which = case_key(&item->spec);
    const char *library = facts_text(target->facts, "library_path");
    return g_strdup_printf("%s\n%u\n%s\n%s\n%s", which, seed, target->backend, target->device,
                           library ? library : "");
}

void verified_remember(const Target *target, const Case *item, uint32_t seed)
{
    for (guint i = item->attempts->len; i-- > 0;) {
        const Attempt *attempt = g_ptr_array_index(item->attempts, i);
        const char *digest = facts_text(attempt->facts, "output_digest");
        if (attempt->status == STATUS_OK && digest && isfinite(attempt->relative_error)) {
            g_hash_table_insert(outputs(), key_of(target, item, seed),
                                json_pack("{sssf}", "digest", digest, "error", attempt->relative_error));
            return;
        }
    }
}

json_t *verified_recall(const Target *target, const Case *item, uint32_t seed)
{
    verified_remember(target, item, seed); /* a resumed run has attempts from another process */
    g_autofree char *key = key_of(target, item, seed);
    return json_copy(g_hash_table_lookup(outputs(), key));
}
