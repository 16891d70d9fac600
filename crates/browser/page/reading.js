// A part of the page as the text that a person would read there.

import { drawnChildrenOf, UNDRAWN } from "./dom.js";
import { transformed } from "./names.js";
import { valueIn } from "./states.js";
import { clipperOf } from "./visibility.js";

/** @typedef {(element: Element) => string | undefined} StandIn Text to put in an element's place. */

const CELL_BREAK = "\t";

/**
 * Blocks begin new lines, and tabs part the cells of a row.
 * @param {Element} root
 * @param {StandIn} [standIn]
 */
export function readableText(root, standIn) {
  let text = "";
  let gap = "";
  /** @param {string} wider */
  const widen = (wider) => {
    if (gap !== "\n" && (gap !== CELL_BREAK || wider === "\n")) gap = wider;
  };
  /** @param {string} words */
  const write = (words) => {
    if (!words) return;
    text += text ? gap + words : words;
    gap = "";
  };
  /** @param {string} data @param {CSSStyleDeclaration} style */
  const writeText = (data, style) => {
    if (/^(pre|break-spaces)/.test(style.whiteSpace)) return write(transformed(data, style));
    if (/^\s/.test(data)) widen(" ");
    write(transformed(data.replace(/\s+/g, " ").trim(), style));
    if (/\s$/.test(data)) widen(" ");
  };
  /** @param {Element} element @param {Element | null} outerClipper */
  const visit = (element, outerClipper) => {
    if (UNDRAWN.has(element.localName)) return;
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    const clipper = clipperOf(element, style, outerClipper);
    const visible = !clipper && style.visibility === "visible";
    const whole = standIn?.(element) ?? wholeTextOf(element);
    const edge = edgeOf(element, style) || (whole === undefined ? "" : " ");
    if (edge) widen(edge);
    if (whole === undefined) {
      for (const child of drawnChildrenOf(element)) {
        if (child instanceof Element) visit(child, clipper);
        else if (visible && child instanceof Text) writeText(child.data, style);
      }
    } else if (visible) {
      write(whole);
    }
    if (edge) widen(edge);
  };
  visit(root, null);
  return text.trim();
}

/** @param {Element} element @param {CSSStyleDeclaration} style What parts it from its neighbours. */
function edgeOf(element, style) {
  const { display, marginLeft, marginRight, paddingLeft, paddingRight } = style;
  if (display === "table-cell") return CELL_BREAK;
  if (element.localName === "br" || !/^(inline|contents)/.test(display)) return "\n";
  const spaces = [marginLeft, marginRight, paddingLeft, paddingRight];
  return spaces.some((space) => Number.parseFloat(space) > 1) ? " " : "";
}

/** @param {Element} element Undefined unless it shows something other than its children. */
function wholeTextOf(element) {
  if (element.matches("img")) return element.getAttribute("alt") ?? "";
  if (element.matches("[role=img][aria-label]")) return element.getAttribute("aria-label") ?? "";
  if (element.matches("input:is([type=checkbox], [type=radio])")) {
    return element.matches(":checked") ? "[x]" : "[ ]";
  }
  if (element.matches("input:is([type=submit], [type=button], [type=reset])")) {
    return element.getAttribute("value") ?? "";
  }
  if (element.matches("input, select, textarea")) return valueIn(element) ?? "";
  return element.matches("iframe, frame, audio, video") ? "" : undefined;
}
