// Picking: an author points at an element to check it, and the page hears nothing of the click.

import { asInput, controlOf, elementAt, isSecret, lineageOf, squeeze, textIn } from "./dom.js";
import { askFrame, childFrames } from "./frames.js";
import { listenToPerson } from "./holder.js";
import { idOf } from "./ids.js";
import { listTitledBy, locatorOf } from "./locator.js";
import { linesIn, linesOfField } from "./passage.js";
import { entryAt } from "./record-mouse.js";
import { forgetHovers } from "./reveal.js";
import { post } from "./signals.js";

/** @import { Point } from "./dom.js" */
/**
 * What a check would read of an element.
 * @typedef {object} Gauge
 * @property {"text" | "value" | "state"} sort
 * @property {string} value
 * @property {(locator: string) => string} read
 * @property {boolean} [unsaved] Loading the page again would not show it.
 */

const OUTLINE = {
  outline: "2px solid #2563eb",
  outlineOffset: "-2px",
  boxShadow: "inset 0 0 0 9999px rgb(37 99 235 / 14%)",
};
/** @type {(keyof WindowEventMap)[]} */
const SWALLOWED = ["mousedown", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

/** The draft's intent, while picking. @type {string | null} */
let pickingFor = null;
/** @type {Animation | undefined} */
let outline;

/** It must come before the recorders, which then hear nothing of a pick. */
export function offerPicking() {
  /** @type {typeof listenToPerson} */
  const whilePicking = (type, handler) =>
    listenToPerson(type, (event) => pickingFor !== null && handler(event));
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of SWALLOWED) whilePicking(type, swallow);
  // Cancelling these would leave no `mousedown` to cancel, and a list would open.
  whilePicking("pointerup", (event) => event.stopImmediatePropagation());
  whilePicking("pointerdown", (event) => {
    event.stopImmediatePropagation();
    if (event.button === 0) pickAt([event.clientX, event.clientY]);
  });
  whilePicking("pointermove", ({ clientX, clientY }) => drawOutline(subjectAt([clientX, clientY])));
  whilePicking("pointerout", ({ relatedTarget }) => relatedTarget || drawOutline(null));
  whilePicking("keydown", (event) => {
    swallow(event);
    if (event.key !== "Escape") return;
    setPicking(null);
    post({ kind: "picking_ended" });
  });
}

/** @param {string | null} intent Null ends it. */
export async function setPicking(intent) {
  pickingFor = intent;
  drawOutline(null);
  forgetHovers();
  await Promise.all(childFrames().map((frame) => askFrame(frame, "pick", intent)));
}

/**
 * An animation adds nothing to the document, so no tree, locator or script of the page meets it.
 * @param {Element | null} element
 */
function drawOutline(element) {
  if (element && /** @type {KeyframeEffect} */ (outline?.effect)?.target === element) return;
  outline?.cancel();
  outline = element?.animate([OUTLINE, OUTLINE], { fill: "both" });
}

/**
 * @param {Point} point
 * @returns {Element | null} A label stands for its field, and an icon for what it is in.
 */
function subjectAt(point) {
  const lineage = lineageOf(elementAt(point));
  const holder = lineage.find((each) => each.matches("select, label"));
  const control = holder && controlOf(holder);
  if (control?.checkVisibility() && !lineage[0].matches("a, label a *")) return control;
  return lineage.find((each) => gaugeOf(each).value || each.matches("input, textarea")) ?? null;
}

/** @param {Point} point */
function pickAt(point) {
  const [hit, subject] = [elementAt(point), subjectAt(point)];
  if (!hit || !subject) return;
  drawOutline(subject);
  const secret = isSecret(subject);
  const { sort, value, read, unsaved = false } = gaugeOf(subject);
  const intent = pickingFor ?? "";
  // A text that has no sturdy place of its own is looked for in what holds it.
  const list = sort === "text" ? listTitledBy(subject, intent) : null;
  const first = list ?? subject;
  // A list's own text may run its items together.
  const tag = JSON.stringify(CSS.escape(subject.localName));
  const readTitles = (/** @type {string} */ it) =>
    `[...${it}.querySelectorAll(${tag})].map((it) => it.innerText).join(" | ")`;
  let [locator, whole] = [/** @type {string | null} */ (null), true];
  for (const holder of sort === "text" ? lineageOf(first) : [first]) {
    [locator, whole] = [locatorOf(holder, intent), holder === subject];
    if (locator) break;
  }
  const range = new Range();
  range.selectNodeContents(subject);
  const lines = sort === "text" ? linesIn(range) : linesOfField(subject, value);
  const entry = entryAt(hit, point);
  const picked = {
    node: entry && idOf(entry.source),
    sort,
    secret,
    unsaved,
    whole,
    locator: locator && (list ? readTitles : read)(locator),
    value: secret ? "" : value,
    lines: secret || sort === "state" ? [] : lines,
  };
  post({ kind: "picked", picked });
}

/**
 * @param {Element} element
 * @returns {Gauge}
 */
function gaugeOf(element) {
  const choice = asInput(element, "checkbox", "radio");
  if (choice) {
    const read = (/** @type {string} */ it) => `String(${it}.checked)`;
    const unsaved = choice.checked !== choice.defaultChecked;
    return { sort: "state", value: String(choice.checked), read, unsaved };
  }
  const state = ["aria-checked", "aria-pressed"].find((name) => element.hasAttribute(name));
  if (state) {
    const read = (/** @type {string} */ it) => `${it}.getAttribute("${state}")`;
    return { sort: "state", value: element.getAttribute(state) ?? "", read };
  }
  if (element instanceof HTMLSelectElement) {
    const value = [...element.selectedOptions].map((option) => option.label).join(", ");
    const read = (/** @type {string} */ it) =>
      element.multiple
        ? `[...${it}.selectedOptions].map((option) => option.label).join(", ")`
        : `${it}.selectedOptions[0].label`;
    const unsaved = [...element.options].some((it) => it.defaultSelected && !it.selected);
    return { sort: "value", value, read, unsaved };
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const unsaved = element.value !== element.defaultValue;
    return { sort: "value", value: element.value, read: (it) => `${it}.value`, unsaved };
  }
  if (element instanceof HTMLImageElement) {
    return { sort: "value", value: element.alt, read: (it) => `${it}.alt` };
  }
  return { sort: "text", value: squeeze(textIn(element)), read: (it) => `${it}.innerText` };
}
