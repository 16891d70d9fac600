// Node ids. They depend on the page's address and its markup alone, and not on what happens to be
// shown, so that a person and an agent on the same page get the same ones.

import { childrenOf, UNDRAWN } from "./dom.js";
import { onDocument } from "./signals.js";

/** Each frame has a block of this many ids. The top frame's is block 0. */
export const BLOCK_SIZE = 1_000_000;

/** @type {WeakMap<Node, number>} */
const numbers = new WeakMap();
/** @type {WeakRef<Element | Text>[]} */
const numbered = [];
/** @type {WeakMap<Node, number>} */
const lastTextNumbers = new WeakMap();
let ownBlock = 0;
let firstNumber = 0;

// Pages start at different numbers, so that an id from another page seldom names anything here.
onDocument(() => {
  firstNumber = 1000 * (10 + (hashOf(location.pathname + location.search) % 79));
  numbered.length = 0;
});

/** @param {number} block */
export function useBlock(block) {
  ownBlock = block;
}

/** @param {Element | Text} node */
export function idOf(node) {
  let number = numbers.get(node);
  // Text that comes back may have lost its number to what replaced it.
  if (number === undefined || numbered[number - firstNumber]?.deref() !== node) {
    number = node instanceof Text ? numberForText(node) : firstNumber + numbered.length;
    numbers.set(node, number);
    numbered[number - firstNumber] = new WeakRef(node);
  }
  return ownBlock * BLOCK_SIZE + number;
}

/**
 * @param {number} id
 * @returns {Element | Text | "stale" | "unknown"}
 */
export function nodeWith(id) {
  const reference = numbered[id - ownBlock * BLOCK_SIZE - firstNumber];
  if (!reference) return "unknown";
  const node = reference.deref();
  return node?.isConnected && node.ownerDocument === document ? node : "stale";
}

/** Numbers what is new in the document, hidden or not, in document order. */
export function numberDocument() {
  /** @type {Node[]} */
  const waiting = document.documentElement ? [document.documentElement] : [];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node instanceof Text) {
      if (/\S/.test(node.data)) idOf(node);
    } else if (node instanceof Element && !UNDRAWN.has(node.localName)) {
      idOf(node);
      for (const child of childrenOf(node).reverse()) waiting.push(child);
    }
  }
}

/**
 * Text that replaces other text takes over its number. Otherwise a clock on the page would make
 * every later id depend on how often it had ticked.
 * @param {Text} text
 */
function numberForText(text) {
  const parent = text.parentNode ?? text;
  const previous = lastTextNumbers.get(parent);
  if (previous && !numbered[previous - firstNumber]?.deref()?.isConnected) return previous;
  lastTextNumbers.set(parent, firstNumber + numbered.length);
  return firstNumber + numbered.length;
}

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) % 1_000_003;
  return hash;
}
