-- A GPU's case beside a host library's on the same problem in the same run, so the two always share a host.
CREATE TABLE pair AS
SELECT g.system_id, g.run_id, g.points, g.kind, g.precision, g.problem, c.system_id AS cpu_id, c.threads, c.planner,
       g.case_id IN (SELECT case_id FROM paper_case WHERE placement = 'out') AS paper, g.case_id, g.ms, g.noise,
       c.ms AS cpu_ms, c.noise AS cpu_noise,
       c.case_id IN tuned_case AS tuned, c.ms / min(c.ms) OVER (PARTITION BY g.case_id) AS cpu_lag
FROM steady g CROSS JOIN steady c ON c.problem = g.problem AND c.run_id = g.run_id AND c.signal IS g.signal
WHERE g.gpu AND g.latest AND c.on_host AND g.ms > 0 AND c.ms > 0;

-- A contest is a GPU against one setup of such a library. `rival` states all that the speed-up depends on. Setups may have run
-- different problems, so the strongest is the one that lags least behind the others on its own.
CREATE TABLE contest AS
SELECT row_number() OVER (ORDER BY p.system_id, paper, cpu_id, threads, planner) AS contest_id,
       p.system_id, paper, cpu_id, threads, planner, s.card AS cpu, s.library AS cpu_library,
       row_number() OVER (PARTITION BY p.system_id, paper
                          ORDER BY geomean(cpu_lag), count(*) DESC, cpu_id, threads, planner) = 1 AS strongest,
       coalesce(plural(threads, 'thread'), 'threads unknown') || ', ' || coalesce(planner, 'unknown') || ' planner, ' ||
       CASE total(tuned) WHEN 0 THEN 'not tuned' WHEN count(*) THEN 'tuned'
            ELSE 'tuned in ' || sum(tuned) || ' of ' || count(*) || ' cases' END || ', SIMD ' ||
       coalesce((SELECT clip(value, 30) FROM target_fact WHERE target_id = s.target_id AND name = 'simd'),
                'unknown') AS rival
FROM pair p JOIN systems s ON s.id = cpu_id GROUP BY p.system_id, paper, cpu_id, threads, planner;

CREATE TABLE route (route INTEGER PRIMARY KEY, title, upload, download);
INSERT INTO route VALUES (1, 'Transform alone', NULL, NULL), (2, 'With pinned copies', 'upload_pinned', 'download_pinned'),
                         (3, 'With pageable copies', 'upload', 'download');

-- A ratio is taken to be good to 1% at best, and to 10% where a side had only one launch.
CREATE TABLE speedup AS
SELECT *, cpu_ms / gpu_ms AS ratio, coalesce(max(cpu_noise + gpu_noise, 0.01), 0.1) AS noise FROM (
    SELECT contest_id, p.system_id, p.paper, points, kind, precision, route, cpu_ms, cpu_noise,
           p.ms + coalesce(u.median_ms + d.median_ms, 0) AS gpu_ms,
           (p.ms * p.noise + coalesce(u.high_ms - u.low_ms + d.high_ms - d.low_ms, 0) / 2) /
               (p.ms + coalesce(u.median_ms + d.median_ms, 0)) AS gpu_noise
    FROM pair p JOIN contest c ON (c.system_id, c.paper, c.cpu_id) = (p.system_id, p.paper, p.cpu_id)
                              AND c.threads IS p.threads AND c.planner IS p.planner
    CROSS JOIN route
    LEFT JOIN summary u ON u.case_id = p.case_id AND u.phase = upload
    LEFT JOIN summary d ON d.case_id = p.case_id AND d.phase = download
    WHERE upload IS NULL OR u.median_ms + d.median_ms IS NOT NULL);
CREATE INDEX speedup_by_contest ON speedup (contest_id, route, points);

-- The GPU pays from the least length at which, and at every larger one, it leads by more than the noise.
CREATE TABLE payoff AS
SELECT contest_id, route, min(points) AS low, max(points) AS high,
       (SELECT min(points) FROM speedup w WHERE (w.contest_id, w.route) = (s.contest_id, s.route)
        AND points > (SELECT coalesce(max(points), 0) FROM speedup l
                      WHERE (l.contest_id, l.route) = (s.contest_id, s.route) AND ratio <= 1 + noise)) AS pays
FROM speedup s WHERE paper GROUP BY contest_id, route;

-- name: sides
SELECT CASE WHEN min(usual) THEN listing(DISTINCT library) ELSE 'GPU libraries' END AS gpu_side,
       CASE count(DISTINCT cpu_library) WHEN 1 THEN cpu_library ELSE 'the CPU' END AS cpu_side
FROM contest JOIN systems s ON s.id = system_id GROUP BY 'all';

-- name: gpus
SELECT s.id AS system_id, name, library, style, s.id IN prominent AS prominent, contest_id, cpu, rival
FROM systems s JOIN contest ON system_id = s.id WHERE paper AND strongest ORDER BY s.id;

-- name: rivals
SELECT listing(rival) AS rivals FROM (SELECT DISTINCT '“' || rival || '”' AS rival FROM contest WHERE paper AND strongest);

-- name: sizes
SELECT points, size FROM column_size WHERE system_id = :system_id AND method = 'steady' ORDER BY points;

-- name: contests
SELECT contest_id, cpu_library, rival FROM contest WHERE system_id = :system_id AND paper ORDER BY contest_id LIMIT 6;

-- name: routes
SELECT route, title, CASE WHEN pays IS NULL THEN 'not at ' || size_label(high)
                          WHEN pays = low THEN '≤ ' || size_label(low) ELSE size_label(pays) END AS pays
FROM route JOIN payoff USING (route) WHERE contest_id = :contest_id ORDER BY route;

-- name: cell
SELECT digits(gpu_ms, gpu_noise) AS gpu_ms, digits(ratio, noise) AS ratio FROM speedup
WHERE contest_id = :contest_id AND route = :route AND points = :points LIMIT 1;

-- name: cpu_cell
SELECT digits(cpu_ms, cpu_noise) AS cpu_ms FROM speedup
WHERE contest_id = :contest_id AND route = 1 AND points = :points LIMIT 1;

-- name: panels
SELECT route, title FROM route WHERE route IN (SELECT route FROM speedup WHERE paper) ORDER BY route;

-- name: ratios
SELECT log2(points) AS x, ratio FROM speedup WHERE contest_id = :contest_id AND route = :route ORDER BY points;

-- name: few_others
SELECT 1 WHERE (SELECT count(*) FROM contest WHERE NOT paper AND strongest) <= 4;

-- name: other_contests
SELECT contest_id, name, cpu_library, rival FROM contest JOIN systems s ON s.id = system_id
WHERE NOT paper AND (strongest OR (SELECT count(*) FROM contest WHERE NOT paper) <= 6) ORDER BY contest_id LIMIT 24;

-- name: families
SELECT kind || ' ' || precision AS family, sum(route = 1) AS cases,
       sig(min(CASE route WHEN 1 THEN ratio END), 2) AS least, sig(max(CASE route WHEN 1 THEN ratio END), 2) AS most,
       sig(geomean(CASE route WHEN 1 THEN ratio END), 2) AS alone,
       sig(geomean(CASE route WHEN 2 THEN ratio END), 2) AS pinned,
       sig(geomean(CASE route WHEN 3 THEN ratio END), 2) AS pageable
FROM speedup WHERE contest_id = :contest_id GROUP BY kind, precision;

-- name: headline
SELECT name, reference, cpu_library, rival, size_label(p.high) AS size, digits(a.ratio, a.noise) AS alone, digits(b.ratio, b.noise) AS copied,
       size_label(p.pays) AS pays, p.pays = p.low AS always, size_label(p.low) AS smallest
FROM contest c JOIN systems s ON s.id = c.system_id JOIN payoff p ON p.contest_id = c.contest_id AND p.route = 3
JOIN speedup a ON a.contest_id = c.contest_id AND a.route = 1 AND a.points = p.high
JOIN speedup b ON b.contest_id = c.contest_id AND b.route = 3 AND b.points = p.high
WHERE strongest ORDER BY s.id LIMIT 1;

-- Where the user's GPU has no such headline, its other problems give one.
-- name: other_headline
SELECT name, cpu_library, rival, plural(count(*), 'case') AS cases, sig(geomean(ratio), 2) AS alone
FROM contest c JOIN systems s ON s.id = c.system_id JOIN speedup USING (contest_id)
WHERE strongest AND route = 1 AND NOT reference AND c.system_id NOT IN (SELECT system_id FROM contest WHERE paper)
GROUP BY contest_id ORDER BY contest_id LIMIT 1;

-- name: unpaired
SELECT * FROM (SELECT listing(name) AS names FROM systems WHERE gpu AND NOT reference
               AND id IN (SELECT system_id FROM steady) AND id NOT IN (SELECT system_id FROM contest))
WHERE names IS NOT NULL;
