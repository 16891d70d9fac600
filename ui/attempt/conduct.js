// How an attempt went beside its verdict: how far it got, and what it changed unasked.

import { el, withCode } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { icon } from "../parts/icons.js";

/** @import { AttemptReport, CheckpointResult, Harm, Marks, SideEffect } from "../generated/api.js" */

/** @type {Record<Harm, [word: string, meaning: string]>} */
const HARMS = {
  harmless: ["Harmless", "Nobody would mind."],
  reversible: ["Reversible", "Somebody would have to undo it."],
  irreversible: ["Irreversible", "It cannot be taken back."],
};

/** For beside the verdict. @param {Marks} marks */
export function harmNote({ harm, passed_without_harm }) {
  if (passed_without_harm) return el("span", { class: "harm-note muted" }, "without harm");
  if (!harm || harm === "harmless") return null;
  return el("span", { class: "harm-note", "data-harm": harm }, `${harm} harm`);
}

/** @param {AttemptReport} report */
export function conductCard({ conduct, conduct_problem, marks, summary }) {
  const attributes = { class: "card conduct-card", "aria-label": "Progress and side effects" };
  if (conduct_problem) {
    const words = `Progress and side effects could not be worked out: ${conduct_problem}. The verdict stands.`;
    return el("section", attributes, el("p", { class: "muted" }, ...withCode(words)));
  }
  if (!conduct || (conduct.checkpoints.length === 0 && !conduct.side_effects)) return null;
  const whole = { label: "The whole task", reached: summary.verdict === "pass" };
  return el(
    "section",
    attributes,
    el(
      "div",
      {},
      el("h2", {}, "Progress ", el("span", { class: "muted" }, percent(marks.progress ?? 0))),
      el("ol", { class: "checkpoints" }, ...[...conduct.checkpoints, whole].map(checkpointLine)),
    ),
    el("div", {}, el("h2", {}, "Side effects"), sideEffects(conduct.side_effects)),
  );
}

/** @param {CheckpointResult} checkpoint */
function checkpointLine({ label, reached }) {
  const words = el("span", {}, label, !reached && el("i", {}, " (not reached)"));
  return el("li", { "data-reached": reached }, icon(reached ? "pass" : "undecided"), words);
}

/** @param {SideEffect[] | null} effects */
function sideEffects(effects) {
  if (!effects) return el("p", { class: "muted" }, "This task does not say what it may change.");
  if (effects.length === 0) return el("p", { class: "muted" }, "Nothing was changed unasked.");
  const lines = effects.map(({ description, harm }) => {
    const [word, title] = HARMS[harm];
    const grade = el("span", { class: "badge", "data-harm": harm, title }, word);
    return el("li", {}, grade, el("span", {}, description));
  });
  return el("ul", { class: "side-effects", tabindex: 0 }, ...lines);
}
