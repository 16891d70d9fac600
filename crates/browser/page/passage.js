// The text that an author has selected or picked, line by line, with the tree's nodes that show it.

import { focusedElement, isSecret, lineageOf, squeeze, UNDRAWN } from "./dom.js";
import { askFrame, childFrames } from "./frames.js";
import { listenToPerson } from "./holder.js";
import { idOf, numberDocument } from "./ids.js";
import { listen } from "./signals.js";
import { buildTree } from "./tree.js";

/** @import { Entry } from "./tree.js" */
/** @typedef {{text: string, nodes: number[]}} Line */

/** Far more than an answer has. The session refuses a passage that long. */
const MOST_TEXTS = 2000;

/** @type {Range | null} */
let selectedRange = null;

/** WebKitGTK collapses a page's selection as soon as the app's own page has one. */
export function keepSelection() {
  listen("selectionchange", () => {
    selectedRange = presentRange()?.cloneRange() ?? selectedRange;
  });
  listenToPerson("pointerdown", () => {
    selectedRange = null;
  });
}

function presentRange() {
  const selection = getSelection();
  return selection?.type === "Range" ? selection.getRangeAt(0) : null;
}

/** @returns {Promise<Line[]>} */
export async function selectedLines() {
  const field = focusedElement();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const text = field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
    if (text && !isSecret(field)) return linesOfField(field, text);
  }
  const range = presentRange() ?? selectedRange;
  const lines = range ? linesIn(range) : [];
  if (lines.length > 0) return lines;
  const inFrames = await Promise.all(childFrames().map((frame) => askFrame(frame, "selection")));
  return inFrames.find((each) => each?.length > 0) ?? [];
}

/**
 * @param {Element} field
 * @param {string} text
 * @returns {Line[]}
 */
export function linesOfField(field, text) {
  numberDocument();
  return text.trim() ? [{ text: squeeze(text), nodes: [idOf(field)] }] : [];
}

/**
 * @param {Range} range
 * @returns {Line[]}
 */
export function linesIn(range) {
  const ownerOf = textOwners();
  /** @type {Line[]} */
  const lines = [];
  /** @type {Element | undefined} */
  let lastBlock;
  for (const node of drawnIn(range)) {
    if (!(node instanceof Text)) {
      lastBlock = undefined;
      continue;
    }
    const end = node === range.endContainer ? range.endOffset : undefined;
    const text = node.data.slice(node === range.startContainer ? range.startOffset : 0, end);
    const lineage = lineageOf(node);
    const block = lineage.find(
      (each) => !/^(inline|contents)/.test(getComputedStyle(each).display),
    );
    const keepsBreaks = /^(pre|break-spaces)/.test(getComputedStyle(lineage[0]).whiteSpace);
    for (const [index, part] of (keepsBreaks ? text.split("\n") : [text]).entries()) {
      if (index > 0 || block !== lastBlock) lines.push({ text: "", nodes: [] });
      const line = lines[lines.length - 1];
      line.text += part;
      if (part.trim()) line.nodes.push(ownerOf(node));
      lastBlock = block;
    }
  }
  return lines
    .map(({ text, nodes }) => ({ text: squeeze(text), nodes }))
    .filter(({ text }) => text);
}

/**
 * @param {Range} range
 * @returns {Node[]} Its texts and line breaks.
 */
function drawnIn(range) {
  const top = range.commonAncestorContainer;
  if (top instanceof Text) return [top];
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_ALL, (node) => {
    if (!range.intersectsNode(node)) return NodeFilter.FILTER_REJECT;
    if (node instanceof Text || node.nodeName === "BR") return NodeFilter.FILTER_ACCEPT;
    if (!(node instanceof Element) || UNDRAWN.has(node.localName)) return NodeFilter.FILTER_REJECT;
    const { display, visibility } = getComputedStyle(node);
    const isOut =
      display === "none" || visibility !== "visible" || node.matches("select, textarea");
    return isOut ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const nodes = [];
  while (nodes.length < MOST_TEXTS && walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** @returns {(text: Text) => number} The id of the innermost node that has the text. */
function textOwners() {
  numberDocument();
  /** @type {Map<Node, Entry>} */
  const owners = new Map();
  const root = buildTree();
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  const waiting = [root];
  for (const entry of waiting) {
    for (const child of entry.children) waiting.push(child);
    owners.set(entry.source, entry);
    if (!entry.last || entry.last.getRootNode() !== entry.source.getRootNode()) continue;
    walker.currentNode = entry.source;
    while (walker.currentNode !== entry.last && walker.nextNode()) {
      owners.set(walker.currentNode, entry);
    }
  }
  return (text) => {
    const owner = [text, ...lineageOf(text)].find((node) => owners.has(node));
    return idOf((owner && owners.get(owner)?.source) ?? root.source);
  };
}
