-- The user's transforms that the sections on the paper do not show.
CREATE TABLE listed_case AS
SELECT t.*, substr(coalesce(', ' || plural(threads, 'thread'), '') || coalesce(', ' || nullif(planner, 'estimate'), '') ||
                   CASE WHEN case_id IN tuned_case THEN ', tuned' ELSE '' END ||
                   CASE WHEN case_id IN ungated_case THEN ', with launch latency' ELSE '' END, 3) AS settings
FROM transform t
WHERE latest AND NOT reference AND case_id NOT IN (SELECT case_id FROM paper_case);
CREATE INDEX listed_case_by_system ON listed_case (system_id, method);
CREATE TABLE listed_systems AS SELECT count(DISTINCT system_id) AS systems FROM listed_case;

-- Page one takes each card's newest library and driver first, and only six.
CREATE TABLE featured AS
SELECT *, row_number() OVER (ORDER BY turn, card_id, system_id, cases DESC, method) AS place FROM (
    SELECT system_id, s.card_id, method, style, count(*) AS cases, min(ms) AS least, max(ms) AS most,
           full_name || CASE WHEN s.imported THEN ', by ' || timing ELSE '' END AS title,
           dense_rank() OVER (PARTITION BY s.card_id, s.backend ORDER BY s.age, system_id) AS turn
    FROM listed_case JOIN systems s ON s.id = system_id GROUP BY system_id, method);

-- name: drawn
SELECT * FROM featured WHERE place <= 6 ORDER BY system_id, method;

-- name: undrawn
SELECT 1 FROM featured WHERE place > 6;

-- name: panels
SELECT DISTINCT batch > 1 AS batched FROM listed_case WHERE system_id IN (SELECT system_id FROM featured WHERE place <= 6) ORDER BY 1;

-- Points that would be drawn on top of each other are drawn once.
-- name: rates
SELECT log2(points) AS x, max(flops / ms / 1e6) AS y FROM listed_case
WHERE system_id = :system_id AND method = :method AND batch > 1 = :batched AND ms > 0 AND flops > 0
GROUP BY round(8 * log2(points)), round(16 * log2(flops / ms));

-- A page or two of cases stand in the section, and ten in an appendix. More are only summed up.
-- name: amount
SELECT count, plural(count, 'case') AS cases, count <= 70 AS few, count <= 500 AS listed
FROM (SELECT count(*) AS count FROM listed_case) WHERE count > 0;

-- name: devices
SELECT system_id, method, timing, s.name, s.full_name, s.imported
FROM listed_case JOIN systems s ON s.id = system_id GROUP BY system_id, method ORDER BY system_id, method LIMIT 100;

-- name: cases
SELECT kind, size_label(shape) || coalesce(', ' || variant, '') AS size, batch, precision, placement, coalesce(settings, '') AS settings,
       digits(ms, noise) AS ms, fixed(100 * noise, 1) AS spread, sig(relative_error, 2) AS error
FROM listed_case WHERE system_id = :system_id AND method = :method
ORDER BY kind, precision, placement, rank, points, shape, batch, threads, planner;

-- name: extent
SELECT CASE WHEN (SELECT systems FROM listed_systems) <= 4 THEN kind || ' ' || precision END AS family,
       count(*) AS cases, size_label(min(points)) || coalesce(' to ' || size_label(nullif(max(points), min(points))), '') AS points,
       sig(min(ms)) AS least, sig(max(ms)) AS most, fixed(100 * median(noise), 1) AS spread
FROM listed_case WHERE system_id = :system_id AND method = :method GROUP BY family;

-- The first device's libraries, so that a slow one does not speak for it.
-- name: headline
SELECT CASE WHEN s.name = s.card || ' (' || s.library || ')' THEN s.card ELSE s.name END AS name, s.library, s.imported,
       a.timing, plural(count, 'case') AS cases, most > least AS several,
       a.problem || coalesce(' (' || nullif(a.settings, '') || ')', '') AS quickest, duration(a.ms) AS least,
       b.problem || coalesce(' (' || nullif(b.settings, '') || ')', '') AS longest, duration(b.ms) AS most
FROM (SELECT system_id, method, cases AS count, least, most, place FROM featured
      WHERE turn = 1 AND card_id = (SELECT card_id FROM featured WHERE place = 1) ORDER BY place LIMIT 3) e
JOIN systems s ON s.id = e.system_id
JOIN listed_case a ON a.system_id = s.id AND a.method = e.method AND a.ms = least
JOIN listed_case b ON b.system_id = s.id AND b.method = e.method AND b.ms = most
GROUP BY e.place ORDER BY e.place;
