-- Format version 5: what an agent was, what it asked its model, and who helped it.
-- A step's model calls are a file of the new kind `calls` in step_files.

ALTER TABLE attempts ADD COLUMN way_in TEXT; -- how its agent joined; null for people and older attempts
ALTER TABLE attempt_details ADD COLUMN agent_settings TEXT; -- JSON: names and values
ALTER TABLE steps ADD COLUMN inferred INTEGER NOT NULL DEFAULT 0; -- from page events; the agent never sent it

CREATE TABLE handoffs (
  attempt_id TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  after_step INTEGER NOT NULL,
  elapsed_ms INTEGER NOT NULL,
  text TEXT, -- the agent's question, or the person's note
  PRIMARY KEY (attempt_id, position)
) STRICT;
