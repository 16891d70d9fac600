-- Format version 3: what a verdict rests on, reviewers' rulings, and suites' tasks.

-- From here on, attempts.verdict is the attempt's latest verdict under its own rules.
ALTER TABLE verdicts ADD COLUMN basis TEXT; -- JSON: the judge, its votes and the errata

-- So that the tasks which a run lacks can be told without the task file.
CREATE TABLE suites (
  hash TEXT PRIMARY KEY,
  task_ids TEXT NOT NULL -- JSON, in order
) STRICT;

CREATE TABLE rulings (
  id TEXT PRIMARY KEY,
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  reviewer TEXT NOT NULL,
  given_at_ms INTEGER NOT NULL,
  verdict TEXT NOT NULL, -- 'undecided' takes back the reviewer's earlier ruling
  note TEXT,
  blind INTEGER NOT NULL -- the reviewer had been shown no actor and no verdict
) STRICT;
CREATE INDEX rulings_by_attempt ON rulings (attempt_id);

CREATE TRIGGER rulings_are_never_edited BEFORE UPDATE ON rulings
BEGIN
  SELECT RAISE(ABORT, 'rulings are append-only');
END;

CREATE TRIGGER rulings_leave_only_with_their_attempt BEFORE DELETE ON rulings
WHEN EXISTS (SELECT 1 FROM attempts WHERE id = OLD.attempt_id)
BEGIN
  SELECT RAISE(ABORT, 'rulings are append-only');
END;
