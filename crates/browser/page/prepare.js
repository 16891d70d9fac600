// The page's half of an action on an element: it checks the element, does what needs no input, and
// tells the session what input to send.

import { aimAt, aimThrough, holderOf } from "./aim.js";
import {
  asInput,
  asPickedInput,
  controlOf,
  focusedElement,
  isDisabled,
  isTextField,
  lineageOf,
} from "./dom.js";
import { choose, chooseByName, moveCaretToEnd, pick, selectContent } from "./fields.js";
import { askFrame, frameHolding } from "./frames.js";
import { nodeWith, numberDocument } from "./ids.js";
import { closeList } from "./open-list.js";
import { CHECKABLE, roleOf, WIDGETS } from "./roles.js";
import { checkedStateOf } from "./states.js";
import { describe } from "./tree.js";
import { isCollapsed, isShown } from "./visibility.js";
import { noteAction } from "./work.js";

/** @import { Point } from "./dom.js" */
/** @import { Target } from "./tree.js" */

/**
 * @typedef {object} Request
 * @property {keyof typeof PREPARATIONS} purpose
 * @property {number} id
 * @property {string} text
 * @property {string[]} options
 * @property {boolean} checked
 * @property {boolean} adding A click on an option keeps the others that are chosen.
 */

/**
 * @typedef {object} Prepared
 * @property {Target} [target]
 * @property {object} [error] An `ActionError`.
 * @property {Point} [at] Where the mouse must go.
 * @property {boolean} [keys] The focus is ready for keys.
 */

/** @typedef {(node: Element | Text, request: Request) => Prepared | Promise<Prepared>} Preparation */

const PREPARATIONS = /** @satisfies {Record<string, Preparation>} */ ({
  hover: (node, { id }) => aimAt(listHolding(node) ?? node, id),

  drop: (node, { id }) => aimAt(node, id, true),

  exists: () => ({}),

  click(node, { id, adding }) {
    const list = listHolding(node);
    if (!list || !(node instanceof HTMLOptionElement)) return aimAt(list ?? node, id);
    const others = adding && list.multiple ? [...list.selectedOptions] : [];
    choose(list, others.includes(node) ? others.filter((o) => o !== node) : [...others, node]);
    return {};
  },

  type(node, request) {
    const field = fieldOf(node);
    const isOffered = isTextField(field) ? !isReadOnly(field) : mayLeadToField(field);
    return (
      setWithoutKeys(field, request) ??
      (isOffered ? aimAt(node, request.id) : { error: { not_editable: request.id } })
    );
  },

  fill(node, request) {
    const { id, text } = request;
    const field = fieldOf(node);
    const set = setWithoutKeys(field, request);
    if (set) return set;
    if (!isTextField(field) || isReadOnly(field)) return { error: { not_editable: id } };
    if (asInput(field, "number") && !/^(-?\d*\.?\d+(e[-+]?\d+)?)?$/i.test(text.trim())) {
      return { error: { bad_value: { id, example: "12.5" } } };
    }
    selectContent(/** @type {HTMLElement} */ (field));
    return isTextField(focusedElement()) ? { keys: true } : { error: { not_focusable: id } };
  },

  focus(node, { id }) {
    const element = controlOf(holderOf(node));
    if (element === document.documentElement) {
      /** @type {HTMLElement | null} */ (focusedElement())?.blur();
      return {};
    }
    for (const candidate of lineageOf(element)) {
      if (candidate === document.body && !isTextField(candidate)) break;
      /** @type {HTMLElement} */ (candidate).focus();
      if (lineageOf(focusedElement()).includes(candidate)) return {};
      if (WIDGETS.has(roleOf(candidate))) break;
    }
    return { error: { not_focusable: id } };
  },

  select(node, { id, options }) {
    const list = listHolding(node) ?? fieldOf(node);
    if (list instanceof HTMLSelectElement) return chooseByName(list, options, id);
    return { error: { not_selectable: id } };
  },

  check(node, { id, checked }) {
    const control = fieldOf(node);
    if (!CHECKABLE.has(roleOf(control))) return { error: { not_checkable: id } };
    return checkedStateOf(control) === String(checked) ? {} : aimAt(node, id);
  },

  verify: (node, { id, checked }) =>
    checkedStateOf(fieldOf(node)) === String(checked) ? {} : { error: { unchanged: id } },

  async upload(node, { id }) {
    const aim = await aimAt(node, id);
    const input = asInput(node, "file");
    if ("at" in aim || !input) return aim;
    // Styled upload buttons often leave the real field out of the mouse's reach.
    input.focus();
    return focusedElement() === input ? { keys: true } : aim;
  },
});

/** Purposes that do not operate the element, so that it may be disabled. */
const PASSIVE_PURPOSES = new Set(["hover", "drop", "exists", "verify"]);
/** Purposes that may go without the mouse, so that no hit test finds what covers the element. */
const WITHOUT_MOUSE = new Set(["fill", "focus", "select", "type"]);

/**
 * @param {Request} request
 * @returns {Promise<Prepared>}
 */
export async function prepare(request) {
  const { id, purpose } = request;
  const frame = frameHolding(id);
  if (frame) return prepareInFrame(frame, request);
  numberDocument();
  const node = nodeWith(id);
  if (typeof node === "string") return { error: { [node]: id } };
  const target = describe(node);
  const element = holderOf(node);
  const drawn = listHolding(node) ?? element;
  if (!isShown(drawn) || isCollapsed(drawn)) return { target, error: { hidden: id } };
  if (!PASSIVE_PURPOSES.has(purpose)) {
    const control = lineageOf(element).find((each) => each.matches("button, select"));
    const off = [controlOf(element), control].some((each) => each && isDisabled(each));
    if (off) return { target, error: { disabled: id } };
    noteAction();
    // Keys that are pressed on the list leave it open.
    if (purpose !== "focus") closeList();
  }
  const blocked = WITHOUT_MOUSE.has(purpose) || listHolding(node) ? behindModal(element) : null;
  if (blocked) return { target, error: { covered: { id, by: describe(blocked) } } };
  return { target, ...(await PREPARATIONS[purpose](node, request)) };
}

/**
 * @param {{toEnd: boolean}} request
 * @returns {Promise<Prepared>} The element that keys would go to, in whichever frame.
 */
export async function prepareFocused(request) {
  const focused = focusedElement();
  if (!focused) return {};
  const inner = await askFrame(focused, "focused", request);
  if (inner) return inner;
  numberDocument();
  const keys = isTextField(focused) && !isReadOnly(focused);
  if (keys && request.toEnd) moveCaretToEnd(focused);
  return { target: describe(focused), keys };
}

/**
 * @param {Element} frame
 * @param {Request} request
 * @returns {Promise<Prepared>}
 */
async function prepareInFrame(frame, request) {
  const { id } = request;
  if (frame.isConnected && !isShown(frame)) return { error: { hidden: id } };
  /** @type {Prepared | undefined} */
  const inner = await askFrame(frame, "prepare", request);
  if (!inner) return { error: { stale: id } };
  if (!inner.at) return inner;
  return { target: inner.target, ...(await aimThrough(frame, inner.at, id)) };
}

/** @param {Element | Text} node The select that this option or group is in. */
function listHolding(node) {
  return node instanceof Element && node.matches("option, optgroup")
    ? node.closest("select")
    : null;
}

/** @param {Element | Text} node */
function fieldOf(node) {
  const holder = holderOf(node);
  return controlOf(node instanceof Text ? (holder.closest("label") ?? holder) : holder);
}

/** @param {Element} element Custom fields often pass a click on to an input of their own. */
function mayLeadToField(element) {
  const role = roleOf(element);
  if (WIDGETS.has(role)) return /^(combo|search|text)box$/.test(role);
  return !element.closest("a[href], button");
}

/** @param {Element} field */
function isReadOnly(field) {
  return field.matches(":is(input, textarea)[readonly]");
}

/** @param {Element} element The modal dialog that keeps it from being used. */
function behindModal(element) {
  if (lineageOf(element).some((each) => each.matches("dialog:modal"))) return null;
  return document.querySelector("dialog:modal");
}

/**
 * @param {Element} field
 * @param {Request} request
 * @returns {Prepared | null} Null if the field takes keys.
 */
function setWithoutKeys(field, { id, text }) {
  if (field instanceof HTMLSelectElement) return chooseByName(field, [text], id);
  const input = asPickedInput(field);
  if (!input) return null;
  return isReadOnly(input) ? { error: { not_editable: id } } : pick(input, text, id);
}
