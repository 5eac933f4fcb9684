-- A row per way of reading a texture, with the plain global loads that compute the same.
CREATE TABLE texture_read AS
WITH filter (filtering) AS (VALUES ('point'), ('linear')), edges (edge) AS (VALUES ('clamp'), ('wrap')),
     kinds (coordinates) AS (VALUES ('normalised'), ('integer')), orders (data) AS (VALUES ('ordered'), ('random')),
     mode AS (SELECT *, filtering || '_' || edge || '_' || coordinates || '_' || data AS stem
              FROM filter, edges, kinds, orders)
SELECT e.card_id, filtering, edge, coordinates, data, e.status, e.value AS error, r.value AS rate, r.noise,
       g.value AS plain, g.noise AS plain_noise
FROM mode
JOIN probed e ON e.probe = 'texture' AND e.name = stem || '_error'
JOIN probed r ON r.card_id = e.card_id AND r.probe = e.probe AND r.name = stem || '_rate'
JOIN probed g ON g.card_id = e.card_id AND g.probe = e.probe
             AND g.name = filtering || '_' || edge || '_global_' || data || '_rate';

CREATE TABLE twiddle_source (position INTEGER PRIMARY KEY, source, title, phrase);
INSERT INTO twiddle_source (source, title, phrase) VALUES
    ('texture', 'Interpolated texture', 'the interpolated texture'), ('table', 'Table in memory', 'the table'),
    ('special', 'Special-function unit', 'the special-function unit'), ('sincospi', 'sincospif', 'sincospif');

-- A trial is one length, of the factors alone or of the FFT that uses them.
CREATE TABLE twiddle AS
SELECT card_id, s.*, instr(name, '_fft_') > 0 AS in_fft, x AS length,
       max(CASE WHEN name LIKE '%error' THEN value END) AS error, max(CASE WHEN name LIKE '%rate' THEN value END) AS rate,
       max(CASE WHEN name LIKE '%error' THEN coalesce(problem, sig(1e6 * value, 2)) END) AS error_text,
       max(CASE WHEN name LIKE '%rate' THEN coalesce(problem, digits(value, noise)) END) AS rate_text
FROM probed JOIN twiddle_source s ON instr(name, source || '_') = 1 WHERE probe = 'twiddle'
GROUP BY card_id, source, in_fft, length;

-- name: texture_cards
SELECT card_id, card FROM probe_cards WHERE probe = 'texture' AND detailed ORDER BY card_id;

-- name: modes
SELECT DISTINCT filtering, edge, coordinates FROM texture_read WHERE card_id = :card_id
ORDER BY filtering DESC, edge, coordinates DESC;

-- name: reads
SELECT CASE status WHEN 'ok' THEN NULL WHEN 'unsupported' THEN 'not offered' ELSE status END AS problem,
       sig(error, 2) AS error, digits(rate, noise) AS rate, digits(plain, plain_noise) AS plain
FROM texture_read
WHERE card_id = :card_id AND filtering = :filtering AND edge = :edge AND coordinates = :coordinates ORDER BY data;

-- name: texture
SELECT max(CASE filtering WHEN 'point' THEN error END) = 0 AS exact,
       sig(max(CASE filtering WHEN 'linear' THEN error END), 2) AS error,
       sig(-log2(max(CASE filtering WHEN 'linear' THEN error END)), 2) AS bits,
       listing(DISTINCT CASE status WHEN 'unsupported' THEN edge || ' with ' || coordinates || ' coordinates' END)
           AS not_offered
FROM texture_read WHERE card_id = :card_id;

-- name: gains
SELECT listing(gain) AS ratios FROM (
    SELECT sig(geomean(rate / plain), 2) || ' for ' || data || ' ' || filtering || ' reads' AS gain
    FROM texture_read WHERE card_id = :card_id AND rate / plain > 0
    GROUP BY filtering, data ORDER BY filtering DESC, data);

-- name: twiddle_cards
SELECT card_id, card FROM probe_cards WHERE probe = 'twiddle' AND detailed ORDER BY card_id;

-- name: trials
SELECT DISTINCT in_fft, length, size_label(CAST(length AS INTEGER)) AS size FROM twiddle WHERE card_id = :card_id
ORDER BY in_fft, length;

-- name: sources
SELECT source, title FROM twiddle_source ORDER BY position;

-- name: trial
SELECT error_text AS error, rate_text AS rate FROM twiddle
WHERE card_id = :card_id AND source = :source AND in_fft = :in_fft AND length = :length;

-- The fastest FFT, and the fastest of those whose error is within half as much again as the least.
-- name: choice
WITH here AS (SELECT * FROM twiddle WHERE card_id = :card_id AND in_fft AND rate > 0 AND error > 0),
     fast AS (SELECT * FROM here ORDER BY rate DESC LIMIT 1),
     fine AS (SELECT * FROM here WHERE error <= 1.5 * (SELECT min(error) FROM here) ORDER BY rate DESC LIMIT 1)
SELECT fast.phrase AS fastest, fine.phrase AS finest, fast.source = fine.source AS same,
       sig(fast.rate / fine.rate, 2) AS gain, sig(fast.error / fine.error, 2) AS loss,
       (SELECT sig(error / fine.error, 2) FROM here WHERE source = 'texture') AS texture_loss,
       (SELECT sig(rate / fine.rate, 2) FROM here WHERE source = 'texture') AS texture_gain
FROM fast, fine;

-- name: unshown
SELECT listing(DISTINCT card) AS cards FROM probe_cards WHERE probe IN ('texture', 'twiddle') AND NOT detailed
GROUP BY detailed;
