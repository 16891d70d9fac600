-- Format version 4: studies and their participants, notes on attempts, and imported results.

CREATE TABLE studies (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  protocol TEXT NOT NULL, -- JSON: the design and the tasks that it sampled
  hash TEXT NOT NULL, -- the protocol's SHA-256
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL,
  seed TEXT,
  created_at_ms INTEGER NOT NULL,
  frozen_at_ms INTEGER -- when it was exported, or its first participant who is no pilot began
) STRICT;

CREATE TRIGGER frozen_protocols_never_change BEFORE UPDATE OF protocol, hash ON studies
WHEN OLD.frozen_at_ms IS NOT NULL
BEGIN
  SELECT RAISE(ABORT, 'the protocol is frozen');
END;

CREATE TABLE study_runs (
  run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  study_id TEXT NOT NULL REFERENCES studies ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE participants (
  id TEXT PRIMARY KEY,
  study_id TEXT NOT NULL REFERENCES studies,
  code TEXT NOT NULL, -- a pseudonym, which is also the actor of their attempts
  seat INTEGER NOT NULL, -- which share of the tasks is theirs, from 0
  pilot INTEGER NOT NULL,
  scripted INTEGER NOT NULL, -- a program gave the input, so this is not human data
  known_templates TEXT NOT NULL, -- JSON: those that they had met or written before
  background TEXT, -- JSON: their answers, by question
  started_at_ms INTEGER NOT NULL,
  consented_at_ms INTEGER,
  finished_at_ms INTEGER
) STRICT;
CREATE INDEX participants_by_study ON participants (study_id);

-- A participant's attempt. The row is written before the attempt takes its first step.
CREATE TABLE trials (
  attempt_id TEXT PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  participant_id TEXT NOT NULL REFERENCES participants,
  practice INTEGER NOT NULL,
  position INTEGER NOT NULL, -- in the participant's session, from 0
  replaces TEXT, -- the interrupted or broken attempt that it stands in for
  outcome TEXT, -- answered, impossible, gave_up, timed_out, broken or interrupted
  active_ms INTEGER NOT NULL DEFAULT 0, -- these three sum to the time on the clock
  idle_ms INTEGER NOT NULL DEFAULT 0,
  unfocused_ms INTEGER NOT NULL DEFAULT 0,
  break_ms INTEGER NOT NULL DEFAULT 0,
  confidence INTEGER, -- from 1 to 5, as is difficulty
  difficulty INTEGER,
  comment TEXT
) STRICT;
CREATE INDEX trials_by_participant ON trials (participant_id, position);

-- Whichever process ends the attempt or finds it interrupted, the trial gets its outcome in the same
-- commit. Time that was not yet divided up counts as active, so that the three still sum to the clock.
CREATE TRIGGER trials_end_with_their_attempt AFTER UPDATE OF ending ON attempts
WHEN OLD.ending IS NULL AND NEW.ending IS NOT NULL
BEGIN
  UPDATE trials SET
    outcome = CASE NEW.ending
      WHEN 'answered' THEN 'answered' WHEN 'infeasible' THEN 'impossible'
      WHEN 'abandoned' THEN 'gave_up' WHEN 'time_limit' THEN 'timed_out'
      WHEN 'interrupted' THEN 'interrupted' ELSE 'broken' END,
    unfocused_ms = min(unfocused_ms, NEW.elapsed_ms),
    idle_ms = min(idle_ms, max(NEW.elapsed_ms - unfocused_ms, 0)),
    active_ms = max(NEW.elapsed_ms - unfocused_ms - idle_ms, 0)
  WHERE attempt_id = NEW.id AND outcome IS NULL;
END;

-- Append-only. The latest row on an attempt stands, and likewise on a whole participant.
CREATE TABLE exclusions (
  id TEXT PRIMARY KEY,
  participant_id TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
  attempt_id TEXT REFERENCES attempts ON DELETE CASCADE, -- null for all of their attempts
  excluded INTEGER NOT NULL, -- 0 takes an exclusion back
  reason TEXT NOT NULL,
  given_at_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX exclusions_by_participant ON exclusions (participant_id);

-- All that is left of a participant who withdrew, so that no merge brings them back.
CREATE TABLE withdrawals (
  participant_id TEXT PRIMARY KEY,
  study_id TEXT NOT NULL,
  seat INTEGER, -- null for a pilot
  withdrawn_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A remark or a failure tag. One that is taken back keeps its row, so that a merge is a union.
CREATE TABLE notes (
  id TEXT PRIMARY KEY,
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  step INTEGER, -- null for the whole attempt
  author TEXT NOT NULL,
  tag TEXT,
  text TEXT,
  given_at_ms INTEGER NOT NULL,
  removed_at_ms INTEGER
) STRICT;
CREATE INDEX notes_by_attempt ON notes (attempt_id);

CREATE TABLE imports (
  id TEXT PRIMARY KEY, -- the SHA-256 of its results, so that importing them again adds nothing
  source TEXT NOT NULL, -- the file's or the folder's name
  names TEXT NOT NULL, -- JSON: every name under which it, or a form that it replaced, was imported
  suite TEXT NOT NULL,
  suite_hash TEXT NOT NULL, -- `imported` unless the user said which suite the tasks are from
  imported_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE imported_results (
  import_id TEXT NOT NULL REFERENCES imports ON DELETE CASCADE,
  position INTEGER NOT NULL,
  actor TEXT NOT NULL,
  actor_kind TEXT NOT NULL,
  task_id TEXT NOT NULL,
  template TEXT,
  verdict TEXT NOT NULL,
  elapsed_ms INTEGER,
  steps INTEGER,
  cost_usd REAL,
  attempt_id TEXT, -- these two are known for a table that Tiltyard exported
  participant_id TEXT,
  PRIMARY KEY (import_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX imported_attempts ON imported_results (attempt_id) WHERE attempt_id NOT NULL;
CREATE INDEX imported_participants ON imported_results (participant_id)
WHERE participant_id NOT NULL;

-- For reports, which must read neither every verdict nor any evidence. The second holds the
-- attempts whose answer says that the task cannot be done, in WebArena's way or in Verified's.
CREATE INDEX verdicts_after_the_ending ON verdicts (attempt_id) WHERE source <> 'ending';
CREATE INDEX answers_that_decline ON attempt_details (attempt_id)
WHERE json_valid(evidence) AND (
  ltrim(evidence ->> 'answer') LIKE 'N/A%' OR evidence ->> 'answer' GLOB '*"status"*_ERROR"*');

-- Withdrawn participants whose traces may remain in free pages, the journal, backups or caches.
CREATE TABLE owed_scrubs (participant_id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

ALTER TABLE steps ADD COLUMN tabs TEXT; -- JSON: the open tabs after the step; null in older attempts
