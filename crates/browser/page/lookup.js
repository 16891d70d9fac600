// Answers an agent's questions about the DOM, across shadow roots and frames. It changes nothing.

import { holderOf } from "./aim.js";
import { drawnChildrenOf, squeeze, UNDRAWN } from "./dom.js";
import { askFrame, childFrames, frameHolding } from "./frames.js";
import { idOf, nodeWith, numberDocument } from "./ids.js";
import { readableText } from "./reading.js";
import { valueIn } from "./states.js";
import { readTable, tableNear } from "./tables.js";
import { isCollapsed, isShown } from "./visibility.js";

/** @typedef {{read: "query" | "text" | "table", selector: string, id?: number | null}} Lookup */
/** @typedef {{found?: any, error?: object, problem?: string}} Answer `error` is an `ActionError`. */

const MOST_MATCHES = 200;
const LONGEST_MATCH_TEXT = 300;
const LONGEST_TEXT = 100_000;
const TELLING_ATTRIBUTES = "id class name type role aria-label title alt placeholder".split(" ");

/**
 * @param {Lookup} lookup
 * @returns {Promise<Answer>}
 */
export async function lookUp(lookup) {
  const { read, selector, id } = lookup;
  numberDocument();
  if (read === "query") return queryElements(selector);
  /** @type {Element} */
  let element = document.documentElement;
  if (typeof id === "number") {
    const frame = frameHolding(id);
    if (frame) return (await askFrame(frame, "lookup", lookup)) ?? { error: { stale: id } };
    const node = nodeWith(id);
    if (typeof node === "string") return { error: { [node]: id } };
    element = holderOf(node);
    if (!isOnShow(element)) return { error: { hidden: id } };
  }
  const inner = await askFrame(element, "lookup", { read });
  return inner ?? (read === "text" ? readText(element) : findTable(element));
}

/** @param {string} selector @returns {Promise<Answer>} */
async function queryElements(selector) {
  try {
    document.documentElement.matches(selector);
  } catch {
    return { problem: "that is not a CSS selector; give one such as `table a[href]`" };
  }
  const matches = drawnElementsIn(document.documentElement).filter(
    (element) => element.matches(selector) && isOnShow(element),
  );
  const elements = matches.slice(0, MOST_MATCHES).map(summaryOf);
  let total = matches.length;
  for (const frame of childFrames().filter(isOnShow)) {
    const { found } = (await askFrame(frame, "lookup", { read: "query", selector })) ?? {};
    elements.push(...(found?.elements ?? []));
    total += found?.total ?? 0;
  }
  return { found: { elements: elements.slice(0, MOST_MATCHES), total } };
}

/** @param {Element} element @returns {Promise<Answer>} */
async function readText(element) {
  /** @type {Map<Element, string>} */
  const framed = new Map();
  for (const frame of childFrames()) {
    framed.set(frame, (await askFrame(frame, "lookup", { read: "text" }))?.found?.text ?? "");
  }
  const text = readableText(element, (each) => framed.get(each));
  return { found: { text: text.slice(0, LONGEST_TEXT), truncated: text.length > LONGEST_TEXT } };
}

/** @param {Element} element @returns {Promise<Answer>} */
async function findTable(element) {
  const table = tableNear(element);
  if (table) return { found: readTable(table) };
  const frames = element === document.documentElement ? childFrames().filter(isOnShow) : [];
  for (const frame of frames) {
    const inner = await askFrame(frame, "lookup", { read: "table" });
    if (inner?.found) return inner;
  }
  return { problem: "there is no table there; read its text, or query its items" };
}

/** @param {Element} element @returns {Element[]} It and what it holds, in the order they are drawn. */
function drawnElementsIn(element) {
  if (UNDRAWN.has(element.localName)) return [];
  const children = drawnChildrenOf(element).filter((child) => child instanceof Element);
  return [element, ...children.flatMap(drawnElementsIn)];
}

/** @param {Element} element The options of a closed list count as shown, as they do in the tree. */
function isOnShow(element) {
  const drawn = element.closest("select") ?? element;
  return isShown(drawn) && !isCollapsed(drawn);
}

/** @param {Element} element */
function summaryOf(element) {
  const isOption = element instanceof HTMLOptionElement;
  const hasState = isOption || element.matches("input:is([type=checkbox], [type=radio])");
  const attributes = [
    ...TELLING_ATTRIBUTES.map((name) => [name, element.getAttribute(name)]),
    ["href", element instanceof HTMLAnchorElement && element.href],
    ["value", hasState ? element.getAttribute("value") : valueIn(element)],
    [isOption ? "selected" : "checked", element.matches(":checked") && "true"],
    ["disabled", element.matches(":disabled") && "true"],
  ];
  const text = squeeze(isOption ? element.label : readableText(element));
  return {
    id: idOf(element),
    tag: element.localName,
    text: text.length > LONGEST_MATCH_TEXT ? `${text.slice(0, LONGEST_MATCH_TEXT)}…` : text,
    attributes: attributes.filter(([, value]) => value),
  };
}
