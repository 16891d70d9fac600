// Works out which of a person's hovers an agent would need before it could click the same thing.

import { onChanges } from "./activity.js";
import { GUESTS } from "./config.js";
import { elementAt, lineageOf } from "./dom.js";
import { listenToPerson } from "./holder.js";
import { runningSince } from "./work.js";

/** @import { Point } from "./dom.js" */
/** @typedef {{hovered: Element, point: Point, time: number, isMeant: boolean}} Hover */

/** A change this soon after a hover, or from a timer that was set this soon, is its effect. */
const HOVER_EFFECT_MS = 40;
/** A menu opens no further than this from what was hovered. */
const MENU_GAP = 24;
const REVEALING_STYLES = ["display", "visibility", "max-height", "left"];

/** @type {Hover[]} */
let hovers = [];
/** @type {WeakMap<Node, Hover>} */
let changedByHover = new WeakMap();

export function watchHovers() {
  listenToPerson("pointerover", ({ clientX, clientY, buttons }) => {
    const hovered = elementAt([clientX, clientY]);
    if (!hovered || buttons !== 0) return;
    hovers = hovers.slice(-200);
    hovers.push({ hovered, point: [clientX, clientY], time: Date.now(), isMeant: !GUESTS });
  });
  // What loads or moves under a resting mouse is hovered too, but no guest has asked for that.
  listenToPerson("pointermove", ({ clientX, clientY }) => {
    const last = hovers.at(-1);
    if (last?.point[0] === clientX && last.point[1] === clientY) last.isMeant = true;
  });
  onChanges((records) => {
    const began = runningSince();
    const hover = hovers.findLast(({ time }) => time <= began);
    if (!hover || began - hover.time > HOVER_EFFECT_MS) return;
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "attributes" ? [target] : addedNodes) {
        const isFromInside = node.contains(hover.hovered) && changedByHover.has(node);
        if (!isFromInside) changedByHover.set(node, hover);
      }
    }
  });
}

export function forgetHovers() {
  hovers = [];
  changedByHover = new WeakMap();
}

/**
 * @param {Element} clicked
 * @returns {Hover[]} The outermost menu's first.
 */
export function hoversRevealing(clicked) {
  const path = lineageOf(clicked);
  const roots = new Set(path.map((element) => element.getRootNode()));
  const selectors = [...roots].flatMap((root) => hoverSelectorsIn(/** @type {Document} */ (root)));
  const found = path.map((element, depth) => {
    if (selectors.some((selector) => element.matches(selector))) {
      return hovers.findLast(({ hovered }) => !element.contains(hovered) && near(hovered, element));
    }
    const hover = changedByHover.get(element);
    if (!hover) return undefined;
    if (!element.contains(hover.hovered)) return near(hover.hovered, element) ? hover : undefined;
    // A class on the hovered item itself: it matters only if the click was in a menu under it.
    const menu = path
      .slice(0, depth)
      .find((each) => getComputedStyle(each).position === "absolute");
    return menu && !menu.contains(hover.hovered) ? hover : undefined;
  });
  return [...new Set(found)].flatMap((hover) => (hover?.isMeant ? [hover] : [])).reverse();
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function near(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return (
    Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < MENU_GAP
  );
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {string[]} Selectors that show one element while another is hovered.
 */
function hoverSelectorsIn(root) {
  const selectors = [];
  /** @type {(CSSStyleSheet | CSSRule)[]} */
  const waiting = [...root.styleSheets, ...root.adoptedStyleSheets];
  for (const item of waiting) {
    if (item instanceof CSSStyleRule) {
      const reveals = () => REVEALING_STYLES.some((name) => item.style.getPropertyValue(name));
      if (!item.selectorText.includes(":hover") || !reveals()) continue;
      const each = item.selectorText.split(/,(?![^(]*\))/);
      selectors.push(...each.filter((one) => /:hover\S*\s+\S/.test(one) && isSelector(one)));
    } else if (!(item instanceof CSSMediaRule) || matchMedia(item.conditionText).matches) {
      try {
        for (const rule of "cssRules" in item ? item.cssRules : []) waiting.push(rule);
      } catch {
        // A sheet from another origin cannot be read.
      }
    }
  }
  return selectors;
}

/** @param {string} text */
function isSelector(text) {
  return CSS.supports(`selector(${text.trim()})`);
}
