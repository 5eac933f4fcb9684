-- The tables mirror db/model/run.h. Row ids are local to a file: across archives a run is known by its uuid,
-- a target and a case by their ordinals, and an attempt by its launch.
-- Versions are TEXT, so that driver 550.120 stays as written. A fact's value has no affinity for that reason.
-- db/schema.c has the columns that these tables have gained, and the views.

CREATE TABLE run (
    id         INTEGER PRIMARY KEY,
    uuid       TEXT NOT NULL UNIQUE,
    label      TEXT,
    started    TEXT,
    finished   TEXT,
    host       TEXT,
    source     TEXT NOT NULL,
    interleave TEXT,
    suite_name TEXT,
    suite_text TEXT
);

CREATE TABLE run_fact (
    run_id INTEGER NOT NULL REFERENCES run,
    name   TEXT NOT NULL,
    value,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

CREATE TABLE note (
    run_id INTEGER NOT NULL REFERENCES run,
    time   TEXT NOT NULL,
    kind   TEXT NOT NULL,
    text   TEXT NOT NULL,
    PRIMARY KEY (run_id, time, kind, text)
) WITHOUT ROWID;

CREATE TABLE target (
    id              INTEGER PRIMARY KEY,
    run_id          INTEGER NOT NULL REFERENCES run,
    ordinal         INTEGER NOT NULL,
    backend         TEXT NOT NULL,
    device          TEXT NOT NULL,
    device_uuid     TEXT,
    driver          TEXT,
    library_version TEXT,
    UNIQUE (run_id, ordinal)
);

CREATE TABLE target_fact (
    target_id INTEGER NOT NULL REFERENCES target,
    name      TEXT NOT NULL,
    value,
    PRIMARY KEY (target_id, name)
) WITHOUT ROWID;

CREATE TABLE reading (
    target_id INTEGER NOT NULL REFERENCES target,
    probe     TEXT NOT NULL,
    name      TEXT NOT NULL,
    x         REAL NOT NULL,
    launch    INTEGER NOT NULL,
    value     REAL,
    unit      TEXT NOT NULL,
    better    TEXT NOT NULL,
    status    TEXT NOT NULL,
    message   TEXT,
    PRIMARY KEY (target_id, probe, name, x, launch)
) WITHOUT ROWID;

CREATE TABLE fft_case (
    id             INTEGER PRIMARY KEY,
    target_id      INTEGER NOT NULL REFERENCES target,
    ordinal        INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    shape          TEXT NOT NULL,
    batch          INTEGER NOT NULL,
    precision      TEXT NOT NULL,
    placement      TEXT NOT NULL,
    method         TEXT NOT NULL,
    signal         TEXT,    -- NULL for SIGNAL_UNKNOWN
    planner        TEXT,    -- NULL for PLANNER_NONE
    threads        INTEGER, -- NULL for 0
    -- What follows from the problem, by db/model/problem.h.
    rank           INTEGER NOT NULL,
    points         INTEGER NOT NULL, -- of one batch item
    flops          REAL NOT NULL,
    traffic_bytes  INTEGER NOT NULL,
    -- What follows from the attempts: the first with the highest status, and the largest error of any.
    -- The status is NULL while the case is only planned.
    status         TEXT,
    stage          TEXT,
    message        TEXT,
    relative_error REAL,
    UNIQUE (target_id, ordinal)
);

-- Counts a run's cases by status without reading them.
CREATE INDEX fft_case_by_status ON fft_case (target_id, status);

CREATE TABLE attempt (
    case_id        INTEGER NOT NULL REFERENCES fft_case,
    launch         INTEGER NOT NULL,
    status         TEXT NOT NULL,
    stage          TEXT,
    message        TEXT,
    relative_error REAL,
    PRIMARY KEY (case_id, launch)
) WITHOUT ROWID;

CREATE TABLE attempt_fact (
    case_id INTEGER NOT NULL,
    launch  INTEGER NOT NULL,
    name    TEXT NOT NULL,
    value,
    PRIMARY KEY (case_id, launch, name),
    FOREIGN KEY (case_id, launch) REFERENCES attempt
) WITHOUT ROWID;

CREATE TABLE timing (
    case_id    INTEGER NOT NULL,
    launch     INTEGER NOT NULL,
    phase      TEXT NOT NULL,
    median_ms  REAL NOT NULL,
    samples_ms BLOB NOT NULL, -- little-endian doubles, in the order measured
    PRIMARY KEY (case_id, launch, phase),
    FOREIGN KEY (case_id, launch) REFERENCES attempt
);

-- A comparison reads every median and no sample.
CREATE INDEX timing_median ON timing (case_id, launch, phase, median_ms);

CREATE TABLE spectrum (
    case_id   INTEGER NOT NULL,
    launch    INTEGER NOT NULL,
    bin       INTEGER NOT NULL,
    magnitude REAL NOT NULL,
    PRIMARY KEY (case_id, launch, bin),
    FOREIGN KEY (case_id, launch) REFERENCES attempt
) WITHOUT ROWID;

-- db/model/summary.h defines these. Only a case whose status is ok has them, so a wrong case has no speed.
CREATE TABLE summary (
    case_id   INTEGER NOT NULL REFERENCES fft_case,
    phase     TEXT NOT NULL,
    launches  INTEGER NOT NULL,
    samples   INTEGER NOT NULL,
    median_ms REAL NOT NULL,
    min_ms    REAL NOT NULL,
    iqr_ms    REAL,
    low_ms    REAL NOT NULL,
    high_ms   REAL NOT NULL,
    PRIMARY KEY (case_id, phase)
) WITHOUT ROWID;
