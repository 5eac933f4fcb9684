-- Who measured what. Every section may use these tables; docs/report-sections.md describes them.

CREATE TABLE runs AS
SELECT id, uuid, substr(uuid, 1, 8) AS short, label, started, substr(started, 1, 10) AS date, finished, host,
       host_key, source, suite_name, suite_text, excluded,
       uuid IN (SELECT uuid FROM reference_run) AS reference,
       source <> 'fftlab' AS imported,
       row_number() OVER (ORDER BY started DESC, id DESC) AS age
FROM noted_run;
CREATE UNIQUE INDEX runs_by_id ON runs (id);

-- The runs that "Repeating the runs" describes in full.
CREATE TABLE detailed_run AS SELECT * FROM runs WHERE NOT reference ORDER BY age LIMIT 5;

-- The notes that the pages show, which are the only ones that a PDF carries.
CREATE TABLE shown_note AS
WITH ranked AS (
    SELECT run_id, time, kind, text, row_number() OVER (PARTITION BY run_id, kind ORDER BY time, text) AS place FROM note)
SELECT uuid, run_id, time, kind, clip(text, 600) AS text FROM ranked JOIN detailed_run ON id = run_id
WHERE kind = 'comment' AND place <= 10 AND (SELECT repeat FROM request)
UNION ALL SELECT * FROM (
    SELECT uuid, id, (SELECT max(time) FROM note WHERE run_id = id AND kind = 'exclude'), 'exclude', clip(excluded, 120)
    FROM runs WHERE excluded IS NOT NULL ORDER BY age LIMIT 3);

-- A card is one physical device, or a host's CPU. A system is a card with one build of a library and driver.
-- Reference and imported data never share either with the user's own.
CREATE TABLE identity AS
WITH described AS (
    SELECT t.*, r.reference, r.imported, r.source, r.host, r.age,
           t.id IN gpu_target AS gpu,
           (SELECT value FROM target_fact WHERE target_id = t.id AND name = 'library_xxh64') AS build,
           (SELECT clip(value, 20) FROM target_fact WHERE target_id = t.id AND name = 'library_name') AS stand_in,
           t.backend LIKE 'probe-%' AS probe
    FROM target t JOIN runs r ON r.id = t.run_id)
SELECT *,
       dense_rank() OVER (ORDER BY reference, imported, gpu DESC, device COLLATE version, card_key,
                                   source) AS card_id,
       dense_rank() OVER (ORDER BY probe, reference, imported, gpu DESC, device COLLATE version, card_key,
                                   source, backend, library_version COLLATE version, library_version,
                                   driver COLLATE version, driver, build) AS system_id
FROM described;

-- A name holds only what tells it from the others, and always says if the data is not the user's own.
CREATE TABLE cards AS
WITH card AS (
    SELECT card_id AS id, device, host, gpu, reference, imported, min(age) AS age,
           CASE WHEN reference THEN 'reference' WHEN imported THEN 'imported' END AS mark,
           clip(trim(replace(replace(replace(replace(substr(device, 1, instr(device || ' CPU @', ' CPU @') - 1),
                'NVIDIA ', ''), '(R)', ''), '(TM)', ''), ' Processor', '')), 40) AS model
    FROM identity GROUP BY card_id)
SELECT *, '' AS name,
       CASE WHEN count(*) OVER (PARTITION BY model, mark) = 1 THEN NULL
            WHEN host IS NOT NULL AND count(*) OVER (PARTITION BY model, mark, clip(host, 20)) = 1 THEN clip(host, 20)
            ELSE CASE WHEN count(*) OVER (PARTITION BY model, mark, clip(host, 20)) < count(*) OVER (PARTITION BY model, mark)
                      THEN coalesce(clip(host, 20) || ' ', '') ELSE '' END || CASE WHEN gpu THEN 'card ' ELSE 'no. ' END ||
                 row_number() OVER (PARTITION BY model, mark, clip(host, 20) ORDER BY id) END AS place
FROM card;
UPDATE cards SET name = model || coalesce(' (' || coalesce(place || ', ' || mark, place, mark) || ')', '');
CREATE UNIQUE INDEX cards_by_id ON cards (id);

-- A library that stood in for the back end's own, as MKL can for FFTW, goes by its real name.
CREATE TABLE systems AS
SELECT system_id AS id, card_id, i.id AS target_id, run_id, min(i.age) AS age, backend, i.device, driver,
       CASE WHEN library_version LIKE stand_in || '-%' THEN substr(library_version, length(stand_in) + 2)
            ELSE library_version END AS library_version,
       build, i.gpu, i.reference, i.imported, probe, c.name AS card, c.name AS name, '' AS full_name,
       coalesce(stand_in, d.title, clip(backend, 20)) AS library, coalesce(usual, 0) AS usual, coalesce(on_host, 0) AS on_host,
       coalesce(compiles, 0) AS compiles, 0 AS style
FROM identity i JOIN cards c ON c.id = i.card_id LEFT JOIN shipped d USING (backend) GROUP BY system_id;
CREATE UNIQUE INDEX systems_by_id ON systems (id);
CREATE INDEX systems_by_card ON systems (card_id, id);

-- A usual library goes without saying in a `name`, unless it could pass for the best of a CPU's several.
-- A `full_name` always has the library, once.
CREATE TABLE kin AS
SELECT id, sum(new_version) OVER library AS versions, sum(new_driver) OVER library AS drivers,
       count(*) OVER (PARTITION BY card_id, backend, library_version, driver) AS builds,
       count(*) OVER library < count(*) OVER (PARTITION BY card_id) AS rivalled
FROM (SELECT *, row_number() OVER (PARTITION BY card_id, backend, coalesce(library_version, '')) = 1 AS new_version,
             row_number() OVER (PARTITION BY card_id, backend, coalesce(driver, '')) = 1 AS new_driver
      FROM systems WHERE NOT probe)
WINDOW library AS (PARTITION BY card_id, backend);
CREATE UNIQUE INDEX kin_by_id ON kin (id);
UPDATE systems SET name = (
    SELECT c.model || coalesce(' (' || nullif(substr(
        CASE WHEN versions > 1 THEN ', ' || systems.library || coalesce(' ' || clip(systems.library_version, 20), '')
             WHEN NOT systems.usual OR (systems.on_host AND rivalled) THEN ', ' || systems.library ELSE '' END ||
        CASE WHEN drivers > 1 THEN ', driver ' || coalesce(clip(systems.driver, 20), 'unknown') ELSE '' END ||
        CASE WHEN builds > 1 THEN ', build ' || coalesce(substr(systems.build, 1, 6), 'unknown') ELSE '' END ||
        coalesce(', ' || c.place, '') || coalesce(', ' || c.mark, ''), 3), '') || ')', '')
    FROM kin, cards c WHERE kin.id = systems.id AND c.id = systems.card_id)
WHERE NOT probe;
UPDATE systems SET full_name = name || CASE WHEN instr(name, library) THEN '' ELSE ', ' || library END;

-- The systems that are drawn most often get the first styles, which differ most.
CREATE TABLE style_order AS
SELECT id, row_number() OVER (ORDER BY NOT usual, reference AND NOT gpu, id) AS place
FROM systems WHERE NOT probe OR card_id NOT IN (SELECT card_id FROM systems WHERE NOT probe);
CREATE UNIQUE INDEX style_order_by_id ON style_order (id);
UPDATE systems SET style = (SELECT (place - 1) % 24 + 1 + 24 * reference FROM style_order WHERE id = systems.id);

-- A probe is drawn like the transforms of its card.
UPDATE systems SET style = (SELECT style FROM systems o WHERE o.card_id = systems.card_id ORDER BY o.id LIMIT 1)
WHERE probe;

CREATE TABLE targets AS
SELECT i.id, i.run_id, i.system_id, i.card_id, i.age, s.backend, s.library, s.name, s.card, s.style, s.gpu,
       s.on_host, s.reference, s.imported
FROM identity i JOIN systems s ON s.id = i.system_id;
CREATE UNIQUE INDEX targets_by_id ON targets (id);
CREATE INDEX targets_by_run ON targets (run_id, card_id);

-- name: reference_runs
SELECT * FROM runs WHERE reference ORDER BY age DESC;
