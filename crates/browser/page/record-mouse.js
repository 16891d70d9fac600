// Records a person's clicks, drags and scrolling. Clicks come from pointer events, so the clicks
// that a browser adds for a label or an implicit submit are never seen.

import { GUESTS } from "./config.js";
import { asInput, controlOf, elementAt, isTextField, lineageOf, onShadowRoot } from "./dom.js";
import { frameOrigin } from "./frames.js";
import { listenToPerson, personHolds } from "./holder.js";
import { numberDocument } from "./ids.js";
import { record } from "./record.js";
import { forgetHovers, hoversRevealing, watchHovers } from "./reveal.js";
import { roleOf, WIDGETS } from "./roles.js";
import { listenForElement, listenTrusted } from "./signals.js";
import { boxOf } from "./snapshot.js";
import { buildTree, targetOf } from "./tree.js";

/** @import { Point } from "./dom.js" */
/** @import { Entry } from "./tree.js" */

/**
 * @typedef {object} Press
 * @property {Element} hit
 * @property {Entry | null} entry
 * @property {Point} at
 * @property {string} box Where the element was, to tell whether it has been dragged along.
 * @property {string | undefined} number What it held, if it is a number field.
 * @property {number} clicks
 * @property {number} time
 */

const DRAG_DISTANCE = 6;
const SCROLLBAR_WIDTH = 16;
/** Scrolling this soon after the wheel turned is the person's, and not the page's. */
const WHEEL_EFFECT_MS = 400;

/** @type {WeakSet<Element>} */
const doubleClickListeners = new WeakSet();
/** @type {WeakMap<Element, Point>} */
const scrollPositions = new WeakMap();
/** @type {Press | null} */
let pressed = null;
/** @type {{at: Point, until: number} | null} */
let scrolling = null;
/** @type {Point} */
let origin = [0, 0];

export function recordMouse() {
  watchHovers();
  listenForElement("dblclick", (element) => doubleClickListeners.add(element));
  listenToPerson("pointerover", async () => {
    record("point", null, {});
    origin = await frameOrigin();
  });
  listenToPerson("pointerdown", onPress);
  listenToPerson("mousedown", ({ detail }) => {
    if (pressed) pressed.clicks = detail;
  });
  listenToPerson("pointerup", onRelease);
  listenToPerson("drop", onDrop);
  listenToPerson("pointermove", ({ buttons }) => {
    if (scrolling?.until === Infinity && buttons === 0) scrolling.until = Date.now() + 100;
  });
  listenToPerson("keydown", () => {
    scrolling = null;
  });
  listenToPerson("wheel", onWheel);
  // Whoever scrolls, so that a person who takes over is not given the agent's distance.
  listenTrusted("scroll", onScroll);
  onShadowRoot((root) => root.addEventListener("scroll", onScroll, true));
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pointOf(event) {
  return [event.clientX, event.clientY];
}

/** @param {Point} point */
function inTopFrame([x, y]) {
  return [Math.round(origin[0] + x), Math.round(origin[1] + y)];
}

/**
 * @param {Element[]} path
 * @returns {Map<Node, Entry>} As much of the tree as it takes to find the path in it.
 */
function entriesAround(path) {
  // The person is waiting, and a control's own entry is much quicker to make than the page's.
  const isMuted = path.some((element) => element.matches('[aria-hidden="true"], [inert]'));
  const control = isMuted ? undefined : path.find((element) => WIDGETS.has(roleOf(element)));
  numberDocument();
  const entries = new Map();
  const waiting = [...buildTree(control).children];
  for (const entry of waiting) {
    entries.set(entry.source, entry);
    for (const child of entry.children) waiting.push(child);
  }
  return entries;
}

/**
 * @param {Element} hit
 * @param {Point} point
 * @returns {Entry | null} The node that an agent would name, if any would do.
 */
export function entryAt(hit, point) {
  if (hit.localName === "canvas") return null;
  const path = lineageOf(hit);
  const entries = entriesAround(path);
  for (const element of path) {
    const entry = entries.get(element) ?? entries.get(controlOf(element));
    if (entry?.operable) return entry;
  }
  for (const entry of entries.values()) {
    if (!(entry.source instanceof Text) || entry.source.parentNode !== hit) continue;
    const [x, y, width, height] = boxOf(entry) ?? [0, 0, 0, 0];
    const [dx, dy] = [point[0] - x, point[1] - y];
    if (dx >= 0 && dx <= width && dy >= 0 && dy <= height) return entry;
  }
  const near = path.slice(0, 3).map((element) => entries.get(element));
  return (
    near.find((entry) => entry && /^(image|heading|\w*cell|\w+header)$/.test(entry.role)) ?? null
  );
}

/** @param {PointerEvent} event */
function onPress(event) {
  const at = pointOf(event);
  const hit = elementAt(at) ?? document.documentElement;
  pressed = null;
  scrolling = null;
  if (isOnScrollbar(hit, at)) {
    const { left, top, width, height } = viewOf(hit);
    scrolling = { at: [left + width / 2, top + height / 2], until: Infinity };
    return;
  }
  for (const { hovered, point, time } of hoversRevealing(hit)) {
    const entry = entryAt(hovered, point);
    record("hover", entry && targetOf(entry), { at: inTopFrame(point) }, time);
  }
  forgetHovers();
  const entry = entryAt(hit, at);
  // What is done in these is recorded as their new value.
  const control = entry?.source instanceof Element ? controlOf(entry.source) : null;
  if (hit.closest("select") || asInput(control, "range", "file")) return;
  const number = asInput(hit, "number")?.value;
  pressed = { hit, entry, at, box: placeOf(hit), number, clicks: 1, time: Date.now() };
  // A context menu swallows the release.
  if (event.button === 2) onRelease(event);
}

/** @param {PointerEvent} event */
function onRelease(event) {
  if (scrolling?.until === Infinity) scrolling.until = Date.now() + WHEEL_EFFECT_MS;
  if (!pressed) return;
  const { hit, entry, at, box, number, clicks, time } = pressed;
  pressed = null;
  // A click on the field's arrows is recorded as its new value.
  if (asInput(hit, "number")?.value !== number) return;
  const target = entry && targetOf(entry);
  const to = pointOf(event);
  if (Math.hypot(to[0] - at[0], to[1] - at[1]) > DRAG_DISTANCE && !isTextField(hit)) {
    const stayed = placeOf(hit) === box;
    const isWidget = entry !== null && WIDGETS.has(entry.role) && entry.role !== "slider";
    const endedOnIt = lineageOf(elementAt(to)).some((element) => element === entry?.source);
    if (!(stayed && isWidget && endedOnIt)) {
      if (stayed && getSelection()?.type === "Range") return;
      return record("drag", target, { from: inTopFrame(at), to: inTopFrame(to) }, time);
    }
  }
  const { button, altKey: alt, ctrlKey: control, metaKey: meta, shiftKey: shift } = event;
  // Further clicks in a field only select its text.
  if (button > 2 || (clicks > 1 && isTextField(hit))) return;
  // Two quick clicks on a button are two steps, unless it listens for a double click.
  const source = entry && WIDGETS.has(entry.role) ? entry.source : null;
  const pairs =
    !(source instanceof Element) ||
    doubleClickListeners.has(source) ||
    source.hasAttribute("ondblclick");
  const modifiers = { alt, control, meta, shift };
  record("click", target, { at: inTopFrame(at), button, clicks, pairs, modifiers }, time);
}

/** @param {DragEvent} event */
function onDrop(event) {
  if (!pressed) return;
  const { entry, at, time } = pressed;
  pressed = null;
  const details = { from: inTopFrame(at), to: inTopFrame(pointOf(event)) };
  record("drag", entry && targetOf(entry), details, time);
}

/** @param {WheelEvent} event */
function onWheel(event) {
  const at = pointOf(event);
  const recordTurn = () =>
    record("scroll", null, { at: inTopFrame(at), by: [event.deltaX, event.deltaY] });
  // A guest's script may scroll at any time, and its wheel turns by just what it asked for.
  if (GUESTS) return recordTurn();
  scrolling = { at, until: Date.now() + WHEEL_EFFECT_MS };
  // A page that takes the wheel for itself, as a map does, scrolls nothing.
  setTimeout(() => {
    if (!event.defaultPrevented) return;
    scrolling = null;
    recordTurn();
  });
}

/** @param {Event} event */
function onScroll({ target }) {
  const scroller = target instanceof Element ? target : document.scrollingElement;
  if (!scroller) return;
  const [left, top] = scrollPositions.get(scroller) ?? [0, 0];
  const { scrollLeft, scrollTop } = scroller;
  scrollPositions.set(scroller, [scrollLeft, scrollTop]);
  if (!scrolling || !personHolds() || Date.now() > scrolling.until) return;
  scrolling.until = Math.max(scrolling.until, Date.now() + 100);
  record("scroll", null, {
    at: inTopFrame(scrolling.at),
    by: [scrollLeft - left, scrollTop - top],
  });
}

/** @param {Element} element */
function placeOf(element) {
  return JSON.stringify(element.getBoundingClientRect());
}

/** @param {Element} element */
function viewOf(element) {
  const isRoot = element === document.documentElement;
  return isRoot ? new DOMRect(0, 0, innerWidth, innerHeight) : element.getBoundingClientRect();
}

/**
 * @param {Element} element
 * @param {Point} point
 */
function isOnScrollbar(element, [x, y]) {
  const isRoot = element === document.documentElement;
  if (!isRoot && !/auto|scroll/.test(getComputedStyle(element).overflow)) return false;
  const { right, bottom } = viewOf(element);
  return (
    (element.scrollHeight > element.clientHeight && x > right - SCROLLBAR_WIDTH) ||
    (element.scrollWidth > element.clientWidth && y > bottom - SCROLLBAR_WIDTH)
  );
}
