-- name: gpus
SELECT *, -id AS paper_table, (SELECT plural(max(launches), 'launch', 'launches') FROM published WHERE system_id = id) AS launches,
       (SELECT max(thinned) FROM column_size WHERE system_id = id AND method = 'published') AS thinned
FROM published_gpu ORDER BY cited, abs(id);

-- name: sizes
SELECT points, size FROM column_size WHERE system_id = :id AND method = 'published' ORDER BY points;

-- name: steps
SELECT step, title, step = 'total' AS total FROM paper_step ORDER BY position;

-- name: cell
SELECT (SELECT CASE WHEN :cited THEN fixed(ms, min(3, 3 - floor(log10(ms)))) ELSE digits(ms, noise) END
        FROM published WHERE system_id = :id AND points = :points AND step = :step) AS ms;

-- name: totals
SELECT log2(points) AS x, ms FROM published WHERE system_id = :id AND step = 'total' ORDER BY points;

-- name: in_appendix
SELECT 1 FROM published_gpu WHERE NOT prominent;

-- The first GPU, at the largest size that it shares with the paper.
-- name: headline
SELECT g.name, g.reference, size_label(p.points) AS size, duration(p.ms, p.noise) AS total, duration(best.ms) AS paper_total,
       best_gpu.name AS paper_gpu, lower(s.title) AS longest, fixed(100 * min(part.ms / p.ms, 1), 0) AS share
FROM published_gpu g JOIN published p ON p.system_id = g.id AND p.step = 'total'
JOIN published best ON best.system_id < 0 AND best.points = p.points AND best.step = 'total'
JOIN cited best_gpu ON best_gpu.id = -best.system_id
JOIN published part ON part.system_id = g.id AND part.points = p.points AND part.step <> 'total'
JOIN paper_step s ON s.step = part.step
WHERE NOT g.cited ORDER BY g.id, p.points DESC, best.ms, part.ms DESC LIMIT 1;
