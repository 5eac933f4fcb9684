#include "reports/render/attachment.h"

#include "db/exchange/export.h"
#include "db/sql.h"

/* Counting is quick, and spares the loading of runs that could never fit. */
static gboolean has_few_cases(Archive *archive, const GPtrArray *picks)
{
    int64_t cases = 0;
    for (guint i = 0; i < picks->len && cases <= ATTACHMENT_MOST_CASES; i++) {
        const GArray *ids = ((const Pick *)picks->pdata[i])->target_ids;
        for (guint j = 0; j < ids->len; j++)
            cases += sql_integer(archive, "SELECT count(*) FROM fft_case WHERE target_id = ?", "l",
                                 g_array_index(ids, int64_t, j));
    }
    return cases <= ATTACHMENT_MOST_CASES;
}

gboolean attachment_make(Archive *archive, const GPtrArray *picks, char **json, GError **error)
{
    *json = NULL;
    const gboolean few = has_few_cases(archive, picks);
    if (!sql_check(archive, error))
        return FALSE;
    if (!few)
        return TRUE;

    /* A write past the end fails, and that stops the export. */
    const size_t room = (size_t)ATTACHMENT_MOST_MIB << 20;
    g_autofree char *text = g_malloc0(room + 1);
    FILE *stream = fmemopen(text, room, "w");
    if (!stream)
        g_error("out of memory");
    const gboolean exported = export_picks(archive, picks, EXPORT_JSON, stream, error);
    const gboolean fits = fflush(stream) == 0 && !ferror(stream);
    fclose(stream);
    if (exported && fits)
        *json = g_steal_pointer(&text);
    return exported;
}
