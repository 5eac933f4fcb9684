-- Each quantity on both sides. They take turns within a launch, so each launch has a ratio, beside that of the medians.
CREATE TABLE sycl_launch AS
SELECT p.card_id, substr(p.name, 6) AS quantity, p.x, s.launch, s.value / o.value AS ratio,
       p.value / q.value AS of_medians, digits(p.value, p.noise) AS sycl, digits(q.value, q.noise) AS opencl
FROM probed p
JOIN probed q ON q.card_id = p.card_id AND q.probe = p.probe AND q.x = p.x AND q.name = 'opencl' || substr(p.name, 5)
JOIN reading s ON s.target_id = p.target_id AND s.probe = p.probe AND s.name = p.name AND s.x = p.x
JOIN reading o ON o.target_id = q.target_id AND o.probe = q.probe AND o.name = q.name AND o.x = q.x
              AND o.launch = s.launch
WHERE p.probe = 'sycl' AND p.name LIKE 'sycl%' AND p.value > 0 AND q.value > 0;

-- name: devices
SELECT card_id, card, library_version AS version, platform
FROM probe_cards JOIN target t ON t.id = target_id WHERE card_id IN (SELECT card_id FROM sycl_launch) AND probe = 'sycl'
ORDER BY card_id;

-- name: ratios
SELECT CASE quantity WHEN 'first_call' THEN 'First call, with its build' WHEN 'launch' THEN 'Launch and wait'
            ELSE 'Throughput, ' || CASE quantity WHEN 'single' THEN 'float' ELSE 'double' END ||
                 coalesce(nullif(CAST(x AS INTEGER), 1), '') END AS title,
       CASE quantity WHEN 'first_call' THEN 'ms' WHEN 'launch' THEN 'µs' ELSE '10⁹ butterflies/s' END AS unit,
       opencl, sycl, digits(of_medians, (max(ratio) - min(ratio)) / 2 / of_medians) AS ratio,
       CASE WHEN count(*) > 1 THEN sig(min(ratio), 2) || ' to ' || sig(max(ratio), 2) END AS spread
FROM sycl_launch WHERE card_id = :card_id GROUP BY quantity, x ORDER BY x > 0, quantity = 'double', quantity, x;

-- A difference is clear if it is over 5% and every one of at least three launches agrees on its sign.
-- name: conclusions
WITH per_launch AS (
    SELECT CASE quantity WHEN 'first_call' THEN 'first-call time' WHEN 'launch' THEN 'launch time'
                ELSE 'throughput (the geometric mean over the kernels)' END AS subject,
           geomean(ratio) AS ratio, geomean(of_medians) AS overall
    FROM sycl_launch WHERE card_id = :card_id GROUP BY subject, launch)
SELECT subject, sig(median(overall), 2) AS ratio,
       count(*) >= 3 AND (min(ratio) > 1 OR max(ratio) < 1) AND abs(median(overall) - 1) > 0.05 AS clear
FROM per_launch GROUP BY subject ORDER BY subject;
