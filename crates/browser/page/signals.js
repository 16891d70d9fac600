// How news arrives from the page and the shim, and how it leaves for the session.

import { SECRET } from "./config.js";

/** @type {[string, (event: any) => void, boolean][]} */
const subscriptions = [];
/** @type {(() => void)[]} */
const documentHandlers = [];
let knownDocument = document;
let messagePrefix = "";

/** @param {{kind: string} & Record<string, unknown>} message */
export function post(message) {
  /** @type {any} */ (globalThis).tiltyardPost(messagePrefix + JSON.stringify(message));
}

/** @param {() => void} work What it posts is heard only if a guest's script is running. */
export function postUnsure(work) {
  messagePrefix = "?";
  try {
    work();
  } finally {
    messagePrefix = "";
  }
}

/**
 * Hears an event before any of the page's listeners can.
 * @param {string} type
 * @param {(event: any) => void} handler
 */
export function listen(type, handler) {
  // A wheel listener that could cancel would make scrolling wait for scripts.
  const passive = type === "wheel";
  subscriptions.push([type, handler, passive]);
  addEventListener(type, handler, { capture: true, passive });
}

/**
 * The same, for events that the browser made and no script.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => void} handler
 */
export function listenTrusted(type, handler) {
  listen(type, (event) => event.isTrusted && handler(event));
}

/**
 * @param {"click" | "dblclick" | "root"} topic
 * @param {(element: Element) => void} handler
 */
export function listenForElement(topic, handler) {
  listen(SECRET + topic, (event) => {
    const element = event.submitter ?? event.relatedTarget;
    if (element) handler(element);
  });
}

/**
 * A frame or popup keeps its window, and so this script, when its first blank document gives way
 * to one of the same origin.
 * @param {() => void} handler Runs now, and again for such a document.
 */
export function onDocument(handler) {
  documentHandlers.push(handler);
  handler();
}

export function noticeNewDocument() {
  if (document === knownDocument) return;
  knownDocument = document;
  for (const handler of documentHandlers) handler();
}

// `document.open()` drops every listener. Adding one that is still there does nothing.
const reopenings = new MutationObserver(() => {
  for (const [type, handler, passive] of subscriptions) {
    addEventListener(type, handler, { capture: true, passive });
  }
});
onDocument(() => reopenings.observe(document, { childList: true }));
listen("readystatechange", noticeNewDocument);
listen(SECRET, noticeNewDocument);

/** @returns {Promise<void>} Once a frame is drawn and its observers have run, or would have been. */
export function nextFrame() {
  return new Promise((resolve) => {
    const undrawn = setTimeout(resolve, 100);
    // No timer fires in a frame that is sandboxed without scripts, but events do.
    if (window !== parent) AbortSignal.timeout(250).addEventListener("abort", () => resolve());
    requestAnimationFrame(() => {
      clearTimeout(undrawn);
      setTimeout(resolve);
    });
  });
}
