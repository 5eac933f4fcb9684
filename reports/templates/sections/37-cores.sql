-- name: gpus
SELECT system_id, name, row_number() OVER (ORDER BY system_id) <= 3 AS prominent,
       (SELECT sm_count FROM card_summary WHERE id = s.card_id) AS sm_count
FROM confined JOIN systems s ON s.id = system_id GROUP BY system_id ORDER BY system_id LIMIT 40;

-- name: counts
SELECT DISTINCT multiprocessors FROM confined WHERE system_id = :system_id ORDER BY 1 LIMIT 10;

-- name: problems
SELECT problem, (SELECT fixed(gain, 2) FROM confined_gain g
                 WHERE (g.system_id, g.family, g.points) = (c.system_id, c.family, c.points)) AS gain
FROM confined c WHERE system_id = :system_id GROUP BY problem ORDER BY family IS NULL, family, points, problem LIMIT 40;

-- name: cell
SELECT digits(1000 * ms, noise) AS us FROM confined
WHERE system_id = :system_id AND problem = :problem AND multiprocessors = :multiprocessors;

-- name: panels
SELECT system_id, clip(name, 48) AS title, family, few, many FROM confined_gain JOIN systems s ON s.id = system_id
GROUP BY system_id ORDER BY system_id LIMIT 4;

-- A length has the same style in every panel.
-- name: lengths
SELECT points, size_label(points) || ' points' AS length,
       (SELECT count(DISTINCT points) FROM confined_gain WHERE points < g.points) % 24 + 1 + 24 * reference AS style
FROM confined_gain g WHERE system_id = :system_id ORDER BY points LIMIT 12;

-- name: gains
SELECT multiprocessors AS x, first_value(ms) OVER (ORDER BY multiprocessors) / ms AS y FROM confined
WHERE system_id = :system_id AND family = :family AND points = :points ORDER BY multiprocessors;

-- name: ideal
SELECT :few AS x, 1 AS y UNION ALL SELECT :many, 1.0 * :many / :few;
