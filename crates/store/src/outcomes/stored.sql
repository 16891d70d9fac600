-- A row for each attempt that has ended. ?1 is a study and ?2 a run, and either may be null.
-- `load.rs` reads the columns before `actor` by position. It reads the rest by name, and only
-- when it meets a key for the first time.
SELECT
  -- Two laptops may have given out one code, and those are still two people.
  concat_ws(char(31), suite_hash, actor_kind, participants.id, actor) AS entrant_key,
  concat_ws(char(31), suite_hash, task_id) AS task_key,
  run_id,
  concat_ws(char(31), rules, verdict, ending IN ('fault', 'interrupted'),
    coalesce((
      SELECT group_concat(concat(
        '{"score":{"rules":"', rules, '","verdict":"', verdict, '","checks":',
        iif(instr(basis, '"judgements":[{'), checks, '[]'), '},"basis":', coalesce(basis, '{}'), '}'))
      FROM (
        SELECT * FROM verdicts INDEXED BY verdicts_after_the_ending
        WHERE attempt_id = attempts.id AND source <> 'ending' ORDER BY rowid)), ''),
    iif(attempts.id IN (SELECT attempt_id FROM rulings), {RULINGS}, '[]')) AS grading_key,
  concat(told_of_impossible, conditions, char(31), way_in, agent_settings) AS setting_key,
  CASE
    WHEN pilot THEN 'pilot'
    WHEN practice OR mode <> 'measured' THEN 'practice'
    WHEN participants.id IS NULL THEN iif(assisted, 'assisted', NULL)
    WHEN {IS_EXCLUDED} THEN 'excluded'
    WHEN 'interrupted' IN (outcome, ending) THEN 'interrupted'
    WHEN outcome = 'broken' OR ending = 'fault' THEN 'broken'
    WHEN assisted THEN 'assisted'
  END AS apart,
  repeat,
  CASE
    WHEN ending = 'infeasible' OR ending = 'answered' AND attempts.id IN (
      SELECT attempt_id FROM attempt_details INDEXED BY answers_that_decline
      WHERE json_valid(evidence) AND (
        ltrim(evidence ->> 'answer') LIKE 'N/A%' OR evidence ->> 'answer' GLOB '*"status"*_ERROR"*'))
      THEN 'declined'
    WHEN ending = 'abandoned' THEN ending
  END AS giving_up,
  iif(side_effects NOT NULL, coalesce(harm <> 'harmless', 0), NULL) AS did_harm,
  iif(attempts.id IN (SELECT attempt_id FROM notes), (
    SELECT json_group_array(DISTINCT tag) FROM notes
    WHERE attempt_id = attempts.id AND tag NOT NULL AND removed_at_ms IS NULL), NULL) AS tags,
  coalesce(nullif(active_ms + idle_ms + unfocused_ms, 0), elapsed_ms) / 1000.0 AS seconds,
  iif(active_ms + idle_ms + unfocused_ms, active_ms / 1000.0, NULL) AS active_seconds,
  steps, tokens, cost_usd, progress, side_effects, confidence, difficulty, attempts.id,
  actor, actor_kind, suite, suite_hash, seed, task_id, template, task_kind, intent, task_revision,
  study_id, participants.id AS participant_id, scripted, rules, verdict, conditions,
  way_in, agent_settings
FROM attempts
  CROSS JOIN attempt_details ON attempt_details.attempt_id = attempts.id
  LEFT JOIN trials ON trials.attempt_id = attempts.id
  LEFT JOIN participants ON participants.id = trials.participant_id
-- The tour's attempts are in the history only.
WHERE ending NOT NULL AND NOT (suite = 'tour' AND mode = 'practice') AND (
  ?1 IS NULL AND ?2 IS NULL OR study_id = ?1 OR run_id = ?2
  OR ?2 IS NULL AND run_id IN (SELECT run_id FROM study_runs WHERE study_id = ?1))
ORDER BY attempts.id
