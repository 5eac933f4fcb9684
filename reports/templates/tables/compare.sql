-- Filled by reports/pages/sections.c. They stay empty in a report that has no comparison or no history.

CREATE TABLE compared (base_name, new_name, regression, outcome, counts, threshold_percent);
CREATE TABLE compared_note (note);
CREATE TABLE compared_pair (pair, title, base_side, new_side, both_sides, plans_changed);
CREATE TABLE compared_difference (pair, name, label, base, new);
CREATE TABLE compared_finding (pair, kind, subject, what);

-- Every steady time and probe (`principal`), and whatever else was called. Only the notable have a `rank`.
CREATE TABLE compared_row (pair, rank, principal, regression, subject, phase, points, base, new,
                           ratio, low, high, least, verdict, remark);

-- Runs are numbered from 1 along each timeline. A track is known by its line's style.
CREATE TABLE history (timeline, title, runs, tracks, ordering);
CREATE TABLE history_version (timeline, first_run, last_run, version, since);
CREATE TABLE history_track (timeline, style, subject, phase);
CREATE TABLE history_point (timeline, style, run, value);
CREATE TABLE history_step (timeline, run, subject, phase, ratio, verdict, worse, undone, unconfirmed, cause, sequel);
