// Signs that an element with no interactive role reacts to clicks.

import { inputBehind } from "./roles.js";
import { listenForElement } from "./signals.js";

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
 * @param {Element} element
 * @param {boolean} pointerOutside
 */
export function isMeantForClicks(element, pointerOutside) {
  if (element.hasAttribute("onclick")) return true;
  return !pointerOutside && getComputedStyle(element).cursor === "pointer";
}
