// The DOM as it is drawn, a record a node, with the tree's ids and what can be seen of each element.

import { isScriptClickable } from "./clickable.js";
import { asInput, childrenOf, elementAt, isSecret, lineageOf, UNDRAWN } from "./dom.js";
import { askFrame, placementOf } from "./frames.js";
import { idOf, numberDocument } from "./ids.js";
import { roleOf, WIDGETS } from "./roles.js";
import { valueIn } from "./states.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/**
 * See `DomNode` in the model.
 * @typedef {object} DomNode
 * @property {number} depth
 * @property {number} [id]
 * @property {string} [tag]
 * @property {string} [text]
 * @property {[string, string][]} [attributes]
 * @property {Area} [bounds]
 * @property {number} [visibility]
 * @property {boolean} [clickable]
 * @property {boolean} [exposed]
 * @property {boolean} [secret]
 */

/**
 * What an element passes down to its content.
 * @typedef {object} Surroundings
 * @property {number} depth
 * @property {boolean} numbered Giving an id to what `numberDocument` skips would shift later ones.
 * @property {boolean} pointer The cursor is already a hand.
 * @property {boolean} inWidget
 * @property {{flow: Area | null, absolute: Area | null, fixed: Area | null}} clips Where content
 *   shows, by how it is positioned. Null is nowhere.
 */

const SOURCE_HOLDERS = new Set(["script", "style", "noscript", "iframe", "frame"]);

/**
 * @param {{shown: Area | null} | null} request For a frame, the part of it that its parent shows.
 * @returns {Promise<DomNode[]>}
 */
export async function snapshotDom(request) {
  numberDocument();
  const viewport = { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const shown = request ? commonArea(request.shown, viewport) : viewport;
  const clips = { flow: shown, absolute: shown, fixed: shown };
  /** @type {(DomNode | Promise<DomNode[]>)[]} */
  const parts = [];
  if (document.documentElement) {
    const outside = { depth: 0, numbered: true, pointer: false, inWidget: false, clips };
    addDomElement(document.documentElement, outside, parts);
  }
  const nodes = [];
  for (const part of parts) {
    if (part instanceof Promise) for (const node of await part) nodes.push(node);
    else nodes.push(part);
  }
  return nodes;
}

/**
 * @param {Element} element
 * @param {Surroundings} outer
 * @param {(DomNode | Promise<DomNode[]>)[]} parts
 */
function addDomElement(element, outer, parts) {
  const tag = element.localName;
  /** @type {DomNode} */
  const node = { depth: outer.depth, tag, attributes: presentAttributesOf(element) };
  const inner = { ...outer, depth: outer.depth + 1 };
  inner.numbered &&= !UNDRAWN.has(tag);
  parts.push(node);
  if (inner.numbered) {
    node.id = idOf(element);
    if (isSecret(element)) node.secret = true;
    const style = getComputedStyle(element);
    const isWidget = WIDGETS.has(roleOf(element));
    inner.pointer = style.cursor === "pointer";
    inner.inWidget ||= isWidget;
    const looksClickable = inner.pointer && !outer.pointer && !outer.inWidget;
    const isLabel = element instanceof HTMLLabelElement && element.control !== null;
    if (isWidget || isLabel || isScriptClickable(element, looksClickable, outer.inWidget)) {
      node.clickable = true;
    }
    const seen = element.checkVisibility() ? measure(element, style, node, inner) : null;
    if (tag === "iframe" || tag === "frame") parts.push(frameDom(element, inner.depth, seen));
  }
  if (SOURCE_HOLDERS.has(tag)) return;
  for (const child of childrenOf(element)) {
    if (child instanceof Element) {
      addDomElement(child, inner, parts);
    } else if (child instanceof Text) {
      const id = inner.numbered && /\S/.test(child.data) ? idOf(child) : undefined;
      parts.push({ depth: inner.depth, id, text: child.data });
    }
  }
}

/**
 * Fills in where the element is, and how it clips its content.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DomNode} node
 * @param {Surroundings} inner
 * @returns {Area | null} The part of it that is in view.
 */
function measure(element, style, node, inner) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = { x, y, width, height };
  node.bounds = box;
  const { position } = style;
  const { clips } = inner;
  const clip = position === "absolute" || position === "fixed" ? clips[position] : clips.flow;
  const flow = clipsContent(element, style) ? commonArea(clip, box) : clip;
  const isTransformed = style.transform !== "none";
  inner.clips = {
    flow,
    absolute: isTransformed || position !== "static" ? flow : clips.absolute,
    fixed: isTransformed ? flow : clips.fixed,
  };

  const seen = style.visibility === "visible" ? commonArea(clip, box) : null;
  if (!seen) return null;
  const share = width * height > 0 ? (seen.width * seen.height) / (width * height) : 1;
  node.visibility = Math.round(share * 100) / 100;
  // The middle of a link that wraps may lie between its lines.
  const line = element.getClientRects()[0] ?? box;
  const hit = elementAt([line.x + line.width / 2, line.y + line.height / 2]);
  if (share > 0 && lineageOf(hit).includes(element)) node.exposed = true;
  return seen;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function clipsContent(element, style) {
  // The root's overflow is the window's, and so is the body's unless the root has its own.
  const root = document.documentElement;
  if (style.overflow === "visible" || style.display === "inline" || element === root) return false;
  return element !== document.body || getComputedStyle(root).overflow !== "visible";
}

/**
 * @param {Element} element
 * @returns {[string, string][]}
 */
function presentAttributesOf(element) {
  // A form's field that is named `attributes` would hide that property.
  const names = Element.prototype.getAttributeNames.call(element);
  const attributes = new Map(names.map((name) => [name, element.getAttribute(name) ?? ""]));
  /** @type {(name: string, holds: boolean) => unknown} */
  const flag = (name, holds) => (holds ? attributes.set(name, "") : attributes.delete(name));
  const box = asInput(element, "checkbox", "radio");
  if (box) flag("checked", box.checked);
  else if (element instanceof HTMLOptionElement) flag("selected", element.selected);
  else if (isSecret(element)) attributes.set("value", valueIn(element) ?? "");
  else if (element.matches("input, textarea, select")) {
    attributes.set("value", /** @type {HTMLInputElement} */ (element).value ?? "");
  }
  return [...attributes];
}

/**
 * @param {Element} frame
 * @param {number} depth
 * @param {Area | null} seen
 * @returns {Promise<DomNode[]>}
 */
async function frameDom(frame, depth, seen) {
  const { x, y, scale } = placementOf(frame);
  const shown = seen && scale > 0 ? movedArea(seen, -x / scale, -y / scale, 1 / scale) : null;
  /** @type {DomNode[]} */
  const nodes = (await askFrame(frame, "dom", { shown })) ?? [];
  for (const node of nodes) {
    node.depth += depth;
    if (!node.bounds) continue;
    node.bounds = movedArea(node.bounds, x, y, scale);
    const { bounds } = node;
    node.exposed &&=
      elementAt([bounds.x + bounds.width / 2, bounds.y + bounds.height / 2]) === frame;
  }
  return nodes;
}

/** @type {(area: Area, left: number, top: number, scale: number) => Area} */
function movedArea({ x, y, width, height }, left, top, scale) {
  return { x: left + x * scale, y: top + y * scale, width: width * scale, height: height * scale };
}

/**
 * @param {Area | null} one
 * @param {Area} other
 * @returns {Area | null}
 */
function commonArea(one, other) {
  if (!one) return null;
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width < 0 || height < 0 ? null : { x, y, width, height };
}
