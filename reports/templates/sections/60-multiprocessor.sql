-- Results per clock per multiprocessor, from NVIDIA's table of instruction throughput. Shared memory has 32 banks, but
-- Turing serves 16 a clock. FP32 and FP64 are among each card's facts. Maxwell and Pascal have no 32-bit multiply.
CREATE TABLE documented_rate (capability, int32, special, shared);
INSERT INTO documented_rate VALUES
    ('3.5', 32, 32, NULL), ('3.7', 32, 32, NULL), ('5.0', NULL, 32, 32), ('5.2', NULL, 32, 32), ('5.3', NULL, 32, 32),
    ('6.0', NULL, 16, 32), ('6.1', NULL, 32, 32), ('6.2', NULL, 32, 32), ('7.0', 64, 16, 32), ('7.2', 64, 16, 32),
    ('7.5', 64, 16, 16), ('8.0', 64, 16, 32), ('8.6', 64, 16, 32), ('8.9', 64, 16, 32), ('9.0', 64, 16, 32),
    ('10.0', 64, 16, 32), ('10.3', 64, 16, 32), ('12.0', 64, 16, 32), ('12.1', 64, 16, 32);

CREATE TABLE operation (position INTEGER PRIMARY KEY, op, title);
INSERT INTO operation (op, title) VALUES
    ('fp32', 'FP32 fused multiply-add'), ('fp64', 'FP64 fused multiply-add'), ('int32', '32-bit integer multiply-add'),
    ('special', 'Special function (rsqrt)'), ('shared', 'Shared-memory load (32 bit)');

CREATE TABLE operation_rate AS
SELECT c.card_id, c.card, c.detailed, o.*, p.value AS per_clock, p.noise, p.status, r.value AS rate,
       r.noise AS rate_noise, k.value AS mhz,
       CASE op WHEN 'int32' THEN d.int32 WHEN 'special' THEN d.special WHEN 'shared' THEN d.shared
               ELSE (SELECT value FROM target_fact WHERE target_id = c.target_id
                     AND name = CASE op WHEN 'fp32' THEN 'cores_per_sm' ELSE 'fp64_per_sm' END) END AS documented
FROM probe_cards c JOIN operation o
JOIN probed p ON p.card_id = c.card_id AND p.probe = c.probe AND p.name = op || '_per_clock'
LEFT JOIN probed r ON r.card_id = c.card_id AND r.probe = c.probe AND r.name = op || '_rate'
LEFT JOIN probed k ON k.card_id = c.card_id AND k.probe = c.probe AND k.name = op || '_clock'
LEFT JOIN documented_rate d
       ON d.capability = (SELECT value FROM target_fact WHERE target_id = c.target_id AND name = 'capability')
WHERE c.probe = 'arithmetic';

-- name: any_probe
SELECT 1 FROM probe_cards WHERE probe IN ('arithmetic', 'bandwidth', 'rounding');

-- name: rate_cards
SELECT card_id, card, detailed,
       fixed(100 * min(per_clock / documented), 1) AS least, fixed(100 * max(per_clock / documented), 1) AS most,
       listing(CASE WHEN per_clock < 0.95 * documented THEN title END) AS short,
       sig(max(CASE op WHEN 'fp32' THEN per_clock END) / max(CASE op WHEN 'fp64' THEN per_clock END), 2) AS ratio
FROM (SELECT * FROM operation_rate ORDER BY card_id, position) GROUP BY card_id;

-- name: rates
SELECT title, coalesce(nullif(status, 'ok'), digits(per_clock, noise)) AS measured,
       CAST(round(documented) AS INTEGER) AS documented, fixed(100 * per_clock / documented, 1) AS share,
       digits(rate, rate_noise) AS rate, sig(mhz, 4) AS clock
FROM operation_rate WHERE card_id = :card_id ORDER BY position;

-- name: plateaus
SELECT card_id, card, style, detailed, bytes_label(l2_bytes) AS cache, sig(l2) AS l2, sig(dram) AS dram, sig(copy) AS copy,
       sig(100 * dram / copy) AS share, sig(l2 / dram, 2) AS gain, l2 > 1.2 * dram AS stepped,
       (SELECT sig(max(x) / 1048576.0) FROM probed
        WHERE target_id = p.target_id AND probe = p.probe AND value > (l2 + dram) / 2) AS last_fast_mib
FROM plateau p ORDER BY card_id;

-- name: curve
SELECT x / 1048576.0 AS x, value AS y FROM probed
WHERE card_id = :card_id AND probe = 'bandwidth' AND value IS NOT NULL ORDER BY x;

-- name: roundings
SELECT CAST(x AS INTEGER) AS bits,
       sig(max(CASE name WHEN 'fp32_fused' THEN value END), 2) AS fused32,
       sig(max(CASE name WHEN 'fp32_separate' THEN value END)) AS separate32,
       sig(max(CASE name WHEN 'fp64_fused' THEN value END), 2) AS fused64,
       sig(max(CASE name WHEN 'fp64_separate' THEN value END)) AS separate64
FROM probed WHERE probe = 'rounding' AND value IS NOT NULL GROUP BY x ORDER BY x;

-- name: rounding
SELECT (SELECT listing(card) FROM probe_cards WHERE probe = 'rounding') AS cards,
       sig(max(CASE WHEN name LIKE '%fused' THEN value END), 2) AS fused,
       sig(max(CASE WHEN name LIKE '%separate' AND x = 0 THEN value END), 2) AS plain,
       sig(max(CASE WHEN name LIKE '%separate' THEN value END)) AS worst, CAST(max(x) AS INTEGER) AS bits
FROM probed WHERE probe = 'rounding' AND value IS NOT NULL GROUP BY probe;
