-- name: sides
SELECT CASE WHEN min(usual) THEN listing(DISTINCT s.library) ELSE 'GPU libraries' END AS gpu_side,
       (SELECT CASE count(DISTINCT library) WHEN 1 THEN library ELSE 'the CPU' END FROM rival) AS cpu_side,
       (SELECT max(tunes) FROM rival) AS any_tunes
FROM headline JOIN systems s ON s.id = system_id GROUP BY 'all';

-- name: headlines
SELECT * FROM headline ORDER BY system_id LIMIT 40;

-- name: headline
SELECT *, rivals > 1 AS contested FROM headline ORDER BY system_id LIMIT 1;

-- name: gpus
SELECT system_id, h.name, library, cpu, system_id IN prominent AS prominent
FROM headline h JOIN systems s ON s.id = system_id WHERE paper ORDER BY system_id;

-- name: sizes
SELECT points, size FROM column_size WHERE system_id = :system_id AND method = 'steady' ORDER BY points;

-- name: routes
SELECT route, title FROM route WHERE route IN (SELECT route FROM speedup WHERE system_id = :system_id AND paper) ORDER BY route;

-- name: cell
SELECT digits(gpu_ms, gpu_noise) AS gpu_ms, digits(ratio, noise) AS ratio FROM speedup
WHERE system_id = :system_id AND paper AND route = :route AND points = :points LIMIT 1;

-- Those that are ever the fastest are never left out for want of room.
-- name: rivals
SELECT *, row_number() OVER (PARTITION BY release, build ORDER BY rival_id) = 1 AS opens,
       min(rival_id) OVER (PARTITION BY release, build) AS first_id
FROM (SELECT rival_id, release, coalesce(plural(r.threads, 'thread'), 'Threads unknown') AS threads,
             substr(build || CASE WHEN NOT tunes THEN '' WHEN min(tuned) THEN ', tuned' WHEN max(tuned) THEN ', partly tuned'
                                  ELSE ', not tuned' END, 3) AS build
      FROM pair JOIN rival r USING (rival_id) WHERE system_id = :system_id AND paper
      GROUP BY rival_id ORDER BY max(fastest) DESC, rival_id LIMIT 8)
ORDER BY first_id, rival_id;

-- name: cpu_cell
SELECT digits(cpu_ms, cpu_noise) AS cpu_ms, fastest FROM pair
WHERE system_id = :system_id AND paper AND rival_id = :rival_id AND points = :points LIMIT 1;

-- Six series of each of the first three GPUs, and two of the others. Page one may take the first two.
CREATE TABLE shown AS
SELECT *, place <= 2 AND system_id = (SELECT min(system_id) FROM headline) AND EXISTS (SELECT 1 FROM question WHERE topic = 'pays') AS front
FROM (SELECT *, dense_rank() OVER (ORDER BY system_id) AS gpu_place FROM series) WHERE place <= 2 + 4 * (gpu_place <= 3);

-- Judging takes time, so only the series that are shown are judged.
CREATE TABLE series_lead AS
SELECT series_id, route, c.points, leads, ratio FROM series_case c JOIN judged_speedup USING (case_id)
WHERE series_id IN (SELECT series_id FROM shown);

-- The GPU `pays` from the least length at which, and at every larger one, it is judged faster.
CREATE TABLE crossover AS
WITH step AS (
    SELECT *, ratio > 1 AS seems_ahead, min(leads) OVER (PARTITION BY series_id, route ORDER BY points DESC) AS stays_ahead
    FROM series_lead),
found AS (
    SELECT series_id, route, min(points) AS low, min(CASE WHEN stays_ahead THEN points END) AS pays, sum(leads) AS leads,
           max(seems_ahead) AS seems_ahead
    FROM step GROUP BY series_id, route)
SELECT *, CASE WHEN pays = low THEN 'at every length' WHEN pays THEN 'from ' || size_label(pays)
               WHEN leads THEN 'only at ' || plural(leads, 'length')
               WHEN seems_ahead THEN 'not beyond noise' ELSE 'at no length' END AS verdict
FROM found;
CREATE INDEX crossover_by_series ON crossover (series_id, route);

-- name: placings
SELECT DISTINCT front FROM shown ORDER BY front DESC;

-- name: shown_series
SELECT series_id, name, family, amount, lengths, row_number() OVER (PARTITION BY system_id ORDER BY place) = 1 AND NOT front AS opens
FROM shown JOIN systems s ON s.id = system_id WHERE front = :front ORDER BY series_id LIMIT 40;

CREATE TABLE timed_route AS SELECT * FROM route WHERE route IN (SELECT route FROM speedup);

-- name: all_routes
SELECT route, title, brief FROM timed_route ORDER BY route;

-- name: crossing
SELECT verdict FROM crossover WHERE series_id = :series_id AND route = :route;

-- Who set the pace, over each stretch of lengths.
-- name: pacers
WITH paced AS (
    SELECT c.points, rival_id, row_number() OVER (ORDER BY c.points) - row_number() OVER (PARTITION BY rival_id ORDER BY c.points) AS stretch
    FROM series_case c JOIN pair USING (case_id) WHERE series_id = :series_id AND fastest)
SELECT library || coalesce(' on ' || plural(threads, 'thread'), '') || coalesce(' (' || nullif(planner, 'estimate') || ')', '') AS pacer,
       size_label(min(points)) || CASE WHEN count(*) > 1 THEN ' to ' || size_label(max(points)) ELSE '' END AS lengths
FROM paced JOIN rival USING (rival_id) GROUP BY rival_id, stretch ORDER BY min(points);

-- name: paced_series
SELECT series_id, name, family, amount FROM shown JOIN systems s ON s.id = system_id WHERE gpu_place = 1 AND place <= 2 ORDER BY place;

-- name: panels
SELECT series_id, clip(name, 26) || CASE WHEN reference AND length(name) > 26 THEN ' (reference)' ELSE '' END || ', ' || amount ||
       CASE WHEN family = 'r2c single out' THEN '' ELSE ', ' || family END AS title
FROM shown JOIN systems s ON s.id = system_id WHERE place <= 2 AND front = :front ORDER BY series_id LIMIT 6;

-- name: ratios
SELECT log2(c.points) AS x, ratio AS y FROM series_case c JOIN speedup USING (case_id)
WHERE series_id = :series_id AND route = :route ORDER BY c.points;

CREATE TABLE other AS
SELECT s.system_id, rival_id, tuned, route, ratio, s.problem, kind || ' ' || precision AS family FROM speedup s JOIN tried USING (case_id)
WHERE NOT paper AND case_id NOT IN (SELECT case_id FROM series_case JOIN shown USING (series_id) WHERE family = 'r2c single out' AND place <= 2);
CREATE INDEX other_by_system ON other (system_id);

-- name: few_others
SELECT 1 WHERE (SELECT count(DISTINCT system_id) FROM other) <= 4;

-- name: other_gpus
SELECT system_id, name, listing(rival || ' in ' || cases) AS winners FROM (
    SELECT system_id, CASE WHEN tuned THEN tuned_title ELSE title END AS rival, plural(count(*), 'case') AS cases
    FROM other JOIN rival USING (rival_id) WHERE route = 3 GROUP BY system_id, rival_id, tuned ORDER BY system_id, count(*) DESC, rival_id, tuned)
JOIN systems s ON s.id = system_id GROUP BY system_id ORDER BY system_id LIMIT 24;

-- A few cases get a row each.
-- name: families
SELECT CASE WHEN (SELECT count(*) FROM other WHERE system_id = :system_id AND route = 3) <= 12 THEN problem ELSE family END AS label,
       sum(route = 3) AS cases,
       sig(geomean(CASE route WHEN 1 THEN ratio END), 2) AS pageable, sig(geomean(CASE route WHEN 2 THEN ratio END), 2) AS pinned,
       CASE WHEN sum(route = 3) > 1 THEN sig(min(CASE route WHEN 3 THEN ratio END), 2) END AS least,
       sig(geomean(CASE route WHEN 3 THEN ratio END), 2) AS alone,
       CASE WHEN sum(route = 3) > 1 THEN sig(max(CASE route WHEN 3 THEN ratio END), 2) END AS most
FROM other WHERE system_id = :system_id GROUP BY label;

-- name: unpaired
SELECT * FROM (SELECT listing(name) AS names FROM systems WHERE gpu AND NOT reference
               AND id IN (SELECT system_id FROM steady) AND id NOT IN (SELECT system_id FROM pair))
WHERE names IS NOT NULL;

-- The cases of the first GPU, where it has no series. The largest come first.
CREATE TABLE lone AS
SELECT case_id, p.problem, cpu_ms, cpu_noise, log2(p.points * batch) AS x, row_number() OVER (ORDER BY traffic_bytes DESC, case_id) AS place
FROM pair p JOIN tried USING (case_id)
WHERE fastest AND p.system_id = (SELECT min(system_id) FROM headline) AND p.system_id NOT IN (SELECT system_id FROM series);

-- name: lone_cases
SELECT case_id, problem, duration(cpu_ms, cpu_noise) AS cpu_time, (SELECT nullif(max(count(*) - 8, 0), 0) FROM lone) AS more
FROM lone WHERE place <= 8 ORDER BY place;

-- name: lone_cell
SELECT digits(ratio, noise) AS ratio, leads FROM judged_speedup WHERE case_id = :case_id AND route = :route;

-- name: lone_ratios
SELECT x, ratio AS y FROM lone JOIN speedup USING (case_id) WHERE route = :route;

-- name: many_lone
SELECT 1 FROM lone WHERE place = 3;

-- The dearest route on which the GPU pays: in a series, that of the headline's problem if it can, or else on that problem.
-- name: payoff
WITH first_series AS (
    SELECT * FROM series WHERE system_id = :system_id AND place <= 2
    ORDER BY series_id NOT IN (SELECT series_id FROM series_case JOIN showdown USING (case_id)), place LIMIT 1),
gain AS (
    SELECT route, verdict || CASE WHEN pays = low THEN ' from ' || lengths ELSE '' END || ' points' ||
           CASE WHEN batch > 1 THEN ' in batches of ' || batch ELSE '' END AS reach
    FROM first_series JOIN crossover USING (series_id) WHERE pays
    UNION ALL SELECT s.route, 'at ' || :subject FROM showdown h JOIN judged_speedup s USING (case_id)
    WHERE h.system_id = :system_id AND s.leads AND NOT EXISTS (SELECT 1 FROM first_series))
SELECT coalesce((SELECT 'pays ' || reach || CASE route WHEN 1 THEN ', even with the copies' WHEN 2 THEN ', with pinned copies'
                                                       ELSE ', for data that stays on it' END
                 FROM gain WHERE route <= 3 ORDER BY route LIMIT 1), 'has no clear lead at ' || :subject) AS words;
