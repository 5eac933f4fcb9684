-- What is known of each card and of each CPU's host, as the newest run that could read it says.
CREATE TABLE card_fact AS
WITH cuda_card AS (SELECT card_id FROM targets JOIN target_fact f ON f.target_id = id AND f.name = 'sm_count')
SELECT card_id, name, value, min(age) AS age FROM (
    SELECT card_id, f.name, value, age FROM targets t JOIN target_fact f ON f.target_id = t.id
    WHERE t.gpu AND f.name NOT IN ('device_type', 'pci_id') AND f.name NOT LIKE 'preferred%'
      AND NOT (f.name IN ('vendor', 'compute_units') AND card_id IN cuda_card)
    UNION ALL SELECT card_id, 'driver', driver, age FROM identity WHERE gpu
    UNION ALL SELECT card_id, 'uuid', device_uuid, age FROM identity
              WHERE gpu AND card_id IN (SELECT id FROM cards WHERE place IS NOT NULL)
    UNION ALL SELECT card_id, 'device', device, age FROM identity WHERE gpu
    UNION ALL SELECT card_id, f.name, value, age FROM targets t JOIN run_fact f USING (run_id)
              JOIN catalog c ON c.name = f.name AND topic = 'host' WHERE NOT t.gpu
              AND (t.on_host OR NOT t.reference))
WHERE value IS NOT NULL GROUP BY card_id, name;

-- The paper's GPUs take negative ids, and are shown where their times are.
CREATE TABLE cited AS
SELECT * FROM paper_device WHERE EXISTS (SELECT 1 FROM timed WHERE method = 'published');
INSERT INTO card_fact (card_id, name, value)
          SELECT -id, 'device', name FROM cited
UNION ALL SELECT -id, 'capability', capability FROM cited
UNION ALL SELECT -id, 'sm_count', sm_count FROM cited
UNION ALL SELECT -id, 'cores_per_sm', cores_per_sm FROM cited
UNION ALL SELECT -id, 'sm_clock_mhz', sm_clock_mhz FROM cited
UNION ALL SELECT -id, 'memory_clock_mhz', memory_clock_mhz FROM cited
UNION ALL SELECT -id, 'bus_width_bits', bus_width_bits FROM cited
UNION ALL SELECT -id, 'memory_bytes', memory_mib << 20 FROM cited;
CREATE INDEX card_fact_by_card ON card_fact (card_id, name);

CREATE VIEW card_summary AS
SELECT c.id, c.name, c.gpu, c.reference,
       max(CASE f.name WHEN 'sm_count' THEN value END) AS sm_count,
       max(CASE f.name WHEN 'capability' THEN clip(value, 8) END) AS capability,
       max(CASE f.name WHEN 'memory_bytes' THEN fixed(value / 1073741824.0, 0) END) AS memory,
       max(CASE f.name WHEN 'peak_bandwidth_gbs' THEN fixed(value, 0) END) AS bandwidth,
       max(CASE f.name WHEN 'peak_single_gflops' THEN fixed(value / 1000.0, 1) END) AS tflops,
       max(CASE f.name WHEN 'driver' THEN clip(value, 16) END) AS driver,
       max(CASE f.name WHEN 'uuid' THEN clip(value, 13) END) AS uuid,
       max(CASE f.name WHEN 'cores_per_sm' THEN CAST(value AS INTEGER) END) AS cores,
       max(CASE f.name WHEN 'fp64_per_sm' THEN CAST(value AS INTEGER) END) AS fp64
FROM cards c LEFT JOIN card_fact f ON f.card_id = c.id GROUP BY c.id;
