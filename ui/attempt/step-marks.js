// What sets a step apart in a list: who took it, its reasoning, the checks that it changed, and its notes.

import { el } from "../lib/dom.js";
import { icon } from "../parts/icons.js";
import { stepLine } from "../parts/step-line.js";
import { handoffLine, INFERRED } from "./agent-record.js";

/** @import { AttemptNote, AttemptReport, Handoff, Step, StepView, Verdict } from "../generated/api.js" */

/** @typedef {Pick<AttemptReport, "summary" | "steps" | "check_labels" | "agent">} Replay */
/** @typedef {{label: string, verdict: Verdict}} CheckChange */
/**
 * @typedef {StepView & {changes: CheckChange[], notes: AttemptNote[], handoffs: Handoff[],
 *   inferred: boolean, byHelper: boolean}} MarkedStep `handoffs` are those that followed it.
 */

/** @type {Record<Verdict, string>} */
const BECAME = { pass: "Met", fail: "No longer met", undecided: "No longer known" };

/** @param {Replay} report @param {AttemptNote[]} notes @returns {MarkedStep[]} */
export function markSteps({ summary, steps, check_labels, agent }, notes) {
  return steps.map((view, at) => ({
    ...view,
    changes: checkChanges(steps[at - 1]?.step, view.step, check_labels),
    notes: notes.filter(({ step }) => step === view.step.index),
    handoffs: agent.handoffs.filter(({ after_step }) => after_step === view.step.index),
    inferred: agent.inferred.includes(view.step.index),
    byHelper: view.step.by === "human" && summary.actor.kind === "agent",
  }));
}

/** @param {MarkedStep} marked */
export function markedLine({ step, changes, notes, handoffs, inferred, byHelper }) {
  const line = stepLine(step);
  const tags = [...new Set(notes.flatMap(({ tag }) => tag ?? []))];
  const texts = notes.flatMap(({ text }) => text ?? []);
  const origin = byHelper
    ? el("span", { class: "tag caution" }, "by a person")
    : inferred && el("span", { class: "tag", title: INFERRED }, "inferred");
  if (origin) line.append(el("span", { class: "step-note step-tags" }, origin));
  if (step.reasoning) line.append(el("i", { class: "step-note clipped" }, step.reasoning));
  line.append(...changes.map(changeLine));
  if (notes.length > 0) {
    const marks = tags.map((tag) => el("span", { class: "tag accent" }, tag));
    const words = texts.length > 0 && el("span", { class: "clipped" }, `“${texts.join("” “")}”`);
    line.append(el("span", { class: "step-note step-tags" }, ...marks, words));
  }
  line.append(...handoffs.map(handoffLine));
  return line;
}

/** @param {CheckChange} change */
export function changeLine({ label, verdict }) {
  const attributes = { class: "step-note check-change", "data-verdict": verdict };
  return el("span", attributes, icon(verdict), `${BECAME[verdict]}: ${label}`);
}

/** @param {MarkedStep} marked */
export function isNotable({ step, changes, notes, handoffs }) {
  return changes.length + notes.length + handoffs.length > 0 || step.error !== null;
}

/**
 * Only a change to or from being met is one: a check that is first read and unmet is no news.
 * @param {Step | undefined} before @param {Step} step @param {string[]} labels
 */
function checkChanges(before, step, labels) {
  return step.checks.flatMap((verdict, at) => {
    const isChange = (verdict === "pass") !== (before?.checks[at] === "pass");
    return isChange ? [{ label: labels[at] ?? `Check ${at + 1}`, verdict }] : [];
  });
}
