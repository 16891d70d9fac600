// The rows of the progress page's tables.

import { el } from "../lib/dom.js";
import { duration, moment } from "../lib/format.js";
import { attemptLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { tag, VERDICTS, verdictBadge } from "../parts/pieces.js";

/** @import { AttemptProgress, ParticipantProgress, TaskProgress } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** @typedef {Pick<ParticipantProgress, "id" | "code" | "pilot" | "scripted" | "excluded" | "exclusions">} Person */
/** @typedef {{who: Person, attempt: AttemptProgress}} PersonsAttempt */
/**
 * @typedef {object} Actions
 * @property {(text: string) => unknown} showAttempts
 * @property {(who: Person, attempt?: AttemptProgress) => unknown} exclude Or take that back.
 * @property {(who: ParticipantProgress) => unknown} withdraw
 */

const STATES = { on_task: "On a task", unfinished: "Unfinished", finished: "Finished" };
const OUTCOMES = {
  answered: "Finished",
  impossible: "Said it can't be done",
  gave_up: "Gave up",
  timed_out: "Time limit",
  broken: "Something was broken",
  interrupted: "Interrupted",
};

/** @param {number} done @param {number} wanted */
export function meter(done, wanted) {
  const bar = el("span");
  bar.style.width = `${Math.min(done / (wanted || 1), 1) * 100}%`;
  const track = el("span", { class: "progress-track" }, bar);
  return el("span", { class: "progress-meter" }, track, `${done} of ${wanted}`);
}

/** @param {ParticipantProgress} who @param {Actions} actions */
export function participantRow(who, actions) {
  const shared = "Another session began with this code. If it was the same person, exclude one.";
  const measured = who.attempts.filter((attempt) => !attempt.practice);
  return el(
    "tr",
    { "data-participant": who.id },
    el(
      "td",
      {},
      opener(who.code, actions),
      tags(...personTags(who), who.shares_code && caution("shared code", shared)),
    ),
    el("td", {}, STATES[who.state], el("div", { class: "row-note" }, moment(who.started_at_ms))),
    el("td", {}, meter(who.done, who.assigned)),
    el("td", {}, el("div", { class: "progress-strip" }, ...measured.map(mark)), reason(who)),
    el(
      "td",
      { class: "figure" },
      excludeButton(who.excluded, () => actions.exclude(who)),
      button("Withdraw…", () => actions.withdraw(who), { look: "quiet" }),
    ),
  );
}

/** @param {TaskProgress} task @param {Actions} actions */
export function taskRow(task, actions) {
  /** @type {[number, string][]} */
  const others = [
    [task.undecided, "undecided"],
    [task.lost, "broken or interrupted"],
    [task.excluded, "excluded"],
    [task.scripted, "scripted"],
  ];
  const also = others.filter(([count]) => count > 0).map((pair) => pair.join(" "));
  const about = el("div", { class: "row-note" }, `${task.site}, ${task.kind}`);
  return el(
    "tr",
    { "data-task": task.id },
    el("td", {}, opener(task.id, actions), about),
    el("td", {}, meter(task.counted, task.wanted)),
    el("td", { class: "figure" }, task.counted > 0 && `${task.passed} of ${task.counted}`),
    el("td", { class: "figure" }, task.median_ms !== null && duration(task.median_ms)),
    el("td", { class: "muted" }, also.join(", ")),
  );
}

/** @param {PersonsAttempt} item @param {Actions} actions */
export function attemptRow(item, actions) {
  return rowWith(verdictBadge(item.attempt.verdict), item, actions);
}

/** @param {PersonsAttempt} item @param {Actions} actions */
export function flaggedRow(item, actions) {
  return rowWith(null, item, actions);
}

/** @param {Child} badge @param {PersonsAttempt} item @param {Actions} actions */
function rowWith(badge, { who, attempt }, actions) {
  const { flag, outcome, comment } = attempt;
  const canCount = !attempt.practice && !who.pilot && !who.excluded;
  return el(
    "tr",
    { "data-attempt": attempt.attempt },
    el("td", {}, el("code", {}, who.code), tags(...personTags(who))),
    el(
      "td",
      {},
      el("a", { href: attemptLink(attempt.attempt), title: "Open its replay" }, attempt.task),
      tags(
        attempt.practice && tag("practice"),
        attempt.replaces && tag("replacement"),
        flag && caution(flag.kind),
        flag?.why,
      ),
      comment && el("p", { class: "progress-aside" }, `“${comment}”`),
      reason(attempt),
    ),
    el(
      "td",
      {},
      badge,
      outcome && el("div", { class: badge ? "row-note" : null }, OUTCOMES[outcome]),
    ),
    el("td", { class: "figure" }, duration(attempt.active_ms)),
    el("td", { class: "figure" }, duration(attempt.idle_ms + attempt.unfocused_ms)),
    el(
      "td",
      { class: "figure" },
      canCount && excludeButton(attempt.excluded, () => actions.exclude(who, attempt)),
    ),
  );
}

/** A link to an attempt's replay, the size of an icon. @param {AttemptProgress} attempt */
function mark({ attempt, task, verdict, flag, excluded }) {
  const state = verdict ?? "running";
  const title = [task, VERDICTS[state], flag?.why, excluded && "Excluded"]
    .filter(Boolean)
    .join(". ");
  const looks = { "data-verdict": state, "data-flagged": flag !== null, "data-excluded": excluded };
  return el("a", { href: attemptLink(attempt), title, "aria-label": title, ...looks }, icon(state));
}

/** @param {string} text @param {Actions} actions */
function opener(text, actions) {
  const onclick = () => actions.showAttempts(text);
  const title = "Show the attempts";
  return el("button", { type: "button", class: "progress-opener", title, onclick }, text);
}

/** @param {boolean} excluded @param {() => unknown} onclick */
function excludeButton(excluded, onclick) {
  return button(excluded ? "Take back…" : "Exclude…", onclick, { look: "quiet" });
}

/** @param {Pick<Person, "excluded" | "exclusions">} subject */
function reason({ excluded, exclusions }) {
  return excluded && el("p", { class: "progress-aside" }, `Excluded: ${exclusions.at(-1)?.reason}`);
}

/** @param {Person} who */
function personTags({ pilot, scripted, excluded }) {
  return [pilot && tag("pilot"), scripted && tag("scripted"), excluded && tag("excluded")];
}

/** @param {Child[]} children */
function tags(...children) {
  return children.some(Boolean) && el("div", { class: "progress-tags" }, ...children);
}

/** @param {string} text @param {string} [title] */
function caution(text, title) {
  return el("span", { class: "tag caution", title }, text);
}
