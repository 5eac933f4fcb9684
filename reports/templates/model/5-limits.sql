-- What each run found that a card can move, in GB/s: the median of the launches, by the back end that got most.
CREATE TABLE ceiling AS
SELECT run_id, card_id, age, name, x, max(gbs) AS gbs, noise, low_gbs, high_gbs FROM (
    SELECT t.run_id, t.card_id, t.age, r.name, x, median(value) AS gbs, (max(value) - min(value)) / 2 / median(value) AS noise,
           min(value) AS low_gbs, max(value) AS high_gbs
    FROM reading r JOIN targets t ON t.id = r.target_id
    WHERE probe = 'ceiling' AND status = 'ok' AND value > 0 GROUP BY t.id, r.name, x)
GROUP BY run_id, card_id, name, x;
CREATE INDEX ceiling_by_run ON ceiling (run_id, card_id, name, x);
CREATE INDEX ceiling_by_card ON ceiling (card_id, age);

-- "cuFFT on H100". Where a card has several builds or drivers, the system's own name tells them apart.
CREATE TABLE titled AS
SELECT *, CASE WHEN count(*) OVER (PARTITION BY card_id, backend) = 1 THEN library || ' on ' || card
               WHEN instr(name, library) THEN name ELSE library || ' on ' || name END AS title
FROM systems;

-- Each steady time beside its own run's memory ceiling. One thread is set against one thread's copy. An engine is a
-- system with one choice of threads and planner.
CREATE TABLE rate AS
WITH fact AS (
    SELECT case_id, max(CASE name WHEN 'fits_cache' THEN value END) AS cached,
           max(CASE name WHEN 'workspace_bytes' THEN value END) AS workspace_bytes,
           max(CASE name WHEN 'error_bound' THEN value END) AS bound,
           median(CASE name WHEN 'joules' THEN value END) AS joules, median(CASE name WHEN 'watts' THEN value END) AS watts
    FROM attempt_fact WHERE name IN ('fits_cache', 'workspace_bytes', 'error_bound', 'joules', 'watts') GROUP BY case_id)
SELECT s.*, dense_rank() OVER (ORDER BY system_id, threads, planner) AS engine_id, cached, workspace_bytes, bound, joules,
       watts, flops / ms / 1e6 AS gflops, traffic_bytes / ms / 1e6 AS gbs,
       traffic_bytes / ms / 1e6 / (
           SELECT gbs FROM ceiling c WHERE c.run_id = s.run_id AND c.card_id = s.card_id
           AND (name = 'device_copy' OR name = 'host_copy' AND (x > 1) = (coalesce(threads, 1) > 1))) AS share,
       -- A CPU call near the budget has a cold time only in its quicker launches, which would flatter that time.
       (SELECT c.median_ms FROM summary c JOIN summary e USING (case_id, launches)
        WHERE c.case_id = s.case_id AND c.phase = 'execute_cold' AND e.phase = 'execute') / ms AS cold
FROM steady s LEFT JOIN fact USING (case_id) WHERE latest AND ms > 0 AND (gpu OR NOT reference);

-- A convolution is several passes, and would drag down the rates of the transforms beside it.
CREATE TABLE convolution_rate AS SELECT * FROM rate WHERE fusion IS NOT NULL;
CREATE INDEX convolution_by_key ON convolution_rate (system_id, case_key);
DELETE FROM rate WHERE fusion IS NOT NULL;
CREATE INDEX rate_by_engine ON rate (engine_id, rank, kind, precision, placement, points);

-- `place` puts the user's own first, GPUs before CPUs, those with most cases first, and of one CPU's the fastest.
-- Only the first few get detail.
CREATE TABLE engine AS
SELECT engine_id, system_id, r.card_id, r.reference, r.gpu, count(*) AS cases,
       title || coalesce(', ' || plural(threads, 'thread'), '') || coalesce(', ' || nullif(planner, 'estimate'), '') AS title,
       row_number() OVER (ORDER BY r.reference, r.gpu DESC, count(*) DESC, r.card_id, CASE WHEN r.on_host THEN sum(ms) END,
                                   system_id, threads DESC, planner) AS place,
       '' AS heading
FROM rate r JOIN titled ON id = system_id GROUP BY engine_id;

-- Short enough for the top of a plot, without losing its mark.
UPDATE engine SET heading = CASE WHEN reference AND length(title) > 48 THEN clip(title, 36) || ' (reference)'
                                 ELSE clip(title, 48) END;

-- The time of one call in a stream, by rung, with the both-ways ceiling of the same run.
CREATE TABLE ladder AS
SELECT case_id, run_id, card_id, system_id, reference, problem, kind, precision, shape, batch, points, traffic_bytes,
       max(CASE phase WHEN 'stream_published' THEN ms END) AS published,
       max(CASE phase WHEN 'stream_kept' THEN ms END) AS kept,
       max(CASE phase WHEN 'stream_pinned' THEN ms END) AS pinned,
       max(CASE phase WHEN 'stream_overlapped' THEN ms END) AS overlapped,
       (SELECT gbs FROM ceiling c WHERE c.run_id = t.run_id AND c.card_id = t.card_id AND name = 'both_pinned') AS both_gbs
FROM timed t WHERE latest AND method = 'ladder' AND NOT imported AND ms > 0
GROUP BY case_id HAVING published + kept + pinned + overlapped > 0;
