// A task's trials: what should have happened, what did, and what to do about it.

import { compared } from "../../attempt/outcome.js";
import { el, withCode } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { button, iconButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { facts, VERDICTS } from "../../parts/pieces.js";

/** @import { CheckResult, ProofFinding, ProofTrial, TaskProof } from "../../generated/api.js" */

/**
 * @typedef {object} TrialActions
 * @property {(task: TaskProof, trial: ProofTrial) => unknown} replay
 * @property {(step: number) => unknown} goToStep
 * @property {(effects: string[]) => unknown} allow
 */

const FINDINGS = /** @type {const} */ ({
  right: { rank: 2, verdict: "pass", icon: "pass", words: "As it should be" },
  wrong: { rank: 0, verdict: "fail", icon: "fail", words: "Not as it should be" },
  unknown: { rank: 1, verdict: "undecided", icon: "warning", words: "Could not be told" },
});

/** @param {TaskProof} task @param {boolean} open @param {TrialActions} actions */
export function taskTrials(task, open, actions) {
  const right = task.trials.filter(({ finding }) => finding === "right").length;
  const count = `${right} of ${counted(task.trials.length, "trial")} right`;
  const about = el("div", { class: "row-note" }, el("code", { class: "clipped" }, task.id), count);
  const words = el("div", { class: "grow" }, el("p", {}, task.intent), about);
  const amissFirst = [...task.trials].sort(
    (a, b) => FINDINGS[a.finding].rank - FINDINGS[b.finding].rank,
  );
  const waits = task.trials[0]?.finding === "wrong" && task.trials[0].footage;
  return el(
    "details",
    { class: "task-proof", open, "data-task": task.id },
    el("summary", { class: "bench-row" }, mark(task.finding), words, icon("down")),
    el(
      "ol",
      { "aria-label": `Trials of ${task.id}` },
      ...amissFirst.map((trial) => trialRow(task, trial, actions)),
      waits &&
        el("li", { class: "bench-hint" }, "The other trials follow once the solution passes."),
    ),
  );
}

/** @param {ProofTrial} trial */
export function outcomeOf({ should, happened, finding }) {
  const did = el("span", { class: "happened", "data-verdict": FINDINGS[finding].verdict });
  did.append(...withCode(/[.!?]$/.test(happened) ? happened : `${happened}.`));
  return el("p", { class: "trial-outcome" }, `Should ${should}. `, did);
}

/** @param {ProofFinding} finding */
function mark(finding) {
  const { verdict, icon: name, words } = FINDINGS[finding];
  const attributes = { class: "finding", role: "img", "aria-label": words, title: words };
  return el("span", { ...attributes, "data-verdict": verdict }, icon(name));
}

/** @param {TaskProof} task @param {ProofTrial} trial @param {TrialActions} actions */
function trialRow(task, trial, { replay, goToStep, allow }) {
  const { title, finding, hint, checks, footage, step, effects } = trial;
  const [name, isRight] = [`Replay: ${title.replaceAll("`", "")}`, finding === "right"];
  const watch = footage && button("Replay", () => replay(task, trial), { icon: "play" });
  watch?.setAttribute("aria-label", name);
  const remedies = [
    watch,
    step !== null && button(`Go to step ${step + 1}`, () => goToStep(step)),
    effects.length > 0 && button("The task asks for this", () => allow(effects)),
  ];
  const values = checks.length > 0 && el("ul", { class: "trial-checks" }, ...checks.map(checkRow));
  const head = el(
    "div",
    {},
    el("h4", {}, ...withCode(title), isRight && values && icon("down")),
    outcomeOf(trial),
  );
  const body = isRight
    ? [values ? el("details", {}, el("summary", { title: "Show its checks" }, head), values) : head]
    : [
        head,
        hint && el("p", { class: "trial-hint" }, ...withCode(hint)),
        finding === "wrong" && values,
        remedies.some(Boolean) && el("div", { class: "cluster" }, ...remedies),
      ];
  return el(
    "li",
    { "data-finding": finding, "data-kind": trial.kind },
    mark(finding),
    el("div", { class: "trial-body" }, ...body),
    isRight && footage && iconButton("play", name, () => replay(task, trial)),
  );
}

/** @param {CheckResult} check */
function checkRow({ label, verdict, expected, actual, note }) {
  return el(
    "li",
    {},
    el("p", {}, label, " ", el("b", { "data-verdict": verdict }, VERDICTS[verdict])),
    facts([
      ["Expected", compared(expected, actual, verdict)],
      ["Actual", compared(actual, expected, verdict)],
    ]),
    note && el("p", { class: "muted" }, note),
  );
}
