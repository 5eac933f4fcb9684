CREATE TABLE accuracy AS
SELECT system_id, reference, precision, points, problem, relative_error AS error, bound, place,
       instr('half single double', precision) AS fineness
FROM rate JOIN (SELECT engine_id, place FROM engine) USING (engine_id) WHERE relative_error > 0 AND bound > 0;
CREATE INDEX accuracy_by_system ON accuracy (system_id, precision);

CREATE TABLE accuracy_system AS
SELECT system_id, title, style FROM accuracy JOIN titled ON id = system_id GROUP BY system_id ORDER BY min(place) LIMIT 6;

-- The user's own cases are judged, if there are any.
-- name: verdicts
SELECT precision, sig(max(error), 2) AS error, sig(error / bound * 100, 2) AS of_bound, problem, title
FROM accuracy JOIN titled ON id = system_id WHERE accuracy.reference = (SELECT min(reference) FROM accuracy)
GROUP BY precision ORDER BY fineness;

-- name: mixed
SELECT 1 FROM accuracy GROUP BY 'all' HAVING min(reference) < max(reference);

-- name: wrong
SELECT plural(count(*), 'case') AS cases FROM tried
WHERE status = 'wrong' AND latest AND NOT imported AND reference = (SELECT min(reference) FROM accuracy) GROUP BY 'all';

-- name: panels
SELECT precision FROM accuracy JOIN accuracy_system USING (system_id)
GROUP BY precision HAVING count(DISTINCT points) > 2 ORDER BY fineness;

-- name: drawn
SELECT * FROM accuracy_system;

-- name: undrawn
SELECT 1 FROM accuracy WHERE system_id NOT IN (SELECT system_id FROM accuracy_system) LIMIT 1;

-- name: errors
SELECT log2(points) AS x, max(error) AS y FROM accuracy WHERE system_id = :system_id AND precision = :precision
GROUP BY round(2 * log2(points));

-- name: bounds
SELECT log2(points) AS x, max(bound) AS y FROM accuracy JOIN accuracy_system USING (system_id)
WHERE precision = :precision GROUP BY round(4 * log2(points)) ORDER BY x;
