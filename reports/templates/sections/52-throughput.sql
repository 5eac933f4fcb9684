CREATE TABLE pure_power AS
WITH RECURSIVE power (base, points) AS (
    VALUES (2, 2), (3, 3), (5, 5), (7, 7) UNION ALL SELECT base, points * base FROM power WHERE points < 1 << 40)
SELECT * FROM power;

-- A sweep is a set of lengths that one engine ran in batches of about the same total. Of each engine and precision,
-- the sweep with most lengths counts.
CREATE TABLE throughput AS
WITH candidate AS (
    SELECT engine_id, precision, placement, ceil(log2(points * batch) - 1e-9) AS fill, base, points, batch, max(gflops) AS gflops
    FROM rate JOIN pure_power USING (points) WHERE kind = 'c2c' AND rank = 1 AND precision IN ('single', 'double') AND variant IS NULL
    GROUP BY engine_id, precision, placement, fill, points),
sweep AS (
    SELECT engine_id, precision, placement, fill,
           row_number() OVER (PARTITION BY engine_id, precision ORDER BY count(*) DESC, fill DESC, placement DESC) AS choice
    FROM candidate GROUP BY engine_id, precision, placement, fill HAVING count(*) >= 10)
SELECT c.* FROM candidate c JOIN sweep USING (engine_id, precision, placement, fill) WHERE choice = 1;

CREATE TABLE throughput_sweep AS
SELECT engine_id, precision, title, heading, reference, place, power_label(2, fill) AS total, sig(max(gflops)) AS peak,
       size_label(points) AS peak_size, dense_rank() OVER (ORDER BY place) <= 3 AS drawn
FROM throughput JOIN engine USING (engine_id) GROUP BY engine_id, precision;

-- name: sweeps
SELECT * FROM throughput_sweep ORDER BY place, precision DESC LIMIT 100;

-- name: bases
SELECT DISTINCT base, instr('2357', base) + 24 * :reference AS style FROM pure_power ORDER BY base;

-- name: middle
SELECT sig(median(gflops)) AS gflops FROM throughput WHERE engine_id = :engine_id AND precision = :precision AND base = :base;

-- name: curve
SELECT log2(points) AS x, gflops AS y FROM throughput
WHERE engine_id = :engine_id AND precision = :precision AND base = :base ORDER BY x;

-- name: best
SELECT *, (SELECT peak FROM throughput_sweep
           WHERE engine_id = s.engine_id AND precision = 'double' AND s.precision = 'single') AS double_peak
FROM throughput_sweep s ORDER BY place, precision DESC LIMIT 1;

-- Each other power is set against the powers of two on either side of it, interpolated to its length.
-- name: others
SELECT fixed(100 * median(ratio), 0) AS middle, fixed(100 * min(ratio), 0) AS least, size_label(points) AS size FROM (
    SELECT o.points, o.gflops / (a.gflops + (b.gflops - a.gflops) * log2(1.0 * o.points / a.points)) AS ratio
    FROM throughput o JOIN throughput a USING (engine_id, precision) JOIN throughput b USING (engine_id, precision)
    WHERE engine_id = :engine_id AND precision = :precision AND o.base > 2 AND a.base = 2
      AND b.points = 2 * a.points AND o.points BETWEEN a.points AND b.points)
GROUP BY 'all';
