// Node ids. They depend on the page's address and its markup alone, and not on what happens to be
// shown, so that a person and an agent on the same page get the same ones.

import { childrenOf, isElement, isText, onShadowRoot, shadowOf, UNDRAWN } from "./dom.js";
import { onDocument } from "./signals.js";

/** Each frame has a block of this many ids. The top frame's is block 0. */
export const BLOCK_SIZE = 1_000_000;

/** @type {WeakMap<Node, number>} */
let numbers = new WeakMap();
/** @type {WeakRef<Element | Text>[]} */
const numbered = [];
/** @type {WeakMap<Node, number>} */
const lastTextNumbers = new WeakMap();
let ownBlock = 0;
let firstNumber = 0;
/** Nothing has come into the document since it was last numbered. */
let isNumbered = false;
const additions = new MutationObserver(doubtNumbering);
const ADDITIONS = { subtree: true, childList: true, characterData: true };
onShadowRoot(doubtNumbering);

// Pages start at different numbers, so that an id from another page seldom names anything here.
onDocument(() => {
  firstNumber = 1000 * (10 + (hashOf(location.pathname + location.search) % 79));
  numbered.length = 0;
  numbers = new WeakMap();
  doubtNumbering();
});

/** @param {number} block */
export function useBlock(block) {
  ownBlock = block;
}

/** @param {Element | Text} node */
export function idOf(node) {
  let number = numbers.get(node);
  if (number === undefined) {
    number = isText(node) ? numberForText(node) : firstNumber + numbered.length;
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
  if (isNumbered && additions.takeRecords().length === 0) return;
  additions.observe(document, ADDITIONS);
  isNumbered = true;
  /** @type {Node[]} */
  const waiting = document.documentElement ? [document.documentElement] : [];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (isElement(node)) {
      const tag = node.localName;
      if (UNDRAWN.has(tag)) continue;
      idOf(node);
      // What a slot shows can change with no record.
      if (shadowOf(node)) isNumbered = false;
      const children = childrenOf(node, tag);
      for (let at = children.length - 1; at >= 0; at--) waiting.push(children[at]);
    } else if (!numbers.has(node) && isText(node) && /\S/.test(node.data)) {
      idOf(node);
    }
  }
}

function doubtNumbering() {
  isNumbered = false;
  additions.disconnect();
}

/**
 * Text that replaces other text takes over its number. Otherwise a clock on the page would make
 * every later id depend on how often it had ticked.
 * @param {Text} text
 */
function numberForText(text) {
  const parent = text.parentNode ?? text;
  const previous = lastTextNumbers.get(parent);
  const replaced = previous ? numbered[previous - firstNumber]?.deref() : undefined;
  if (previous && !replaced?.isConnected) {
    // If it comes back, it is new.
    if (replaced) numbers.delete(replaced);
    return previous;
  }
  lastTextNumbers.set(parent, firstNumber + numbered.length);
  return firstNumber + numbered.length;
}

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) % 1_000_003;
  return hash;
}
