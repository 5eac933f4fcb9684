-- name: engines
SELECT title, sig(median(CASE WHEN cached THEN cold END)) AS in_cache, sig(max(CASE WHEN cached THEN cold END)) AS most_in_cache,
       sig(median(CASE WHEN cached IS NOT TRUE THEN cold END)) AS beyond,
       CASE WHEN count(workspace_bytes) THEN sum(workspace_bytes > 0) || ' of ' || count(workspace_bytes) END AS with_workspace,
       bytes_label(nullif(max(workspace_bytes), 0)) AS workspace,
       sig(nullif(max(1.0 * workspace_bytes / traffic_bytes), 0), 2) AS of_data
FROM rate JOIN engine USING (engine_id) GROUP BY engine_id HAVING count(cold) + count(workspace_bytes) > 0
ORDER BY place LIMIT 100;

-- name: cold
SELECT title, sig(median(CASE WHEN cached THEN cold END)) AS in_cache, sig(median(CASE WHEN NOT cached THEN cold END)) AS beyond
FROM rate JOIN engine USING (engine_id) WHERE cold > 0 AND cached IS NOT NULL GROUP BY engine_id ORDER BY place LIMIT 1;

-- name: workspace
SELECT title, problem, bytes_label(workspace_bytes) AS bytes, sig(1.0 * workspace_bytes / traffic_bytes, 2) AS of_data
FROM rate JOIN engine USING (engine_id) WHERE workspace_bytes > 0 ORDER BY place, workspace_bytes DESC, case_id LIMIT 1;

-- Each engine's cases, thinned evenly to about thirty rows in all.
CREATE TABLE energy_case AS
SELECT *, row_number() OVER (PARTITION BY engine_id ORDER BY kind, precision, rank, points, case_id) - 1 AS position,
       1 + (count(*) OVER () - 1) / 30 AS step
FROM (SELECT * FROM rate WHERE joules > 0 UNION ALL SELECT * FROM convolution_rate WHERE joules > 0);

-- name: energy_engines
SELECT engine_id, title FROM engine WHERE engine_id IN (SELECT engine_id FROM energy_case) ORDER BY place LIMIT 30;

-- name: energy_cases
SELECT problem, sig(1e3 * joules / batch, 2) AS millijoules, sig(watts, 2) AS watts,
       sig(flops / joules / 1e9, 2) AS efficiency
FROM energy_case WHERE engine_id = :engine_id AND position % step = 0 ORDER BY position;

-- name: energy
SELECT title, problem, sig(flops / joules / 1e9, 2) AS efficiency, step > 1 AS thinned,
       count(*) OVER (PARTITION BY engine_id) > 1 AS several
FROM energy_case JOIN engine USING (engine_id) ORDER BY place, flops / joules DESC, case_id LIMIT 1;
