-- The least traffic is that of contiguous data. Layouts have a section of their own.
DELETE FROM rate WHERE layout IS NOT NULL;
UPDATE engine SET cases = (SELECT count(*) FROM rate WHERE engine_id = engine.engine_id);
DELETE FROM engine WHERE cases = 0;

-- The user's cases are listed if they fill less than a page. Otherwise they are summed up, as reference data always is.
CREATE TABLE listed_engine AS
SELECT engine_id FROM engine WHERE NOT reference AND (SELECT sum(cases) FROM engine WHERE NOT reference) <= 40;

-- name: any
SELECT 1 FROM engine;

-- name: strided
SELECT 1 FROM steady WHERE layout IS NOT NULL AND latest LIMIT 1;

-- name: listed
SELECT engine_id, title FROM engine WHERE engine_id IN listed_engine ORDER BY place;

-- name: cases
SELECT problem, digits(ms, noise) AS ms, digits(gflops, noise) AS gflops, digits(gbs, noise) AS gbs,
       sig(100 * share, CASE WHEN share < 0.995 THEN 2 ELSE 3 END) AS share, cached
FROM rate WHERE engine_id = :engine_id ORDER BY kind, precision, placement, rank, points, shape, batch;

-- Three engines get a row for each rank and precision.
-- name: summed
SELECT engine_id, title, row_number() OVER (ORDER BY place) <= 3 AS detailed
FROM engine WHERE engine_id NOT IN listed_engine ORDER BY place LIMIT 100;

-- name: groups
SELECT CASE WHEN :detailed THEN rank || '-D ' || precision ELSE 'all' END AS family, count(*) AS cases,
       sum(cached) AS in_cache, sig(median(gflops)) AS gflops, sig(max(gflops)) AS best_gflops,
       sig(100 * median(CASE WHEN cached IS NOT TRUE THEN share END), 2) AS share,
       sig(100 * max(CASE WHEN cached IS NOT TRUE THEN share END), 2) AS best_share
FROM rate WHERE engine_id = :engine_id GROUP BY family ORDER BY min(rank), min(instr('half single double', precision));

-- name: nearest
SELECT title, e.reference, plural(count(*), 'case') AS cases, count(*) > 1 AS several, problem,
       sig(100 * max(share), 2) AS best, sig(100 * median(share), 2) AS middle, sig(gflops) AS gflops,
       (SELECT plural(nullif(count(*), 0), 'more case') FROM rate
        WHERE engine_id = e.engine_id AND NOT cached AND share IS NULL) AS unshared,
       (SELECT count(*) FROM ladder l WHERE l.reference <= e.reference) AS has_ladder
FROM rate JOIN engine e USING (engine_id) WHERE share > 0 AND NOT cached GROUP BY engine_id ORDER BY place LIMIT 1;

-- name: all_cached
SELECT 1 FROM rate GROUP BY 'all' HAVING min(coalesce(cached, 0));

-- name: panels
SELECT engine_id, heading FROM rate JOIN engine USING (engine_id) WHERE share > 0 AND engine_id NOT IN listed_engine
GROUP BY engine_id HAVING count(*) > 12 ORDER BY place LIMIT 4;

-- name: precisions
SELECT DISTINCT precision, CASE precision WHEN 'single' THEN 1 WHEN 'double' THEN 2 ELSE 3 END AS style
FROM rate WHERE engine_id = :engine_id ORDER BY style;

-- Points that would be drawn on top of each other are drawn once.
-- name: points
SELECT DISTINCT round(log2(points) * 8) / 8 AS x, CASE WHEN cached THEN round(200 * share) / 2 END AS in_cache,
       CASE WHEN cached THEN NULL ELSE round(200 * share) / 2 END AS beyond
FROM rate WHERE engine_id = :engine_id AND precision = :precision AND share > 0;
