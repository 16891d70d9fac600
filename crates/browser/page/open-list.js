// The open list of an agent's `<select>`. A native popup is in no screenshot, so this list exists
// only here: it is painted onto screenshots, and takes the clicks and the wheel that land on it.
// The page cannot tell.

import { focusedElement, squeeze } from "./dom.js";
import { choose } from "./fields.js";
import { askFrame, placementOf } from "./frames.js";
import { describe } from "./tree.js";
import { isShown } from "./visibility.js";
import { noteAction } from "./work.js";

/** @import { Point } from "./dom.js" */
/** @typedef {{label: string, isGroup: boolean, inGroup: boolean, disabled: boolean, chosen: boolean}} ListItem */
/** @typedef {{left: number, top: number, width: number, height: number}} ListBox */
/** @typedef {{anchor: ListBox, items: ListItem[], scrolled: number}} OpenList */

const ROW_HEIGHT = 24;
const MOST_LIST_ROWS = 18;
const LIST_PADDING = 10;
const LIST_FONT = "14px sans-serif";

/**
 * `scrolled` is in rows, from where the chosen option is in view, and holds while that is `chosen`.
 * @type {{select: HTMLSelectElement, scrolled: number, chosen: number} | null}
 */
let opened = null;

/** @param {HTMLSelectElement} select */
export function toggleList(select) {
  const wasOpen = isListOpen() && opened?.select === select;
  opened = wasOpen ? null : { select, scrolled: 0, chosen: select.selectedIndex };
}

export function closeList() {
  opened = null;
}

export function isListOpen() {
  const select = opened?.select;
  return select === focusedElement() && isShown(select) && !select.matches(":disabled");
}

/**
 * Reads the list in whichever frame has the focus, after choosing an item or scrolling if asked to.
 * @param {{pick?: number, scroll?: number} | null} change
 * @returns {Promise<OpenList & {target?: object} | null>}
 */
export async function reachList(change) {
  const focused = focusedElement();
  const inner = await askFrame(focused, "list", change);
  if (focused && inner) {
    const { x, y, scale } = placementOf(focused);
    const { left, top, width, height } = inner.anchor;
    const size = { width: width * scale, height: height * scale };
    return { ...inner, anchor: { left: x + left * scale, top: y + top * scale, ...size } };
  }
  if (!opened || !isListOpen()) return null;
  const { select } = opened;
  if (opened.chosen !== select.selectedIndex) {
    opened = { select, scrolled: 0, chosen: select.selectedIndex };
  }
  opened.scrolled += change?.scroll ?? 0;
  const { left, top, width, height } = select.getBoundingClientRect();
  const entries = [...select.querySelectorAll("option, optgroup")].filter(
    (entry) => !entry.closest("[hidden]") && getComputedStyle(entry).display !== "none",
  );
  const items = entries.map(listItemOf);
  const list = { anchor: { left, top, width, height }, items, scrolled: opened.scrolled };
  const picked = entries[change?.pick ?? -1];
  if (!(picked instanceof HTMLOptionElement) || picked.matches(":disabled")) return list;
  closeList();
  noteAction();
  const target = describe(picked);
  choose(select, [picked]);
  return { ...list, target };
}

/**
 * @param {{at: Point, press: boolean, wheel: number}} input
 * @returns {Promise<{target?: object} | null>} Null if there is no open list at that point.
 */
export async function pointAtList({ at: [x, y], press, wheel }) {
  const layout = await listLayout();
  if (!layout) return null;
  const { box, first, count, items } = layout;
  const row = Math.floor((y - box.top) / ROW_HEIGHT);
  if (x < box.left || x >= box.left + box.width || row < 0 || row >= count) return null;
  const rows = Math.sign(wheel) * Math.ceil(Math.abs(wheel) / ROW_HEIGHT);
  const scroll = within(first + rows, 0, items.length - count) - first;
  return { target: (await reachList({ pick: press ? first + row : -1, scroll }))?.target };
}

/** @param {string} screenshot A PNG in Base64, as is the result. */
export async function paintList(screenshot) {
  const bytes = Uint8Array.from(atob(screenshot), (letter) => letter.charCodeAt(0));
  const [image, layout] = await Promise.all([createImageBitmap(new Blob([bytes])), listLayout()]);
  if (!layout) return screenshot;
  const { box, first, count, items } = layout;
  const pen = listPen(image.width, image.height);
  /** @type {(colour: string, ...rect: [number, number, number, number]) => void} */
  const paint = (colour, ...rect) => {
    pen.fillStyle = colour;
    pen.fillRect(...rect);
  };
  pen.drawImage(image, 0, 0);
  paint("#767676", box.left - 1, box.top - 1, box.width + 2, box.height + 2);
  pen.rect(box.left, box.top, box.width, box.height);
  pen.clip();
  items.slice(first, first + count).forEach((item, row) => {
    const top = box.top + row * ROW_HEIGHT;
    paint(item.chosen ? "#1967d2" : "#fff", box.left, top, box.width, ROW_HEIGHT);
    pen.font = item.isGroup ? `bold ${LIST_FONT}` : LIST_FONT;
    pen.fillStyle = item.chosen ? "#fff" : item.disabled ? "#8a8a8a" : "#000";
    const indent = LIST_PADDING * (item.inGroup ? 2 : 1);
    pen.fillText(item.label, box.left + indent, top + ROW_HEIGHT / 2);
  });
  if (count < items.length) {
    const [edge, share] = [box.left + box.width - 8, box.height / items.length];
    paint("#e8e8e8", edge, box.top, 8, box.height);
    paint("#8a8a8a", edge + 1, box.top + first * share, 6, count * share);
  }
  return pen.canvas.toDataURL("image/png").split(",")[1];
}

/** Where the list lies in this viewport: below its field, or above if there is more room. */
async function listLayout() {
  const list = await reachList(null);
  if (!list || list.items.length === 0) return null;
  const { anchor, items, scrolled } = list;
  const bottom = Math.round(anchor.top + anchor.height);
  if (bottom < 0 || anchor.top > innerHeight) return null;
  const wanted = Math.min(items.length, MOST_LIST_ROWS);
  const fitting = (/** @type {number} */ room) => within(Math.floor(room / ROW_HEIGHT), 1, wanted);
  const [below, above] = [fitting(innerHeight - bottom), fitting(anchor.top)];
  const count = Math.max(below, above);
  const height = count * ROW_HEIGHT;
  const pen = listPen(1, 1);
  const widest = items.reduce((most, { label }) => Math.max(most, pen.measureText(label).width), 0);
  const width = Math.ceil(within(widest + LIST_PADDING * 4, anchor.width, innerWidth));
  const left = Math.round(within(anchor.left, 0, innerWidth - width));
  const top = below === count ? bottom : Math.round(anchor.top) - height;
  const inRange = (/** @type {number} */ row) => within(row, 0, items.length - count);
  const resting = inRange(items.findIndex(({ chosen }) => chosen) - Math.floor(count / 2));
  return { box: { left, top, width, height }, first: inRange(resting + scrolled), count, items };
}

/** @param {Element} entry @returns {ListItem} */
function listItemOf(entry) {
  const isGroup = entry instanceof HTMLOptGroupElement;
  return {
    label: squeeze(/** @type {HTMLOptionElement} */ (entry).label),
    isGroup,
    inGroup: !isGroup && entry.closest("optgroup") !== null,
    disabled: entry.matches(":disabled"),
    chosen: entry.matches(":checked"),
  };
}

/** @param {number} width @param {number} height On a canvas that is never put in the document. */
function listPen(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.font = LIST_FONT;
  pen.textBaseline = "middle";
  return pen;
}

/** @param {number} value @param {number} least @param {number} most */
function within(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
