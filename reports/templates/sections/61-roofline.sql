-- A card's ceilings, in GFLOP/s and GB/s. A fused multiply-add is two operations.
CREATE TABLE roof AS
SELECT p.card_id, p.card, p.reference, p.age, l2_bytes, l2, dram, 2 * s.value AS fp32, 2 * d.value AS fp64
FROM plateau p
JOIN probed s ON s.card_id = p.card_id AND s.probe = 'arithmetic' AND s.name = 'fp32_rate'
JOIN probed d ON d.card_id = p.card_id AND d.probe = 'arithmetic' AND d.name = 'fp64_rate'
WHERE dram > 0 AND s.value > 0 AND d.value > 0;

-- Each transform that any of the runs measured on such a card.
CREATE TABLE under_roof AS
WITH placed AS (
    SELECT r.*, s.system_id, s.precision, s.problem, 1.0 * flops / traffic_bytes AS intensity,
           flops / ms / 1e6 AS gflops, CASE precision WHEN 'single' THEN fp32 ELSE fp64 END AS peak,
           coalesce(traffic_bytes / CASE placement WHEN 'in' THEN 2 ELSE 1 END <= l2_bytes, 0) AS cached
    FROM roof r JOIN steady s USING (card_id)
    WHERE latest AND variant IS NULL AND precision IN ('single', 'double') AND flops > 0 AND ms > 0)
SELECT *, intensity * dram < peak AS memory_bound, gflops / min(peak, intensity * dram) AS share FROM placed;

-- Four rooflines are drawn, the user's own cards first. One with no transform under it is drawn only as the first.
CREATE TABLE drawn_roof AS
SELECT card_id FROM (
    SELECT *, row_number() OVER (ORDER BY reference, filled DESC, age, card_id) AS place
    FROM (SELECT *, card_id IN (SELECT card_id FROM under_roof) AS filled FROM roof))
WHERE filled OR place = 1 ORDER BY place LIMIT 4;

-- name: roofs
SELECT r.*, sig(fp32 / dram) AS ridge32, sig(fp64 / dram) AS ridge64, sig(dram) AS dram_text, sig(l2) AS l2_text,
       min(0.25, fp64 / dram / 2, coalesce((SELECT min(intensity) / 1.3 FROM under_roof WHERE card_id = r.card_id), 1))
           AS leftmost,
       max(4 * fp32 / dram, 32) AS rightmost, 2.5 * fp32 AS top
FROM roof r JOIN drawn_roof USING (card_id) ORDER BY card_id;

-- The roofs are straight between these corners.
-- name: outline
WITH corner (x) AS (VALUES (:leftmost), (:fp64 / :dram), (:fp32 / :dram), (:fp32 / :l2), (:rightmost))
SELECT x, min(:fp32, :dram * x) AS dram32, min(:fp64, :dram * x) AS dram64, min(:fp32, :l2 * x) AS cached
FROM corner WHERE x >= :leftmost ORDER BY x;

-- name: peaks
SELECT :rightmost AS x, column2 AS y, column1 || ', ' || sig(column2) || ' GFLOP/s' AS label
FROM (VALUES ('FP32', :fp32), ('FP64', :fp64));

-- name: undrawn
SELECT listing(card) AS cards FROM roof WHERE card_id NOT IN drawn_roof GROUP BY NULL;

-- name: series
SELECT system_id, precision, (row_number() OVER (ORDER BY system_id, precision DESC) - 1) % 7 + 1 AS style,
       CASE (SELECT count(*) FROM systems WHERE card_id = s.card_id AND backend = s.backend)
            WHEN 1 THEN library ELSE s.name END AS name
FROM under_roof u JOIN systems s ON s.id = u.system_id WHERE u.card_id = :card_id
GROUP BY system_id, precision ORDER BY system_id, precision DESC;

-- name: points
SELECT intensity AS x, CASE WHEN cached THEN gflops END AS cached, CASE WHEN NOT cached THEN gflops END AS uncached
FROM under_roof WHERE system_id = :system_id AND precision = :precision ORDER BY intensity, gflops;

CREATE VIEW roof_verdict AS
SELECT card_id, card, reference, age, part_of(sum(memory_bound), count(*), 'transform') AS bound, sum(NOT cached) AS large,
       part_of(sum(memory_bound AND NOT cached), sum(NOT cached), 'transform') AS large_bound,
       nullif(count(DISTINCT CASE WHEN NOT cached THEN system_id END), 1) || ' libraries' AS libraries,
       sig(100 * median(CASE WHEN NOT cached THEN share END), 2) AS usual,
       sig(100 * max(CASE WHEN NOT cached THEN share END), 2) AS best,
       (SELECT problem FROM under_roof WHERE card_id = u.card_id AND NOT cached ORDER BY share DESC, problem) AS winner,
       sum(cached AND share > 1) AS above
FROM under_roof u GROUP BY card_id;

-- name: conclusion
SELECT * FROM roof_verdict WHERE card_id = :card_id;

-- name: headline
SELECT * FROM roof_verdict WHERE large AND NOT reference ORDER BY age, card_id LIMIT 1;
