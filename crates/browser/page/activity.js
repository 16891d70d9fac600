// Whether the page is still at work on an action. The session asks once a frame until it is not.

import { lineageOf, onShadowRoot } from "./dom.js";
import { askFrame, childFrames } from "./frames.js";
import { listen, listenTrusted, nextFrame, onDocument } from "./signals.js";
import {
  hasWorkBefore,
  isBackgroundRunning,
  LONGEST_CHAIN_MS,
  noteAction,
  noteWindowOpening,
  workSince,
} from "./work.js";

/**
 * @typedef {object} Activity
 * @property {boolean} busy
 * @property {string[]} awaited Requests that the action set off, and that the page has yet to read.
 * @property {string[]} background Requests that a poll made.
 * @property {boolean} leaving The page has begun to navigate.
 * @property {boolean} opening The page has asked for a new tab.
 */

/** Some loads never say that they have ended, such as a frame's that turns out to be a download. */
const LOAD_PATIENCE_MS = 2000;
/** Changes to one node with shorter gaps than this are one burst. */
const BURST_GAP_MS = 250;
const LOADING_FRAMES =
  "iframe:is([src], [srcdoc]):not([src=''], [src*=':blank'], [src^='javascript:'], [loading=lazy])";
const LOADING_SCRIPTS = "script[src]:is(:not([type]), [type$=script], [type=module])";
const LOADING_ELEMENTS = `${LOADING_FRAMES}, ${LOADING_SCRIPTS}, link[rel=stylesheet][href]`;
const REVEALING = /^(opacity|visibility|display|(max-)?(height|width)|grid-template-\w+)$/;
const MOVING = /^(transform|translate|scale|top|right|bottom|left|margin-\w+)$/;

/** @type {WeakMap<object, {first: number, last: number}>} */
const bursts = new WeakMap();
/** @type {Map<Element, number>} */
const loadingElements = new Map();
/** @type {((records: MutationRecord[]) => void)[]} */
const changeHandlers = [];
let changedAt = 0;
let stirredAt = 0;
/** When the last frame that settling watched began. What stirred before that has stopped. */
let watchedFrom = 0;
let arrivedAt = 0;
let leftAt = 0;
let framesOwed = 0;
let wasAnimating = false;
/** @type {Document | null} */
let watchedDocument = null;

const changes = new MutationObserver((records) => {
  const now = Date.now();
  for (const { target, addedNodes } of records) {
    noteChange(target, now);
    // Until then the document's own load waits for what is added.
    if (document.readyState !== "complete" || isBackgroundRunning()) continue;
    for (const node of addedNodes) {
      if (!(node instanceof Element)) continue;
      if (node.matches(LOADING_ELEMENTS)) loadingElements.set(node, now);
      for (const frame of node.querySelectorAll(LOADING_FRAMES)) loadingElements.set(frame, now);
    }
  }
  for (const handler of changeHandlers) handler(records);
});

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ["load", "error"]) {
    root.addEventListener(
      type,
      ({ target }) => target instanceof Element && loadingElements.delete(target),
      true,
    );
  }
}
onDocument(() => {
  if (document.readyState !== "loading") watchDocument();
  arrivedAt = Date.now();
  leftAt = 0;
});
onShadowRoot(watchRoot);
listen("readystatechange", watchDocument);

/**
 * Not while it is first parsed, since a record of every node slows a large page down. A page that
 * is asked about, or used, before that is over is watched from then on.
 */
export function watchDocument() {
  if (watchedDocument === document) return;
  watchedDocument = document;
  stirredAt = Date.now();
  watchRoot(document);
}

listenTrusted("scroll", ({ target }) => target && noteChange(target, Date.now()));
listenTrusted("beforeunload", () => {
  leftAt = Date.now();
});
listenTrusted("pointerdown", noteAction);
for (const type of /** @type {const} */ (["wheel", "keydown"])) {
  listenTrusted(type, (event) => {
    noteAction();
    // The scrolling that these cause shows a frame or two after the event.
    const scrolls = !(event instanceof KeyboardEvent) || /^(Page|Arrow|Home|End| )/.test(event.key);
    if (scrolls) framesOwed = 3;
  });
}
for (const type of /** @type {const} */ (["click", "auxclick"])) {
  listenTrusted(type, (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.protocol.startsWith("http") || link.hasAttribute("download")) return;
    const asksForTab = event.button === 1 || event.ctrlKey || link.target === "_blank";
    if (asksForTab && event.button < 2) {
      setTimeout(() => event.defaultPrevented || noteWindowOpening());
    }
  });
}

/** @param {(records: MutationRecord[]) => void} handler */
export function onChanges(handler) {
  changeHandlers.push(handler);
  onDocument(watchDocument);
}

/** False if nothing on the page can be in motion. */
export function mayBeMoving() {
  const isRunning = (/** @type {Animation} */ each) => each.playState === "running";
  const isStirring = stirredAt >= watchedFrom && Date.now() - stirredAt < 50;
  return isStirring || document.getAnimations().some(isRunning);
}

/** @param {number} since When the action began. */
export async function activityOverAFrame(since) {
  const from = Date.now();
  await nextFrame();
  watchedFrom = from;
  return { ...(await activityOf({ since, from })), url: location.href, title: document.title };
}

/**
 * @param {{since: number, from: number}} period Changes count if they came after `from`.
 * @returns {Promise<Activity>}
 */
export async function activityOf(period) {
  const { since, from } = period;
  const children = await Promise.all(childFrames().map((f) => askFrame(f, "activity", period)));
  const now = Date.now();
  for (const [element, at] of loadingElements) {
    const matters = element.isConnected && at >= since && now - at < LOAD_PATIENCE_MS;
    if (!matters) loadingElements.delete(element);
  }
  const { timers, ...work } = workSince(since);
  const leaving = leftAt >= since;
  const isNew = arrivedAt >= since && location.protocol.startsWith("http");
  const animates = document.getAnimations().some((each) => isWorthAwaiting(each, since));
  const busy =
    framesOwed-- > 0 ||
    timers ||
    changedAt >= from ||
    loadingElements.size > 0 ||
    (window !== top && leaving && now - leftAt < LOAD_PATIENCE_MS) ||
    (isNew && document.readyState !== "complete") ||
    animates ||
    // WebKit can count an animation as over a frame before it tells the page so.
    wasAnimating;
  wasAnimating = animates;
  const activity = { ...work, busy, leaving };
  for (const child of /** @type {(Activity | undefined)[]} */ (children)) {
    activity.busy ||= child?.busy ?? true;
    activity.opening ||= child?.opening ?? false;
    activity.awaited.push(...(child?.awaited ?? []));
    activity.background.push(...(child?.background ?? []));
  }
  return activity;
}

/**
 * Whether this frame and those in it, left alone, have nothing planned for so long.
 * @param {number} periodMs
 * @returns {Promise<boolean>}
 */
export async function restsFor(periodMs) {
  const from = Date.now();
  await nextFrame();
  const children = await Promise.all(childFrames().map((f) => askFrame(f, "rests", periodMs)));
  /** @param {Animation} animation One without end sets nothing off. */
  const willEnd = ({ playState, effect }) =>
    playState === "running" && Number.isFinite(effect?.getComputedTiming().endTime);
  return (
    children.every(Boolean) &&
    document.readyState === "complete" &&
    stirredAt < from &&
    ![...loadingElements.keys()].some((element) => element.isConnected) &&
    !hasWorkBefore(from + periodMs) &&
    !document.getAnimations().some(willEnd) &&
    !document.querySelector("meta[http-equiv=refresh i]")
  );
}

/**
 * @param {object} target
 * @param {number} now
 */
function noteChange(target, now) {
  stirredAt = now;
  const burst = bursts.get(target);
  if (!burst || now - burst.last > BURST_GAP_MS) {
    bursts.set(target, { first: now, last: now });
  } else {
    burst.last = now;
    if (now - burst.first > LONGEST_CHAIN_MS) return;
  }
  if (!isBackgroundRunning()) changedAt = now;
}

/**
 * A short animation that the action began, and that does more than decorate what is hovered.
 * @param {Animation} animation
 * @param {number} since
 */
function isWorthAwaiting(animation, since) {
  const { effect, playState, currentTime } = animation;
  if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  if (!(Number(effect.getComputedTiming().endTime) <= LONGEST_CHAIN_MS)) return false;
  if (Date.now() - Number(currentTime) < since - 50) return false;
  if (!(animation instanceof CSSTransition)) return true;
  if (REVEALING.test(animation.transitionProperty)) return true;
  const near = lineageOf(effect.target).slice(0, 3);
  const hovered = near.some((each) => each.matches(":is(a, button, article, li, label):hover"));
  return MOVING.test(animation.transitionProperty) && !hovered;
}
