-- The GPU against the CPU of its own host. Page one's speed-up is a row of `headline`.

CREATE TABLE host_time AS
SELECT run_id, problem, signal, case_id AS cpu_case_id, system_id AS cpu_id, threads, planner, ms AS cpu_ms, noise AS cpu_noise,
       launch_series, case_id IN tuned_case AS tuned, dense_rank() OVER (ORDER BY system_id, threads, planner) AS rival_id,
       row_number() OVER (PARTITION BY run_id, problem, signal ORDER BY ms, case_id) = 1 AS fastest
FROM steady JOIN launched USING (case_id, phase) WHERE on_host AND ms > 0;
CREATE UNIQUE INDEX host_time_by_case ON host_time (cpu_case_id);
CREATE INDEX host_time_by_problem ON host_time (problem, run_id);

-- A GPU's case beside a host library's on the same problem in the same run, so the two always share a host.
CREATE TABLE pair AS
SELECT g.system_id, g.run_id, g.case_id, g.problem, g.points, cpu_case_id, cpu_id, c.threads, c.planner, cpu_ms, cpu_noise, tuned,
       g.case_id IN (SELECT case_id FROM paper_case WHERE placement = 'out') AS paper, rival_id, fastest
FROM steady g CROSS JOIN host_time c ON c.problem = g.problem AND c.run_id = g.run_id AND c.signal IS g.signal
WHERE g.gpu AND g.latest AND g.ms > 0 ORDER BY g.case_id;
CREATE INDEX pair_by_case ON pair (case_id);
CREATE INDEX pair_of_paper ON pair (system_id, points) WHERE paper;

-- A rival is a host library with one choice of threads and planner. Its title states all that its time depends on.
-- A library in another's place has neither that one's planners nor its tuning.
CREATE TABLE rival AS
WITH described AS (
    SELECT rival_id, s.card AS cpu, s.card_id, s.library, threads, planner, coalesce(s.library = d.title AND d.tunes, 0) AS tunes,
           s.library || coalesce(' ' || clip(s.library_version, 20), '') AS release,
           CASE WHEN s.library IS d.title THEN coalesce(', ' || planner || ' planner', '') ELSE '' END ||
           coalesce(', SIMD ' || (SELECT clip(value, 30) FROM target_fact WHERE target_id = s.target_id AND name = 'simd'), '') AS build
    FROM pair JOIN systems s ON s.id = cpu_id LEFT JOIN shipped d USING (backend) GROUP BY rival_id),
opened AS (SELECT *, library || ' (' || coalesce(plural(threads, 'thread'), 'threads unknown') || build AS opening FROM described)
SELECT *, opening || CASE WHEN tunes THEN ', not tuned)' ELSE ')' END AS title, opening || ', tuned)' AS tuned_title FROM opened;
CREATE UNIQUE INDEX rival_by_id ON rival (rival_id);

-- The ways to count a GPU's time, the dearest first.
CREATE TABLE route (route INTEGER PRIMARY KEY, title, brief, transform, upload, download);
INSERT INTO route VALUES
    (1, 'With pageable copies', 'Pageable copies', 'execute', 'upload', 'download'),
    (2, 'With pinned copies', 'Pinned copies', 'execute', 'upload_pinned', 'download_pinned'),
    (3, 'Transform alone', 'No copies', 'execute', NULL, NULL),
    (4, 'Alone, from a CUDA graph', 'From a graph', 'execute_graph', NULL, NULL);

-- Each case against the fastest rival on that very problem. `noise` only sets the digits of a ratio, which is shown to
-- 1% at best, and to 10% after one launch.
CREATE TABLE speedup AS
SELECT *, cpu_ms / gpu_ms AS ratio, coalesce(max(cpu_noise + spread_ms / gpu_ms, 0.01), 0.1) AS noise,
       spread_ms / gpu_ms AS gpu_noise FROM (
    SELECT p.*, route, t.median_ms + coalesce(u.median_ms + d.median_ms, 0) AS gpu_ms,
           CASE WHEN t.launches > 1 AND coalesce(min(u.launches, d.launches) > 1, 1)
                THEN (t.high_ms - t.low_ms + coalesce(u.high_ms - u.low_ms + d.high_ms - d.low_ms, 0)) / 2 END AS spread_ms
    FROM pair p CROSS JOIN route CROSS JOIN summary t ON t.case_id = p.case_id AND t.phase = transform
    LEFT JOIN summary u ON u.case_id = p.case_id AND u.phase = upload
    LEFT JOIN summary d ON d.case_id = p.case_id AND d.phase = download
    WHERE fastest AND (upload IS NULL OR u.median_ms + d.median_ms IS NOT NULL))
WHERE gpu_ms > 0;
CREATE INDEX speedup_by_case ON speedup (case_id, route);
CREATE INDEX speedup_of_paper ON speedup (system_id, points) WHERE paper;

-- The GPU `leads` if the sum of the route's phases in each launch is shorter than the rival's time, beyond noise.
CREATE VIEW judged_speedup AS
SELECT s.*, CASE WHEN ratio > 1 THEN verdict(
           (SELECT launch_series FROM host_time h WHERE h.cpu_case_id = s.cpu_case_id),
           (SELECT series(t.ms + CASE WHEN upload IS NULL THEN 0 ELSE (
                        SELECT u.median_ms + d.median_ms FROM timing u JOIN timing d USING (case_id, launch)
                        WHERE case_id = t.case_id AND launch = t.launch AND u.phase = upload AND d.phase = download) END, disturbed)
            FROM launch_time t WHERE t.case_id = s.case_id AND t.phase = transform), 0) END IS 'faster' AS leads
FROM speedup s JOIN route USING (route);

-- A series is the lengths of one 1-D transform at one batch: the paper's, and any other with four or more.
CREATE TABLE series_case AS
WITH member AS (
    SELECT p.system_id, case_id, p.points, paper, kind, precision, placement, batch,
           dense_rank() OVER (ORDER BY p.system_id, (kind, precision, placement) <> ('r2c', 'single', 'out'),
                                       kind, precision, placement, batch) AS series_id,
           row_number() OVER (PARTITION BY p.system_id, p.problem ORDER BY paper DESC, case_id) AS choice
    FROM pair p JOIN tried USING (case_id) WHERE fastest AND rank = 1 AND variant IS NULL)
SELECT * FROM member WHERE choice = 1
AND series_id IN (SELECT series_id FROM member WHERE choice = 1 GROUP BY series_id HAVING max(paper) OR count(*) >= 4);

CREATE TABLE series AS
SELECT series_id, system_id, batch, kind || ' ' || precision || ' ' || placement AS family,
       CASE batch WHEN 1 THEN 'one transform' ELSE 'a batch of ' || batch END AS amount,
       size_label(min(points)) || CASE WHEN count(*) > 1 THEN ' to ' || size_label(max(points)) ELSE '' END AS lengths,
       row_number() OVER (PARTITION BY system_id ORDER BY series_id) AS place
FROM series_case GROUP BY series_id;
CREATE INDEX series_by_system ON series (system_id);

-- Each GPU's speed-up on its longest transform of the paper's, or else on its largest problem. A side's share is
-- of the fastest copy in its own memory that the same run measured.
CREATE TABLE showdown AS
WITH ordered AS (
    SELECT case_id, row_number() OVER (PARTITION BY s.system_id ORDER BY paper DESC, traffic_bytes DESC, case_id) AS choice
    FROM speedup s JOIN tried USING (case_id) WHERE route = 3),
chosen AS (
    SELECT s.*, card_id, traffic_bytes, reference, choice
    FROM ordered CROSS JOIN speedup s USING (case_id) CROSS JOIN tried USING (case_id) WHERE choice = 1 AND route = 3),
bounded AS (
    SELECT c.*, (SELECT max(gbs) FROM ceiling WHERE run_id = c.run_id AND card_id = c.card_id AND name = 'device_copy') AS gpu_ceiling_gbs,
           (SELECT max(gbs) FROM ceiling WHERE run_id = c.run_id AND card_id = r.card_id AND name = 'host_copy') AS cpu_ceiling_gbs
    FROM chosen c JOIN rival r USING (rival_id) WHERE choice = 1)
SELECT *, traffic_bytes / gpu_ms / 1e6 / gpu_ceiling_gbs AS gpu_share, traffic_bytes / cpu_ms / 1e6 / cpu_ceiling_gbs AS cpu_share
FROM bounded;

-- The rivals on that problem, and what the run left untried there.
CREATE TABLE opposition AS
SELECT s.system_id, s.run_id, p.tuned, p.cpu_ms / s.cpu_ms AS behind, r.* FROM showdown s JOIN pair p USING (case_id) JOIN rival r ON r.rival_id = p.rival_id;
CREATE INDEX opposition_by_system ON opposition (system_id);

-- Tuning is not likely to lift a library that takes over twice the best time.
CREATE TABLE remedy AS
SELECT system_id, 1 AS position, 'measure ' || title || ' in the same run (docs/backends.md)' AS remedy FROM showdown s, shipped
WHERE on_host AND NOT distributed AND title NOT IN (SELECT library FROM opposition WHERE system_id = s.system_id)
UNION ALL SELECT system_id, 2, 'tune ' || library || ' (fftlab tune)' FROM opposition WHERE tunes
          GROUP BY system_id, library HAVING min(behind) <= 2 AND NOT max(tuned OR coalesce(planner, 'estimate') <> 'estimate')
UNION ALL SELECT system_id, 3, 'use every core (--threads all)' FROM opposition f GROUP BY system_id
          HAVING max(threads) < (SELECT value FROM run_fact WHERE run_id = f.run_id AND name = 'cpu_usable_cores')
ORDER BY system_id, position;

-- The same in words, a row for each GPU, the user's own first. `copied`, `pinned`, `alone` and `ceilings` are
-- ratios, and the shares are in per cent. `shares` and `caution` are whole sentences, or NULL.
-- The CPU is far from its ceiling under a quarter of it, unless the GPU is about as far from its own.
CREATE TABLE headline AS
WITH worded AS (
    SELECT h.system_id, h.reference, s.name, paper, r.cpu,
           CASE WHEN paper THEN size_label(points) || ' points' ELSE problem END AS subject,
           CASE WHEN tuned THEN tuned_title ELSE r.title END AS rival,
           (SELECT count(*) FROM pair WHERE case_id = h.case_id) AS rivals,
           (SELECT digits(ratio, noise) FROM speedup WHERE case_id = h.case_id AND route = 1) AS copied,
           (SELECT digits(ratio, noise) FROM speedup WHERE case_id = h.case_id AND route = 2) AS pinned,
           digits(ratio, noise) AS alone, sig(100 * gpu_share, 2) AS gpu_share, sig(100 * cpu_share, 2) AS cpu_share,
           sig(gpu_ceiling_gbs / cpu_ceiling_gbs, 2) AS ceilings, h.cpu_share < 0.25 AND h.gpu_share > 1.25 * h.cpu_share AS flatters,
           (SELECT listing(remedy) FROM remedy WHERE system_id = h.system_id) AS remedy
    FROM showdown h JOIN systems s ON s.id = h.system_id JOIN rival r USING (rival_id))
SELECT *, coalesce('In the transform alone the GPU reaches ' || gpu_share || '% of its memory ceiling, and the CPU ' || cpu_share || '% of its own.',
                   'That run did not measure both memory ceilings, so it cannot say how well each side is used.') AS shares,
       CASE WHEN flatters THEN 'The ratio flatters the GPU, whose ceiling is only ' || ceilings || ' times the CPU’s. ' ||
            coalesce('For a fairer one, ' || remedy || '.', 'Quote the two ratios together, or measure a faster CPU library.') END AS caution
FROM worded ORDER BY system_id;
