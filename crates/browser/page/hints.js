// What the markup tells of a control that has only a picture, and so no name.

import { squeeze } from "./dom.js";

const SHAPES = new Set("circle ellipse line path polygon polyline rect".split(" "));
/** Icons are often classed on something inside the control. */
const HINT_DEPTH = 3;
const LONGEST_HINT = 100;

/** @param {string} name True for none, and for the glyphs of an icon font. */
export function tellsNothing(name) {
  return /^[\p{Co}\s]*$/u.test(name);
}

/**
 * @param {Element} control
 * @returns {string} Its shape and fill, classes, and the names of its picture.
 */
export function hintOf(control) {
  const words = SHAPES.has(control.localName)
    ? [control.localName, control.getAttribute("fill") ?? ""]
    : [];
  /** @type {Element | null} */
  let part = control;
  for (let depth = 0; part && depth < HINT_DEPTH; depth++, part = part.firstElementChild) {
    words.push(...part.classList, pictureNameOf(part));
  }
  const hint = squeeze([...new Set(words)].join(" "));
  return hint.length > LONGEST_HINT
    ? hint.slice(0, hint.lastIndexOf(" ", LONGEST_HINT) + 1).trim()
    : hint;
}

/** @param {Element} element An image's file, or the symbol that a drawing uses. */
function pictureNameOf(element) {
  if (element.localName === "use") {
    const address = element.getAttribute("href") ?? element.getAttribute("xlink:href");
    return address?.split("#")[1] ?? "";
  }
  const address = element.localName === "img" ? (element.getAttribute("src") ?? "") : "";
  if (/^\s*(data|blob):/i.test(address)) return "";
  return address.split(/[?#]/)[0].split("/").at(-1) ?? "";
}
