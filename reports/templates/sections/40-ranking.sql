-- Devices are compared within a league: GPUs or CPUs, timed by one method. A card enters with its usual
-- library, and at each problem with its fastest threads and planner.
CREATE TABLE entry AS
WITH usual AS (
    SELECT card_id, backend, min((NOT usual) || (backend NOT IN (SELECT backend FROM shipped)) || backend)
    FROM systems WHERE id IN (SELECT system_id FROM tried WHERE status = 'ok') GROUP BY card_id)
SELECT dense_rank() OVER (ORDER BY imported, gpu DESC, method) AS league, gpu, imported, timing, system_id, problem,
       kind, precision, placement, shape, rank, batch, variant, points, min(ms) AS ms, noise
FROM transform JOIN usual USING (card_id, backend)
WHERE latest AND ms > 0 AND (gpu OR NOT reference)
GROUP BY system_id, method, problem;

-- The field is the largest set of devices that share a few problems, and the shared problems are all that they do. One
-- problem is too few to rank by.
CREATE TABLE shared AS
WITH problem AS (
    SELECT league, problem, group_concat(system_id) AS field, count(*) AS devices
    FROM (SELECT * FROM entry ORDER BY league, problem, system_id) GROUP BY league, problem HAVING count(*) > 1),
field AS (
    SELECT league, min(problem) AS problem, devices,
           row_number() OVER (PARTITION BY league ORDER BY min(count(*), 4) DESC, devices DESC, count(*) DESC, field) AS place
    FROM problem GROUP BY league, field HAVING count(*) > 1),
member AS (SELECT league, system_id, devices FROM field JOIN entry USING (league, problem) WHERE place = 1),
passed AS (
    SELECT e.*, devices, count(*) OVER one_problem AS passes, min(ms) OVER one_problem AS best_ms
    FROM entry e JOIN member USING (league, system_id) WINDOW one_problem AS (PARTITION BY league, problem))
SELECT *, kind || ' ' || precision || ', ' || placement || CASE placement WHEN 'in' THEN ' place' ELSE ' of place' END ||
       ', ' || rank || '-D' || CASE WHEN batch > 1 THEN ', batched' ELSE '' END || coalesce(', ' || variant, '') AS family
FROM passed WHERE passes = devices;
CREATE INDEX shared_by_problem ON shared (league, system_id, problem);

CREATE TABLE standing AS
WITH mean AS (SELECT league, system_id, geomean(ms) AS ms, sum(ms = best_ms) AS wins, count(*) AS cases
              FROM shared GROUP BY league, system_id),
placed AS (SELECT *, row_number() OVER best_first AS place, first_value(system_id) OVER best_first AS leader,
                  ms / first_value(ms) OVER best_first AS ratio
           FROM mean WINDOW best_first AS (PARTITION BY league ORDER BY ms, system_id))
SELECT p.*, s.name, s.library, s.style, s.reference, min(a.ms / b.ms) AS least, max(a.ms / b.ms) AS most
FROM placed p JOIN systems s ON s.id = p.system_id JOIN shared a USING (league, system_id)
JOIN shared b ON b.league = p.league AND b.system_id = leader AND b.problem = a.problem
GROUP BY p.league, p.system_id;
CREATE INDEX standing_by_place ON standing (league, place);

-- Two devices or models that page one has compared get no second ratio.
-- name: leagues
SELECT league, gpu, imported, CASE WHEN gpu THEN 'GPUs' ELSE 'CPUs' END AS kind_of_device, timing,
       count(DISTINCT system_id) AS devices,
       (SELECT answered AND 2 IN (count(*), count(DISTINCT c.device))
        FROM request, standing JOIN systems s ON s.id = system_id JOIN cards c ON c.id = s.card_id
        WHERE league = shared.league) AS settled,
       plural(count(DISTINCT problem), 'case') AS cases,
       (SELECT count(DISTINCT problem) FROM entry WHERE league = shared.league) - count(DISTINCT problem) AS unshared,
       (SELECT listing(name) FROM (SELECT system_id FROM entry WHERE league = shared.league EXCEPT
                                   SELECT system_id FROM standing WHERE league = shared.league ORDER BY 1)
        CROSS JOIN systems ON id = system_id) AS outsiders
FROM shared GROUP BY league ORDER BY league;

-- name: standings
SELECT place, system_id, name, library, style, wins, fixed(ratio, 2) AS ratio, fixed(least, 2) AS least,
       fixed(most, 2) AS most
FROM standing WHERE league = :league ORDER BY place LIMIT 100;

-- Lines stay apart for only so many devices.
-- name: plotted
SELECT system_id, name, style FROM standing WHERE league = :league ORDER BY place LIMIT 24;

-- Eight of the shared problems, spread evenly over them.
-- name: samples
SELECT problem, kind || ' ' || placement AS kind, precision, size_label(shape) || coalesce(', ' || variant, '') AS size, batch FROM (
    SELECT shared.*, row_number() OVER (ORDER BY kind, precision, placement, rank, batch > 1, points, problem) - 1 AS place,
           count(*) OVER () AS count
    FROM standing CROSS JOIN shared USING (league, system_id) WHERE league = :league AND standing.place = 1)
WHERE count <= 8 OR place = 0 OR place * 7 / (count - 1) > (place - 1) * 7 / (count - 1) ORDER BY place;

-- name: cell
SELECT digits(ms, noise) AS ms FROM shared WHERE league = :league AND system_id = :system_id AND problem = :problem;

-- The four families with the most problems are drawn. A long one is drawn as a mean for each octave.
CREATE TABLE family AS
SELECT * FROM (
    SELECT league, family, count(DISTINCT points) > 24 AS binned,
           row_number() OVER (PARTITION BY league ORDER BY count(*) DESC, family) AS place
    FROM shared GROUP BY league, family HAVING count(DISTINCT points) > 1)
WHERE place <= 4;

-- name: families
SELECT * FROM family WHERE league = :league ORDER BY place;

-- name: any_binned
SELECT 1 FROM family WHERE league = :league AND binned;

-- name: curve
SELECT avg(log2(points)) AS x, geomean(ms * 1e9 / points / batch) AS ps FROM shared
WHERE league = :league AND system_id = :system_id AND family = :family
GROUP BY CASE WHEN :binned THEN floor(log2(points)) ELSE points END ORDER BY x;

-- name: headline
SELECT l.league, l.reference, a.name AS leader, a.system_id AS leader_id,
       b.name AS second, fixed(b.ratio, 2) AS ratio, b.ratio < 1.05 AS level, z.place AS devices,
       b.least < 1 / 1.1 OR b.most > 1.1 AS uneven, fixed(b.least, 2) AS least, fixed(b.most, 2) AS most,
       z.place > 2 AS several, z.name AS slowest, fixed(z.ratio, 2) AS slowest_ratio, plural(a.cases, 'shared case') AS cases,
       l.gpu AND EXISTS (SELECT 1 FROM question WHERE topic = 'ranking') AS front
FROM (SELECT league, min(p.reference) AS reference, count(*) AS last, gpu FROM standing p JOIN systems s ON s.id = system_id GROUP BY league) l
JOIN standing a ON (a.league, a.place) = (l.league, 1) JOIN standing b ON (b.league, b.place) = (l.league, 2)
JOIN standing z ON (z.league, z.place) = (l.league, last)
WHERE NOT (SELECT answered FROM request) ORDER BY 2, l.league LIMIT 1;

-- name: pursuers
SELECT system_id, name, style FROM standing WHERE league = :league AND place BETWEEN 2 AND 7 ORDER BY place;

-- Points that would be drawn on top of each other are drawn once.
-- name: ratios
SELECT log2(a.points) AS x, avg(a.ms / b.ms) AS y FROM shared a JOIN shared b USING (league, problem)
WHERE league = :league AND a.system_id = :system_id AND b.system_id = :leader_id
GROUP BY round(8 * log2(a.points)), round(64 * log2(a.ms / b.ms));

-- name: unranked
SELECT listing(name) AS names FROM (SELECT DISTINCT league, system_id FROM entry) JOIN systems ON id = system_id
WHERE league NOT IN (SELECT league FROM shared) GROUP BY league HAVING count(*) > 1;
