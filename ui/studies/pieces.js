// Small pieces of the studies' pages.

import { el, withCode } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

/** @import { StudyEntry } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** @param {string} title @param {string} about @param {Child[]} children */
export function section(title, about, ...children) {
  const head = el("header", {}, el("h2", {}, title), about && note(about));
  return el("section", { class: "card study-section", "aria-label": title }, head, ...children);
}

/** @param {string} text */
export function note(text) {
  return el("p", { class: "muted study-note" }, ...withCode(text));
}

/** @param {string} text */
export function caution(text) {
  return el("p", { class: "study-caution" }, icon("warning"), el("span", {}, ...withCode(text)));
}

/** @param {string} label @param {string} href @param {string} [look] */
export function linkButton(label, href, look = "") {
  return el("a", { class: `button ${look}`, href }, label);
}

/** @param {string} label @param {string} href */
export function wayBack(label, href) {
  return el("a", { class: "study-back", href }, icon("back"), label);
}

/** @param {Pick<StudyEntry, "frozen_at_ms">} study */
export function stateTag({ frozen_at_ms }) {
  return frozen_at_ms === null
    ? el("span", { class: "tag", title: "Its design can still change." }, "draft")
    : el("span", { class: "tag accent", title: "Its protocol can no longer change." }, "frozen");
}
