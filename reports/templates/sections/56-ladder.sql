CREATE TABLE climb AS
SELECT l.*, title, traffic_bytes / overlapped / 1e6 / both_gbs AS share, dense_rank() OVER (ORDER BY system_id) AS place,
       row_number() OVER (PARTITION BY system_id ORDER BY traffic_bytes DESC, case_id) AS from_largest
FROM ladder l JOIN titled ON id = system_id;

-- name: devices
SELECT system_id, title, place FROM climb GROUP BY system_id ORDER BY system_id LIMIT 30;

-- Three devices get their twelve largest cases, and the others their largest. Launches tune for themselves.
-- name: cases
SELECT case_id, replace(problem, ' out', '') AS problem, sig(published) AS published, sig(published / kept, 2) AS kept_gain,
       sig(kept / pinned, 2) AS pinned_gain, sig(pinned / overlapped, 2) AS overlapped_gain,
       digits(overlapped, (SELECT noise FROM timed WHERE case_id = c.case_id AND phase = 'stream_overlapped')) AS overlapped,
       sig(published / overlapped, 2) AS gain, fixed(100 * share, 0) AS share
FROM climb c WHERE system_id = :system_id AND from_largest <= CASE WHEN :place <= 3 THEN 12 ELSE 1 END
ORDER BY kind, precision, traffic_bytes;

-- name: tuning
SELECT max(CASE name WHEN 'streams' THEN chosen END) AS streams, max(CASE name WHEN 'transforms_per_copy' THEN chosen END) AS per_copy
FROM (SELECT name, min(value) || CASE WHEN max(value) > min(value) THEN '–' || max(value) ELSE '' END AS chosen
      FROM attempt_fact WHERE case_id = :case_id GROUP BY name);

-- name: gains
SELECT title, reference, count(*) > 1 AS several, sig(geomean(published / overlapped), 2) AS gain,
       sig(geomean(published / kept), 2) AS kept_gain, sig(geomean(kept / pinned), 2) AS pinned_gain,
       sig(geomean(pinned / overlapped), 2) AS overlapped_gain, min(share) >= 0.9 AS at_ceiling, max(share) >= 1.005 AS over_100,
       fixed(100 * min(share), 0) || CASE WHEN round(100 * max(share)) > round(100 * min(share))
                                          THEN ' to ' || fixed(100 * max(share), 0) ELSE '' END AS shares
FROM climb WHERE place = 1 GROUP BY system_id;

-- Each device's highest share, if it prints as over 100, and the range of the ceiling that it was set against.
-- name: past_ceiling
SELECT title, fixed(100 * max(share), 0) AS share, sig(gbs) AS ceiling, sig(low_gbs) AS low, sig(high_gbs) AS high,
       sig(low_gbs) <> sig(high_gbs) AS varied
FROM climb JOIN ceiling USING (run_id, card_id) WHERE name = 'both_pinned' AND share >= 1.005 AND place <= 30
GROUP BY system_id ORDER BY system_id LIMIT 4;

-- name: rungs
SELECT row_number() OVER (ORDER BY kind, precision, traffic_bytes) AS x, size_label(shape) AS size,
       traffic_bytes / published / 1e6 AS published, traffic_bytes / kept / 1e6 AS kept, traffic_bytes / pinned / 1e6 AS pinned,
       traffic_bytes / overlapped / 1e6 AS overlapped, both_gbs
FROM climb WHERE place = 1 AND from_largest <= 12 ORDER BY x;
