// The document as it is drawn: through shadow roots and slots.

import { listenForElement } from "./signals.js";

/** @typedef {[x: number, y: number]} Point */

/** Elements whose content is never drawn as part of this document. */
export const UNDRAWN = new Set(
  "head script style template noscript title desc defs metadata symbol datalist".split(" "),
);

const TYPED_INPUTS = new Set(["text", "search", "email", "url", "tel", "password", "number"]);

/** Inputs that are set through a picker, each with a value that it accepts. */
export const PICKED_INPUTS = new Map([
  ["date", "2024-03-14"],
  ["datetime-local", "2024-03-14T09:30"],
  ["month", "2024-03"],
  ["week", "2024-W11"],
  ["time", "09:30"],
  ["color", "#3366ff"],
  ["range", "50"],
]);

/** @type {WeakMap<Element, ShadowRoot>} */
const shadowRoots = new WeakMap();
/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @param {(root: ShadowRoot) => void} handler Gets each root that the page attaches. */
export function onShadowRoot(handler) {
  listenForElement("root", (visitor) => {
    const root = visitor.getRootNode();
    if (root instanceof ShadowRoot) handler(root);
  });
}
onShadowRoot((root) => shadowRoots.set(root.host, root));

/**
 * Quicker than `instanceof`, which tells in a walk of the whole page.
 * @param {Node} node
 * @returns {node is Element}
 */
export function isElement(node) {
  const type = node.nodeType;
  // A form gives its field of that name instead.
  return type === 1 || typeof type === "object";
}

/**
 * @param {Node} node
 * @returns {node is Text}
 */
export function isText(node) {
  const type = node.nodeType;
  return type === 3 || type === 4;
}

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? shadowRoots.get(element);
}

/**
 * @param {Element} element
 * @param {string} [tag] Its local name, where that is at hand.
 * @returns {Node[]}
 */
export function childrenOf(element, tag = element.localName) {
  if (tag === "slot" && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children = [];
  for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling) {
    children.push(node);
  }
  return children;
}

/**
 * @param {Element} element
 * @param {string} [tag]
 * @returns {Node[]} Its children, less those that it keeps from being drawn.
 */
export function drawnChildrenOf(element, tag = element.localName) {
  const children = childrenOf(element, tag);
  if (tag !== "details" || !(element instanceof HTMLDetailsElement) || element.open)
    return children;
  return children.filter((child) => child.nodeName === "SUMMARY").slice(0, 1);
}

/**
 * @param {Element} element
 * @returns {Text | null} Its content, if that is one text, as it is for most links and cells.
 */
export function soleTextOf(element) {
  const first = element.firstChild;
  if (!first || first.nextSibling || !isText(first) || shadowOf(element)) return null;
  const tag = element.localName;
  return tag === "slot" || tag === "details" ? null : first;
}

/**
 * @param {Element | Text} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = parent.shadowRoot ? undefined : shadowRoots.get(parent);
  const slots = closed ? [...closed.querySelectorAll("slot")] : [];
  return node.assignedSlot ?? slots.find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * @param {Element | Text | null} node
 * @returns {Element[]} The node if it is an element, then its ancestors.
 */
export function lineageOf(node) {
  const lineage = [];
  for (let at = node; at; at = parentOf(at)) if (at instanceof Element) lineage.push(at);
  return lineage;
}

/** @param {Point} point */
export function elementAt([x, y]) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner.getRootNode() !== shadowOf(hit)) break;
    hit = inner;
  }
  return hit;
}

/** @returns {Element | null} Null if the focus rests on the document itself. */
export function focusedElement() {
  let focused = document.activeElement;
  while (focused) {
    const inner = shadowOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused === document.body && !isTextField(focused) ? null : focused;
}

/**
 * @param {Event} event
 * @returns {Element | null} Its real target. A closed shadow root hides that, but not the focus.
 */
export function originOf(event) {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  const focused = shadowOf(first) ? focusedElement() : null;
  return lineageOf(focused).includes(first) ? focused : first;
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(":disabled") || element.closest('[aria-disabled="true"]') !== null;
}

/** @param {unknown} node Whether keys put text into it. */
export function isTextField(node) {
  if (node instanceof HTMLInputElement) return TYPED_INPUTS.has(node.type);
  if (node instanceof HTMLTextAreaElement) return true;
  return node instanceof HTMLElement && node.isContentEditable;
}

/**
 * @param {unknown} node
 * @param {...string} types
 * @returns {HTMLInputElement | null} The node, if it is an input of one of these types.
 */
export function asInput(node, ...types) {
  return node instanceof HTMLInputElement && types.includes(node.type) ? node : null;
}

/** @param {unknown} node */
export function asPickedInput(node) {
  return asInput(node, ...PICKED_INPUTS.keys());
}

/** @param {Element} element A label stands for its control. */
export function controlOf(element) {
  return (element instanceof HTMLLabelElement && element.control) || element;
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(element) {
  // The browser searches the whole document for them, once for each control.
  if (!("labels" in element) || !(element.id || element.closest("label"))) return [];
  const { labels } = /** @type {HTMLInputElement} */ (element);
  return labels instanceof NodeList && element.localName !== "form" ? [...labels] : [];
}

/** @param {Node} node It stays secret when a "show password" button changes its type. */
export function isSecret(node) {
  if (!(node instanceof HTMLInputElement)) return false;
  if (node.type === "password" || /-password\b/.test(node.autocomplete)) passwordFields.add(node);
  return passwordFields.has(node);
}

/** @param {Element} field What it holds. */
export function textIn(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  return field instanceof HTMLElement ? field.innerText.replace(/\n$/, "") : "";
}

/** @param {string} text */
export function squeeze(text) {
  return text && singleSpaced(text).trim();
}

/** @param {string} text */
export function singleSpaced(text) {
  return /[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text;
}

const measuringRange = new Range();

/**
 * @param {Text} first
 * @param {Text} last
 * @returns {Range} Valid until the next call.
 */
export function rangeOver(first, last) {
  measuringRange.setStart(first, 0);
  measuringRange.setEnd(last, last.length);
  // Text from two shadow trees cannot share a range.
  if (measuringRange.collapsed) measuringRange.selectNodeContents(first);
  return measuringRange;
}
