// Observations in the form that the session reads: the tree with its frames, and the HTML.

import { focusedElement, isSecret, isText, rangeOver } from "./dom.js";
import { askFrame, placementOf } from "./frames.js";
import { idOf, numberDocument } from "./ids.js";
import { buildTree } from "./tree.js";

/** @import { Entry } from "./tree.js" */
/** @import { Property } from "./states.js" */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/**
 * @typedef {[id: number, depth: number, role: string, name: string, properties: Property[],
 *   box: Box | null, inViewport: boolean, secret: boolean]} Row
 */

/** @returns {Promise<Row[]>} */
export async function snapshotRows() {
  const rows = [];
  for (const part of rowParts(true)) {
    if (Array.isArray(part)) rows.push(part);
    else for (const row of await part) rows.push(row);
  }
  return rows;
}

/** At once, and so without what its frames hold. */
export function ownRows() {
  return /** @type {Row[]} */ (rowParts(false));
}

/** @param {boolean} withFrames */
function rowParts(withFrames) {
  numberDocument();
  /** @type {Box} */
  const viewport = [0, 0, innerWidth, innerHeight];
  /** @type {(Row | Promise<Row[]>)[]} */
  const parts = [];
  /** @type {(entry: Entry, depth: number) => void} */
  const add = (entry, depth) => {
    const { source, role, name, properties } = entry;
    const box = depth === 0 ? viewport : boxOf(entry);
    const seen = overlap(box, viewport);
    parts.push([idOf(source), depth, role, name, properties, box, seen, isSecret(source)]);
    if (withFrames && role === "Iframe" && source instanceof Element) {
      parts.push(frameRows(source, depth + 1, box, viewport));
    }
    for (const child of entry.children) add(child, depth + 1);
  };
  add(buildTree(), 0);
  return parts;
}

export function snapshotHtml() {
  let root = document.documentElement;
  if (!root) return "";
  // Some frameworks copy what is typed into the `value` attribute.
  const secrets = [...root.querySelectorAll("input[value]")].map(isSecret);
  if (secrets.includes(true)) {
    root = document.implementation.createHTMLDocument().importNode(root, true);
    for (const [index, input] of root.querySelectorAll("input[value]").entries()) {
      if (secrets[index]) input.setAttribute("value", "");
    }
  }
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  return doctype + root.outerHTML;
}

/**
 * @param {Entry} entry
 * @returns {Box | null}
 */
export function boxOf({ source, last }) {
  const measured = isText(source) ? rangeOver(source, last ?? source) : source;
  const { x, y, width, height } = measured.getBoundingClientRect();
  if (width === 0 && height === 0) return null;
  return [Math.round(x), Math.round(y), Math.round(width), Math.round(height)];
}

/**
 * @param {Box | null} one
 * @param {Box | null} other
 */
function overlap(one, other) {
  if (!one || !other) return false;
  return (
    one[1] < other[1] + other[3] &&
    other[1] < one[1] + one[3] &&
    one[0] < other[0] + other[2] &&
    other[0] < one[0] + one[2]
  );
}

/**
 * @param {Element} frame
 * @param {number} depth
 * @param {Box | null} frameBox
 * @param {Box} viewport
 * @returns {Promise<Row[]>}
 */
async function frameRows(frame, depth, frameBox, viewport) {
  const { x, y, scale } = placementOf(frame);
  const hasFocus = focusedElement() === frame;
  /** @type {Row[]} */
  const rows = (await askFrame(frame, "tree")) ?? [];
  for (const row of rows) {
    const box = row[5];
    row[1] += depth;
    // Each document has an active element, but the keys go to only one.
    if (!hasFocus) row[4] = row[4].filter(([key]) => key !== "focused");
    row[5] = box && [x + box[0] * scale, y + box[1] * scale, box[2] * scale, box[3] * scale];
    row[6] &&= overlap(row[5], frameBox) && overlap(row[5], viewport);
  }
  return rows;
}
