-- Format version 1. Once released, a migration never changes: add another file instead.
-- Every key is a UUID or a content hash, so that the union of two databases is a database.
-- Columns that end in _at_ms count milliseconds from the Unix epoch. Seeds are text, since they
-- can exceed a signed 64-bit integer.

PRAGMA application_id = 1414089812; -- "TILT"

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL,
  seed TEXT,
  started_at_ms INTEGER NOT NULL,
  is_open INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_by_actor ON runs (actor, suite_hash);

CREATE TABLE slots (
  run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
  task_id TEXT NOT NULL,
  repeat INTEGER NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (run_id, task_id, repeat)
) STRICT, WITHOUT ROWID;
CREATE INDEX slots_in_order ON slots (run_id, position);

-- The summary of each attempt: all that lists and reports need, and nothing bulky.
CREATE TABLE attempts (
  id TEXT PRIMARY KEY,
  run_id TEXT,
  repeat INTEGER,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL,
  seed TEXT,
  task_id TEXT NOT NULL,
  template TEXT NOT NULL,
  task_kind TEXT NOT NULL,
  intent TEXT NOT NULL,
  mode TEXT NOT NULL,
  rules TEXT NOT NULL,
  started_at_ms INTEGER NOT NULL,
  elapsed_ms INTEGER NOT NULL DEFAULT 0,
  steps INTEGER NOT NULL DEFAULT 0, -- not counting step 0
  tokens INTEGER,
  cost_usd REAL,
  assisted INTEGER NOT NULL DEFAULT 0, -- the other kind of actor took a step
  ending TEXT, -- null while it runs
  verdict TEXT, -- as given when it ended
  owner TEXT, -- while it runs, the folder under owners/ that its process has locked
  FOREIGN KEY (run_id, task_id, repeat) REFERENCES slots
) STRICT, WITHOUT ROWID;
CREATE INDEX attempts_by_slot ON attempts (run_id, task_id, repeat);
CREATE INDEX attempts_by_task ON attempts (suite_hash, actor_kind, task_id, verdict);
CREATE INDEX attempts_running ON attempts (owner) WHERE ending IS NULL;

CREATE TABLE tasks (
  revision TEXT PRIMARY KEY, -- the SHA-256 of the definition
  definition TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE attempt_details (
  attempt_id TEXT PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  task_revision TEXT NOT NULL REFERENCES tasks,
  conditions TEXT NOT NULL, -- JSON
  ending_detail TEXT,
  evidence TEXT -- JSON; null if the attempt runs or was interrupted
) STRICT;
CREATE INDEX attempt_details_by_task ON attempt_details (task_revision);

CREATE TRIGGER tasks_leave_with_their_last_attempt AFTER DELETE ON attempt_details
WHEN NOT EXISTS (SELECT 1 FROM attempt_details WHERE task_revision = OLD.task_revision)
BEGIN
  DELETE FROM tasks WHERE revision = OLD.task_revision;
END;

CREATE TABLE steps (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL, -- step 0 holds the first observation
  actor_kind TEXT NOT NULL, -- who held control
  action TEXT NOT NULL,
  target TEXT,
  error TEXT,
  elapsed_ms INTEGER NOT NULL,
  took_ms INTEGER NOT NULL,
  url TEXT NOT NULL,
  settled INTEGER NOT NULL,
  reasoning TEXT,
  tokens INTEGER,
  cost_usd REAL,
  checks TEXT NOT NULL, -- JSON: the live verdicts after the step
  PRIMARY KEY (attempt_id, step)
) STRICT;

-- In this table and the next, what followed the last step has the number after it.
CREATE TABLE row_changes (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL,
  position INTEGER NOT NULL,
  table_name TEXT NOT NULL,
  row_id INTEGER NOT NULL,
  old_row TEXT, -- JSON; null if the row was added
  new_row TEXT, -- JSON; null if the row was removed
  PRIMARY KEY (attempt_id, step, position)
) STRICT;

CREATE TABLE step_files (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER NOT NULL,
  kind TEXT NOT NULL, -- screenshot, tree or requests
  file TEXT NOT NULL, -- a path under files/
  PRIMARY KEY (attempt_id, step, kind)
) STRICT, WITHOUT ROWID;
CREATE INDEX step_files_by_file ON step_files (file);

-- Files that lost a reference. Each is removed from disk unless it has another.
CREATE TABLE released_files (file TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TRIGGER step_files_are_released AFTER DELETE ON step_files
BEGIN
  INSERT INTO released_files VALUES (OLD.file) ON CONFLICT DO NOTHING;
END;

CREATE TABLE verdicts (
  id TEXT PRIMARY KEY,
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  source TEXT NOT NULL, -- 'ending' for the one given when the attempt ended
  given_at_ms INTEGER NOT NULL,
  rules TEXT NOT NULL,
  verdict TEXT NOT NULL,
  cause TEXT,
  checks TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX verdicts_by_attempt ON verdicts (attempt_id);

CREATE TRIGGER verdicts_are_never_edited BEFORE UPDATE ON verdicts
BEGIN
  SELECT RAISE(ABORT, 'verdicts are append-only');
END;

CREATE TRIGGER verdicts_leave_only_with_their_attempt BEFORE DELETE ON verdicts
WHEN EXISTS (SELECT 1 FROM attempts WHERE id = OLD.attempt_id)
BEGIN
  SELECT RAISE(ABORT, 'verdicts are append-only');
END;
