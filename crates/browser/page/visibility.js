// Whether an element can be seen, wherever the page is scrolled to.

import { lineageOf, parentOf } from "./dom.js";

/**
 * @param {Element} element
 * @returns {boolean} By its own styles and those that it inherits.
 */
export function isShown(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(element);
  return getComputedStyle(element).display === "contents" && parent !== null && isShown(parent);
}

/** @param {Element} element Whether it is in a section that has been folded to nothing. */
export function isCollapsed(element) {
  let clipper = null;
  for (const each of lineageOf(element).reverse()) {
    clipper = clipperOf(each, getComputedStyle(each), clipper);
  }
  return clipper !== null;
}

/** @param {Element} element */
export function hasArea(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Element | null} clipper What folds its parent away.
 * @returns {Element | null} What folds it away: something with no area that hides its overflow.
 */
export function clipperOf(element, style, clipper) {
  if (clipper) {
    const { position } = style;
    const escapes =
      position === "fixed" ||
      (position === "absolute" &&
        element instanceof HTMLElement &&
        !clipper.contains(element.offsetParent));
    if (!escapes) return clipper;
  }
  if (style.overflowY === "visible" || /^(contents|inline)$/.test(style.display)) return null;
  // A field that its label stands in for may have no size, and the root's overflow is the window's.
  const exempt = element.matches("input, html, body");
  if (exempt || hasArea(element)) return null;
  // A scripted drop-down tucks its select away like this, and only the select tells the options.
  return element.querySelector(':scope > select[tabindex^="-"]:only-child') ? null : element;
}
