// Small pieces that several pages show.

import { el, withCode } from "../lib/dom.js";
import { iconButton } from "./controls.js";
import { icon } from "./icons.js";

/** @import { ActorName, ChainPlace, Verdict } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

export const VERDICTS = {
  pass: "Passed",
  fail: "Failed",
  undecided: "Undecided",
  running: "Running",
};

/** @param {Verdict | null} verdict Null while the attempt runs. */
export function verdictBadge(verdict) {
  const state = verdict ?? "running";
  return el("span", { class: "badge", "data-verdict": state }, icon(state), VERDICTS[state]);
}

const SCRIPTED_AGENTS = ["solution", "noop", "random"];

/** @param {ActorName} actor @param {boolean} [isScripted] Where it is not known, the name tells. */
export function actorLabel({ name, kind }, isScripted = SCRIPTED_AGENTS.includes(name)) {
  const title = `${kind === "human" ? "Person" : "Agent"}: ${name}`;
  const scripted = kind === "agent" && isScripted && !/^scripted /.test(name) && tag("scripted");
  const words = el("span", { class: "clipped" }, name);
  return el("span", { class: "actor", "data-kind": kind, title }, icon(kind), words, scripted);
}

/** @param {string} text */
export function tag(text) {
  return el("span", { class: "tag" }, text);
}

export function sharedStateTag() {
  const title = "Its site was not reset, so other attempts could see and change the same data.";
  return el("span", { class: "tag caution", title }, "shared state");
}

/** Says whose score it is, where it could be taken for WebArena's. @param {string} suite Its name. */
export function ownSuiteTag(suite) {
  const title = "These tasks need WebArena's skills, but a score on them is not a WebArena score.";
  return suite === "builtin" && el("span", { class: "tag", title }, "Tiltyard's own, not WebArena");
}

/** @param {ChainPlace | null} chain */
export function chainTag(chain) {
  if (!chain) return null;
  const title =
    "A chain's tasks are taken in order on one continuing world. Later ones need what earlier ones said.";
  const place = `chain, ${chain.position + 1} of ${chain.tasks.length}`;
  return el("span", { class: "tag accent", title }, place);
}

export function logo() {
  const mark = el("img", { src: "/logo.svg", alt: "", width: 24, height: 24 });
  return el("a", { class: "logo", href: "#/tasks", title: "All tasks" }, mark, "Tiltyard");
}

/** @param {IconName} name @param {string} title @param {string} text @param {Child} [action] */
export function emptyState(name, title, text, action) {
  return el(
    "div",
    { class: "empty" },
    icon(name),
    el("h2", {}, title),
    el("p", {}, ...withCode(text)),
    action,
  );
}

/** It appears only after a moment, so that quick work does not flash. @param {string} text */
export function loading(text) {
  return el("div", { class: "loading", role: "status" }, el("span", { class: "spinner" }), text);
}

/** @param {[label: string, className: string][]} columns @param {HTMLElement} [body] */
export function table(columns, body) {
  const heads = columns.map(([label, name]) => el("th", { scope: "col", class: name }, label));
  return el("table", {}, el("thead", {}, el("tr", {}, ...heads)), body);
}

/**
 * A table row that a click anywhere opens, through the `.row-opener` in it.
 * @param {Record<string, string | boolean>} attributes @param {Child[]} cells
 */
export function openableRow(attributes, ...cells) {
  const onclick = (/** @type {MouseEvent} */ { target }) => {
    const onControl = target instanceof Element && target.closest("a, button, details");
    const opener = row.querySelector(".row-opener");
    if (!onControl && opener instanceof HTMLElement) opener.click();
  };
  const row = el("tr", { ...attributes, class: "openable", onclick }, ...cells);
  return row;
}

/** @param {[term: string, value: Child][]} pairs Those without a value are left out. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  const items = known.map(([term, value]) =>
    el("div", {}, el("dt", {}, term), el("dd", {}, value)),
  );
  return el("dl", { class: "facts" }, ...items);
}

/** @param {string} title @param {Child[]} children */
export function modal(title, ...children) {
  const close = iconButton("close", "Close", () => dialog.close(), "Esc");
  const head = el("header", {}, el("h2", {}, title), close);
  const dialog = el("dialog", { "aria-label": title }, head, ...children);
  return dialog;
}

/** @param {HTMLDialogElement} dialog One that `modal` made. @param {string} title */
export function setModalTitle(dialog, title) {
  dialog.ariaLabel = title;
  dialog.querySelector("h2")?.replaceChildren(title);
}
