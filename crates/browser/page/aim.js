// Finds the point at which a click reaches a node: scrolled into view, at rest and uncovered.

import { mayBeMoving } from "./activity.js";
import { elementAt, labelsOf, lineageOf, parentOf, rangeOver } from "./dom.js";
import { placementOf } from "./frames.js";
import { roleOf, WIDGETS } from "./roles.js";
import { nextFrame } from "./signals.js";
import { describe } from "./tree.js";
import { isShown } from "./visibility.js";

/** @import { Point } from "./dom.js" */
/** @import { Target } from "./tree.js" */
/** @typedef {{at: Point} | {error: object}} Aim */

/** Something that never stops is clicked in motion. */
const LONGEST_MOTION_MS = 1000;

const GEOMETRY = /^(transform|translate|scale|top|right|bottom|left|margin|width|height|max)/;

/** Where in a box to try, as fractions of its size. */
const SPOTS = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85, 0.03].map((x) => [x, y]));

/**
 * Bars that stick to the window's edges can cover any one of these.
 * @type {(ScrollLogicalPosition | null)[]}
 */
const SCROLL_POSITIONS = [null, "center", "end", "start"];

/**
 * @param {Element | Text} node
 * @param {number} id
 * @param {boolean} [underCover] Whatever lies on top will do, as when something is dragged there.
 * @returns {Promise<Aim>}
 */
export async function aimAt(node, id, underCover) {
  const labels = node instanceof Element ? labelsOf(node) : [];
  const faces = [node, ...labels].filter((face) => isShown(holderOf(face)));
  /** @type {Element | null} */
  let cover = null;
  for (const block of SCROLL_POSITIONS) {
    for (const face of faces) {
      if (block) holderOf(face).scrollIntoView({ block, inline: "center", behavior: "instant" });
      await untilStill(face);
      if (!node.isConnected) return { error: { stale: id } };
      const found = probe(face, node);
      if (found.at) return { at: found.at };
      if (underCover && found.coveredAt) return { at: found.coveredAt };
      cover ??= block && found.cover;
    }
  }
  return cover ? covered(id, cover) : { error: { hidden: id } };
}

/**
 * Carries a point in a child frame over to this one.
 * @param {Element} frame
 * @param {Point} inner
 * @param {number} id
 * @returns {Promise<Aim>}
 */
export async function aimThrough(frame, inner, id) {
  /** @returns {Point} */
  const outer = () => {
    const { x, y, scale } = placementOf(frame);
    return [x + inner[0] * scale, y + inner[1] * scale];
  };
  const remedies = [
    () => {},
    () => frame.scrollIntoView({ block: "center", inline: "center", behavior: "instant" }),
    () => scrollBy({ top: outer()[1] - innerHeight / 2, behavior: "instant" }),
  ];
  for (const remedy of remedies) {
    remedy();
    await untilStill(frame);
    if (elementAt(outer()) === frame) return { at: outer() };
  }
  const cover = isShown(frame) ? elementAt(outer()) : null;
  return cover ? covered(id, cover) : { error: { hidden: id } };
}

/** @param {Element | Text} node The element that draws it. */
export function holderOf(node) {
  return node instanceof Element ? node : (parentOf(node) ?? document.documentElement);
}

/**
 * @param {Element | Text} node
 * @returns {DOMRect[]}
 */
function boxesOf(node) {
  if (node === document.documentElement) return [new DOMRect(0, 0, innerWidth, innerHeight)];
  const measured = node instanceof Text ? rangeOver(node, node) : node;
  const boxes = [...measured.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length > 0 || node instanceof Text) return boxes;
  // A link around floats, or an element that is not laid out, has only its content's boxes.
  return [...node.childNodes].flatMap((child) =>
    child instanceof Element || child instanceof Text ? boxesOf(child) : [],
  );
}

/** @param {Element | Text} node */
async function untilStill(node) {
  const deadline = Date.now() + LONGEST_MOTION_MS;
  const position = () => JSON.stringify(boxesOf(node)[0]);
  while (mayBeMoving() && Date.now() < deadline) {
    const before = position();
    await nextFrame();
    const animated = lineageOf(node).some((up) => up.getAnimations().some(isMovingToRest));
    if (position() === before && !animated) return;
  }
}

/** @param {Animation} animation Two frames of one can agree, as at its start or on a busy machine. */
function isMovingToRest({ playState, effect }) {
  if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  const moves = effect.getKeyframes().some((at) => Object.keys(at).some((k) => GEOMETRY.test(k)));
  return moves && effect.getComputedTiming().endTime !== Infinity;
}

/**
 * @param {Element | Text} face The node, or a label that stands for it.
 * @param {Element | Text} node
 * @returns {{at?: Point, coveredAt?: Point, cover: Element | null}}
 */
function probe(face, node) {
  const holder = holderOf(face);
  const ancestors = lineageOf(holder);
  const isOperable = node instanceof Element && WIDGETS.has(roleOf(node));
  /** @type {ReturnType<typeof probe>} */
  const found = { cover: null };
  for (const point of boxesOf(face).flatMap(pointsIn)) {
    const hit = elementAt(point);
    if (!hit) continue;
    const path = lineageOf(hit);
    const depth = path.indexOf(holder);
    if (depth >= 0) {
      // A control inside the node would take the click for itself.
      const inner = path.slice(0, depth).filter((each) => each !== node);
      if (!inner.some((each) => WIDGETS.has(roleOf(each)))) return { ...found, at: point };
      if (face === node) found.at ??= point;
    } else if (!ancestors.includes(hit)) {
      found.cover ??= hit;
      found.coveredAt ??= point;
    } else if (face instanceof Text || (!isOperable && ignoresPointer(holder))) {
      // Text in a slot, and an icon in a button, are hit as the element around them.
      if (hit === face.parentNode || ignoresPointer(holder)) found.at ??= point;
    } else if (hit !== document.body && hit !== document.documentElement && isVeiled(hit)) {
      found.cover ??= hit;
    }
  }
  return found;
}

/** @param {Element} element */
function ignoresPointer(element) {
  return getComputedStyle(element).pointerEvents === "none";
}

/** @param {Element} element Whether a style sheet draws something over its content. */
function isVeiled(element) {
  return ["::before", "::after"].some((pseudo) => {
    const { content, position } = getComputedStyle(element, pseudo);
    return content !== "none" && (position === "absolute" || position === "fixed");
  });
}

/**
 * @param {DOMRect} box
 * @returns {Point[]} In the part of it that is inside the viewport.
 */
function pointsIn(box) {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  if (width < 1 || height < 1) return [];
  return SPOTS.map(([x, y]) => [Math.floor(left + width * x), Math.floor(top + height * y)]);
}

/**
 * @param {number} id
 * @param {Element} hit
 */
function covered(id, hit) {
  const path = lineageOf(hit);
  const layer =
    path.find((each) => roleOf(each).endsWith("dialog")) ??
    path.find((each) => WIDGETS.has(roleOf(each))) ??
    path.find((each) => /fixed|sticky|absolute/.test(getComputedStyle(each).position));
  /** @type {Target} */
  const by = describe(layer ?? hit);
  return { error: { covered: { id, by } } };
}
