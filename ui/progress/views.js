// The tables of the progress page.

import { attemptRow, flaggedRow, participantRow, taskRow } from "./rows.js";

/** @import { StudyProgress } from "../generated/api.js" */
/** @import { Actions, PersonsAttempt } from "./rows.js" */

/**
 * @template Item
 * @typedef {object} View
 * @property {string} label
 * @property {[label: string, className: string][]} columns
 * @property {(progress: StudyProgress) => Item[]} items
 * @property {(item: Item) => string} key
 * @property {(item: Item) => string} words What a search looks through.
 * @property {(item: Item, actions: Actions) => Element} row
 * @property {[title: string, text: string]} empty
 * @property {(progress: StudyProgress) => string} [note]
 */

/** @param {StudyProgress} progress @returns {PersonsAttempt[]} */
function allAttempts({ participants }) {
  return participants.flatMap(({ id, code, pilot, scripted, excluded, exclusions, attempts }) =>
    attempts.map((attempt) => ({
      who: { id, code, pilot, scripted, excluded, exclusions },
      attempt,
    })),
  );
}

/** @type {View<StudyProgress["participants"][number]>} */
const participants = {
  label: "Participants",
  columns: [
    ["Participant", "progress-who"],
    ["State", "progress-state"],
    ["Tasks done", "progress-meter-column"],
    ["Measured attempts", ""],
    ["Actions", "progress-actions figure"],
  ],
  items: (progress) => progress.participants,
  key: (who) => who.id,
  words: (who) => `${who.code} ${who.id}`,
  row: participantRow,
  empty: ["Nobody has begun", "Start a session here, or merge the results of another machine."],
};

/** @type {View<StudyProgress["tasks"][number]>} */
const tasks = {
  label: "Tasks",
  columns: [
    ["Task", ""],
    ["Attempts that count", "progress-meter-column"],
    ["Passed", "progress-number figure"],
    ["Median time", "progress-time figure"],
    ["Also", "progress-also"],
  ],
  items: (progress) => progress.tasks,
  key: (task) => task.id,
  words: (task) => `${task.id} ${task.site} ${task.kind}`,
  row: taskRow,
  empty: ["No tasks", "The study's sample is empty."],
};

/** @type {View<PersonsAttempt>} */
const attempts = {
  label: "Attempts",
  columns: [
    ["Participant", "progress-who"],
    ["Task", ""],
    ["Outcome", "progress-state"],
    ["Active", "progress-time figure"],
    ["Idle or away", "progress-time figure"],
    ["Actions", "progress-action figure"],
  ],
  items: allAttempts,
  key: ({ attempt }) => attempt.attempt,
  words: ({ who, attempt }) => `${who.code} ${attempt.task}`,
  row: attemptRow,
  empty: ["No attempts yet", "Each one appears here as it begins, with a link to its replay."],
};

/** @type {View<PersonsAttempt>} */
const flagged = {
  ...attempts,
  label: "Flagged",
  items: (progress) => allAttempts(progress).filter(({ attempt }) => attempt.flag),
  row: flaggedRow,
  empty: ["Nothing is flagged", "No attempt looks rushed or idle by the rule above."],
  note: ({ flag_rule }) => `${flag_rule} Verdicts are left out here, so that they sway nothing.`,
};

/** @type {Record<string, View<any>>} */
export const VIEWS = { participants, tasks, attempts, flagged };
