CREATE VIEW probe_failure AS
SELECT * FROM probed WHERE status NOT IN ('ok', 'unsupported');

-- name: failures
SELECT card, probe, status, count(*) AS readings, clip(min(name), 40) AS example, min(name) = 'all' AS whole,
       clip(message, 200) AS message
FROM probe_failure GROUP BY card_id, probe, status ORDER BY card_id, probe, status;

-- name: affected
SELECT listing(DISTINCT card) AS cards FROM probe_failure;
