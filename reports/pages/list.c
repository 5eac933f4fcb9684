#include "reports/pages/grid.h"
#include "reports/pages/runs.h"

/* The tally looks cases up in indexes and walks through none that are ok. An imported run has no finishing
 * time, and is whole all the same. */
static const char line_query[] =
    "SELECT substr(uuid, 1, 8) AS run, "
    "  coalesce(replace(substr(started, 1, 16), 'T', ' '), '-') AS 'started (UTC)', "
    "  clip(label, 40) AS label, clip(host, 24) AS host, "
    "  (SELECT clip(group_concat(backend || coalesce(' ' || library_version, ''), ', '), 70) "
    "   FROM target a WHERE run_id = ?1 AND NOT EXISTS (SELECT 1 FROM target b WHERE run_id = ?1 "
    "     AND b.ordinal < a.ordinal AND b.backend = a.backend AND b.library_version IS a.library_version)) "
    "    AS libraries, "
    "  clip(device, 32) || coalesce(' +' || nullif(devices - 1, 0), '') AS device, "
    "  clip(driver, 16) AS driver, cases, "
    "  substr(coalesce(', ' || nullif(failed, 0) || ' failed', '') || "
    "         CASE WHEN source != 'fftlab' THEN ', imported: ' || source "
    "              WHEN finished IS NULL THEN ', unfinished' ELSE '' END || "
    "         coalesce((SELECT ', suspects only' FROM run_fact "
    "                   WHERE run_id = ?1 AND name = 'routine.role' AND value = 'recheck'), '') || "
    "         coalesce(', excluded: ' || clip(excluded, 40), ''), 3) AS remarks "
    "FROM noted_run r, "
    "  (SELECT count(DISTINCT coalesce(device_uuid, device)) AS devices, "
    "     coalesce(min(CASE WHEN backend != 'fftw' THEN ordinal END), min(ordinal)) AS foremost, "
    "     coalesce(sum((SELECT max(ordinal) + 1 FROM fft_case WHERE target_id = t.id)), 0) AS cases, "
    "     sum((SELECT count(*) FROM fft_case WHERE target_id = t.id "
    "          AND status IN ('failed', 'timeout', 'crashed', 'wrong'))) AS failed "
    "   FROM target t WHERE run_id = ?1) "
    "  LEFT JOIN target ON run_id = ?1 AND ordinal = foremost "
    "WHERE r.id = ?1";

gboolean runs_list(Archive *archive, const GPtrArray *picks, FILE *stream, GError **error)
{
    g_autoptr(GPtrArray) cells = strings_new(NULL);
    grid_prepare(archive);
    const SqlJob job = sql_begin(archive, JOB_READ);
    for (guint i = 0; i < picks->len; i++) {
        const Pick *pick = g_ptr_array_index(picks, i);
        grid_add_rows(archive, sql_query(archive, line_query, "l", pick->run_id), cells);
    }
    if (!sql_end(archive, job, error))
        return FALSE;
    page_table(&(Page){.stream = stream}, "lllllllrl", cells);
    return TRUE;
}
