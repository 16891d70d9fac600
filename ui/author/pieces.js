// Small pieces that the editor's steps share.

import { el, fill, withCode } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

/** @import { AuthorSite } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

const TONE_ICONS = /** @type {const} */ ({
  pass: "pass",
  fail: "fail",
  caution: "warning",
  accent: "help",
});

/** @param {keyof typeof TONE_ICONS} tone @param {string} text @param {Child[]} more */
export function note(tone, text, ...more) {
  const words = el("div", {}, el("p", {}, ...withCode(text)), ...more);
  return el("div", { class: "bench-note", "data-tone": tone }, icon(TONE_ICONS[tone]), words);
}

/** @param {string} text */
export function hint(text) {
  return el("p", { class: "bench-hint" }, ...withCode(text));
}

/** @param {string} title @param {Child[]} children */
export function group(title, ...children) {
  return el("section", { class: "bench-group" }, el("h3", {}, title), ...children);
}

/** A built-in site's title is a brand, which says less than its name. @param {AuthorSite} site */
export function siteTitle({ name, title, kind }) {
  return kind === "builtin" && name !== title ? `${title} (${name})` : title;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Fills `parent` only when `facts` have changed, so that no control is replaced under a click.
 * @param {Element} parent @param {unknown} facts @param {() => Child[]} draw
 */
export function redraw(parent, facts, draw) {
  const text = JSON.stringify(facts);
  if (drawnFrom.get(parent) === text) return;
  drawnFrom.set(parent, text);
  fill(parent, ...draw());
}

/**
 * @param {string} name @param {[value: string, label: string][]} options
 * @param {string} value It is offered too, if it is not among them.
 * @param {(value: string) => unknown} choose
 */
export function menu(name, options, value, choose) {
  const all = options.some(([it]) => it === value) ? options : [[value, value], ...options];
  const items = all.map(([it, label]) => el("option", { value: it }, label));
  /** @type {HTMLSelectElement} */
  const select = el("select", { name, onchange: () => choose(select.value) }, ...items);
  select.value = value;
  return select;
}
