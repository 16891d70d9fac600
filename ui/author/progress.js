// The six steps of writing a task, and how far a draft has come in each.

import { counted } from "../lib/format.js";
import { isYetToWrite } from "./problem-list.js";
import { stepsOf } from "./steps/step-tree.js";
import { isTable, listOf } from "./steps/step-words.js";

/** @import { DraftProblem, DraftProof, DraftView } from "../generated/api.js" */
/** @import { OpenDraft } from "./open-draft.js" */
/** @import { StepName } from "./workbench.js" */

/** @typedef {{state: "todo" | "done" | "caution" | "failed", words: string}} Standing */

/** @type {Record<StepName, {label: string, title: string}>} */
export const STEPS = {
  task: { label: "Task", title: "Say what the task is" },
  solution: { label: "Do it", title: "Do the task" },
  checks: { label: "Checks", title: "Pick the checks" },
  parameters: { label: "Template", title: "Make it a template" },
  proof: { label: "Prove", title: "Prove it" },
  save: { label: "Save", title: "Save it" },
  text: { label: "TOML", title: "The task as TOML" },
};

export const STEP_NAMES = /** @type {StepName[]} */ (Object.keys(STEPS));
/** @type {StepName[]} */
const FORMS = ["task", "solution", "checks", "parameters"];

/** The step that edits each key. @type {[StepName, RegExp][]} */
const KEYS_OF = [
  ["task", /^(sites|kind|intent|start|login|reason)\b/],
  ["solution", /^solution\b/],
  ["checks", /^(check|checkpoint|asks)\b/],
  ["parameters", /^(draw|instances|require|distinct)\b/],
];

/** @type {Record<DraftView["saving"], Standing>} */
export const SAVINGS = {
  unsaved: { state: "todo", words: "Not saved yet" },
  saved: { state: "done", words: "Saved" },
  changed: { state: "todo", words: "Unsaved changes" },
  conflict: { state: "failed", words: "In conflict" },
  gone: { state: "caution", words: "Its file is gone" },
};

/** @type {Record<DraftProof["state"], Standing>} */
const PROOFS = {
  none: { state: "todo", words: "Not yet" },
  running: { state: "todo", words: "Proving…" },
  proven: { state: "done", words: "Proven" },
  failed: { state: "failed", words: "Not proven" },
  unknown: { state: "caution", words: "Could not be proven" },
  stale: { state: "caution", words: "Out of date" },
};

/** Why the forms cannot show this draft, if they cannot. @param {OpenDraft} draft */
export function whyOnlyText({ view, template }) {
  if (view.template === null)
    return "The text is not valid TOML. Mend it, and the forms come back.";
  if ("task" in template) return "A chain is edited as text. It is proven and saved like any task.";
  const isText = (/** @type {unknown} */ value) => typeof value === "string";
  const { intent = "", kind = "", reason = "", login = true, solution = {} } = template;
  const shapes = {
    sites: listOf(template.sites).every(isText),
    intent: isText(intent),
    kind: isText(kind),
    reason: isText(reason),
    start: listOf(template.start).every(isText),
    login: typeof login === "boolean" || isText(login) || isTable(login),
    solution: isTable(solution),
    check: listOf(template.check).every(isTable),
    checkpoint: listOf(template.checkpoint).every(isTable),
    draw: listOf(template.draw).every(isTable),
  };
  const [key] = Object.entries(shapes).find(([, fits]) => !fits) ?? [];
  return key
    ? `The forms cannot show \`${key}\` as it is written. Mend it, and they come back.`
    : "";
}

/** @param {OpenDraft} draft */
export function openSteps(draft) {
  return whyOnlyText(draft) ? STEP_NAMES.filter((name) => !FORMS.includes(name)) : STEP_NAMES;
}

/**
 * @param {OpenDraft} draft @param {DraftProof["state"]} proof @param {number} flags
 * @returns {Record<StepName, Standing>}
 */
export function standings(draft, proof, flags) {
  const { template, view } = draft;
  const [steps, checks] = [stepsOf(template).length, listOf(template.check).length];
  const errors = view.problems.filter((it) => it.severity === "error" && !isYetToWrite(it));
  /** @type {(isDone: unknown, done: string, todo: string) => Standing} */
  const either = (isDone, done, todo) =>
    isDone ? { state: "done", words: done } : { state: "todo", words: todo };
  const checked =
    template.kind === "impossible"
      ? either(template.reason, "Its reason", "Needs its reason")
      : either(checks, counted(checks, "check"), "None yet");
  const all = {
    task: either(
      template.intent && template.kind,
      listOf(template.sites).join(", "),
      "Needs an intent",
    ),
    solution: either(steps, counted(steps, "step"), "No steps yet"),
    checks:
      flags && checked.state === "done"
        ? { state: "caution", words: counted(flags, "flag") }
        : checked,
    parameters: either(listOf(template.draw).length, counted(view.instances, "task"), "Optional"),
    proof: PROOFS[proof],
    save: SAVINGS[view.saving],
    text: { state: view.template === null ? "failed" : "todo", words: "" },
  };
  for (const [name, keys] of KEYS_OF) {
    const own = errors.filter(({ field }) => keys.test(field ?? "")).length;
    if (own > 0) all[name] = { state: "failed", words: counted(own, "problem") };
  }
  if (whyOnlyText(draft))
    for (const name of FORMS) all[name] = { state: "todo", words: "In the TOML" };
  return /** @type {Record<StepName, Standing>} */ (all);
}

/** The steps that write what is still missing. @param {DraftProblem[]} problems */
export function stepsYetToWrite(problems) {
  const fields = problems.filter(isYetToWrite).map(({ field }) => field ?? "");
  return KEYS_OF.filter(([, keys]) => fields.some((it) => keys.test(it))).map(([name]) => name);
}

/** Where to go on with a draft that has just been opened. @param {OpenDraft} draft @returns {StepName} */
export function firstStepOf(draft) {
  if (whyOnlyText(draft)) return "text";
  if (draft.view.saving === "conflict") return "save";
  const { task, solution, checks } = standings(draft, "none", 0);
  if (task.state !== "done" || checks.state === "done") return "task";
  return solution.state === "done" ? "checks" : "solution";
}
