// Signs that an element with no interactive role reacts to clicks.

import { inputBehind } from "./roles.js";
import { listenForElement } from "./signals.js";

const DRAG_CURSOR = /^(move|grab|all-scroll|[a-z]+-resize)$/;

/** @type {WeakSet<Element>} */
const clickListeners = new WeakSet();
listenForElement("click", (element) => clickListeners.add(element));

/**
 * @param {Element} element
 * @param {boolean} looksClickable
 * @param {boolean} inWidget
 */
export function isScriptClickable(element, looksClickable, inWidget) {
  const hasAttributes = element.hasAttributes();
  const hasHandler =
    clickListeners.has(element) || (hasAttributes && element.hasAttribute("onclick"));
  const isOffered =
    hasAttributes &&
    !inWidget &&
    (Number(element.getAttribute("tabindex") ?? -1) >= 0 ||
      element.getAttribute("draggable") === "true");
  if (!hasHandler && !looksClickable && !isOffered) return false;
  return element !== document.body && element !== document.documentElement && !inputBehind(element);
}

/**
 * A hand cursor says so, and so does one for dragging, on a handle with no words.
 * @param {Element} element
 * @param {string} cursor Its own, which differs from its parent's.
 */
export function invitesTheMouse(element, cursor) {
  return cursor === "pointer" || (DRAG_CURSOR.test(cursor) && !/\S/.test(element.textContent));
}

/**
 * Pages hide icons and arrows from screen readers even where nothing else does their work. A hidden
 * link is left out, since it repeats one beside it.
 * @param {Element} element It has `aria-hidden`.
 * @param {boolean} pointerOutside
 */
export function isHiddenControl(element, pointerOutside) {
  if (element.matches("a[href], [inert], label *")) return false;
  return element.matches("button, [role=button]") || isMeantForClicks(element, pointerOutside);
}

/**
 * @param {Element} element
 * @param {boolean} pointerOutside
 */
export function isMeantForClicks(element, pointerOutside) {
  if (element.hasAttribute("onclick")) return true;
  return !pointerOutside && getComputedStyle(element).cursor === "pointer";
}
