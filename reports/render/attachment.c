#include "reports/render/attachment.h"

#include "db/exchange/export.h"
#include "db/sql.h"

/* An export holds a whole run in memory, so large ones are never begun. */
static gboolean may_fit(Archive *archive, const GPtrArray *picks)
{
    int64_t launches = 0;
    for (guint i = 0; i < picks->len; i++) {
        const GArray *ids = ((const Pick *)picks->pdata[i])->target_ids;
        for (guint j = 0; j < ids->len && launches <= ATTACHMENT_MOST_LAUNCHES; j++)
            launches += sql_integer(
                archive, "SELECT count(*) FROM fft_case JOIN attempt ON case_id = id WHERE target_id = ?",
                "l", g_array_index(ids, int64_t, j));
    }
    return launches <= ATTACHMENT_MOST_LAUNCHES;
}

gboolean attachment_make(Archive *archive, const GPtrArray *picks, char **json, GError **error)
{
    *json = NULL;
    const gboolean small = may_fit(archive, picks);
    if (!sql_check(archive, error))
        return FALSE;
    if (!small)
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
