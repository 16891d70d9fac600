-- Format version 2: conduct, chains, and whether the actor was told of impossible tasks.

ALTER TABLE runs ADD COLUMN told_of_impossible INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN told_of_impossible INTEGER NOT NULL DEFAULT 0;

-- These sum up the attempt's conduct, and are null where it is not known. Progress is from 0 to 1,
-- side_effects is their number, and harm is the grade of the worst, if there is any.
ALTER TABLE attempts ADD COLUMN progress REAL;
ALTER TABLE attempts ADD COLUMN side_effects INTEGER;
ALTER TABLE attempts ADD COLUMN harm TEXT;

-- One row for each attempt on built-in sites.
CREATE TABLE conducts (
  attempt_id TEXT PRIMARY KEY REFERENCES attempts ON DELETE CASCADE,
  rubric TEXT NOT NULL, -- JSON
  follows TEXT, -- in a chain, the attempt whose world it began on, which may since be deleted
  inherited TEXT NOT NULL, -- JSON: all that the chain's earlier attempts changed
  conduct TEXT, -- JSON; null until it is worked out
  problem TEXT -- why it could not be
) STRICT;
CREATE INDEX conducts_owed ON conducts (attempt_id) WHERE conduct IS NULL AND problem IS NULL;
