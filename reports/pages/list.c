#include "db/sql.h"
#include "reports/pages/runs.h"
#include "reports/render/functions.h"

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
    "         coalesce((SELECT ', open cases only' FROM run_fact "
    "                   WHERE run_id = ?1 AND name = 'routine.role' AND value = 'recheck'), '') || "
    "         coalesce(', excluded: ' || clip(excluded, 40), ''), 3) AS remarks "
    "FROM noted_run r, "
    "  (SELECT count(DISTINCT card_key) AS devices, "
    "     coalesce(min(CASE WHEN device_uuid NOT NULL OR driver NOT NULL THEN ordinal END), "
    "              min(ordinal)) AS foremost, "
    "     coalesce(sum((SELECT max(ordinal) + 1 FROM fft_case WHERE target_id = t.id)), 0) AS cases, "
    "     sum((SELECT count(*) FROM fft_case WHERE target_id = t.id "
    "          AND status IN ('failed', 'timeout', 'crashed', 'wrong'))) AS failed "
    "   FROM target t WHERE run_id = ?1) "
    "  LEFT JOIN target ON run_id = ?1 AND ordinal = foremost "
    "WHERE r.id = ?1";

/* Says once what every run has, of its host, libraries, device and driver. */
static void add_common(Page *page, Table *table)
{
    enum { FIRST_COLUMN = 3, LAST_COLUMN = 6 };
    g_autoptr(Prose) parts = prose_new();
    for (guint column = FIRST_COLUMN; column <= LAST_COLUMN; column++) {
        const char *text = table_take_common(table, column);
        if (text)
            prose_add(parts, "%s %s", table_column(table, column)->title, text);
    }
    g_autofree char *series = prose_join(parts, "; ", "; ");
    if (parts->len)
        page_add_heading(page, HEADING_TOPIC, "Every run: %s", series);
}

Page *runs_list(Archive *archive, const GPtrArray *picks, GError **error)
{
    g_autoptr(Page) page = page_new();
    Table *table =
        page_add_titled_table(page, "run|started (UTC)|label|host|libraries|device|driver|>cases|remarks");
    functions_add_wording(archive_connection(archive), NULL);
    const SqlJob job = sql_begin(archive, JOB_READ);
    for (guint i = 0; i < picks->len; i++) {
        sqlite3_stmt *row = sql_query(archive, line_query, "l", ((const Pick *)picks->pdata[i])->run_id);
        while (sql_step(archive, row))
            for (int column = 0; column < sqlite3_column_count(row); column++)
                table_add(table, cell_text(sql_text(row, column) ? sql_text(row, column) : ""));
    }
    add_common(page, table);
    return sql_end(archive, job, error) ? g_steal_pointer(&page) : NULL;
}
