// Private lines between this frame's script and those of its parent and children, whatever their
// origins. The session speaks only to the top frame, which passes requests down.

import { SECRET } from "./config.js";
import { shadowOf } from "./dom.js";
import { BLOCK_SIZE, useBlock } from "./ids.js";
import { listen } from "./signals.js";

/** @import { Point } from "./dom.js" */
/** @typedef {(method: string, argument: any) => unknown} Server */
/** @typedef {HTMLIFrameElement | HTMLFrameElement} Frame */

const PATIENCE_MS = 2000;

class Line {
  #port;
  #count = 0;
  /** @type {Map<number, (answer: unknown) => void>} */
  #waiting = new Map();
  /** The other end missed an answer, so it is not waited for until it speaks again. */
  silent = false;

  /**
   * @param {MessagePort} port
   * @param {Server} serve
   */
  constructor(port, serve) {
    this.#port = port;
    port.onmessage = async ({ data }) => {
      this.silent = false;
      const { serial, method, value } = JSON.parse(data);
      if (!method) return this.#waiting.get(serial)?.(value);
      port.postMessage(JSON.stringify({ serial, value: await serve(method, value) }));
    };
  }

  /**
   * @param {string} method
   * @param {unknown} [value]
   * @param {number} [patienceMs]
   * @returns {Promise<any>} Undefined if the other document has gone.
   */
  ask(method, value, patienceMs = PATIENCE_MS) {
    const serial = this.#count++;
    this.#port.postMessage(JSON.stringify({ serial, method, value }));
    if (this.silent) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.silent = true;
        this.#waiting.get(serial)?.(undefined);
      }, patienceMs);
      this.#waiting.set(serial, (answer) => {
        clearTimeout(timer);
        this.#waiting.delete(serial);
        resolve(answer);
      });
    });
  }

  close() {
    for (const answer of this.#waiting.values()) answer(undefined);
    this.#port.close();
  }
}

/** @type {Map<Frame, Line>} */
const childLines = new Map();
/**
 * The child frame that holds each block of ids, itself or further down.
 * @type {Map<number, Frame>}
 */
const blockHolders = new Map();
/** @type {WeakMap<Frame, Promise<number>>} */
const frameBlocks = new WeakMap();
/** @type {Line | null} */
let parentLine = null;
let blockKnown = Promise.resolve(0);

/** @param {Server} serve Answers the parent frame. */
export function connectFrames(serve) {
  listen("message", (/** @type {MessageEvent} */ event) => {
    if (event.data !== SECRET) return;
    event.stopImmediatePropagation();
    const frame = allFrames().find((each) => each.contentWindow === event.source);
    if (!frame) return;
    childLines.get(frame)?.close();
    const line = new Line(event.ports[0], (method, value) => serveChild(frame, method, value));
    childLines.set(frame, line);
  });
  if (window === parent) return;
  const { port1, port2 } = new MessageChannel();
  parentLine = new Line(port1, (method, value) => blockKnown.then(() => serve(method, value)));
  parent.postMessage(SECRET, "*", [port2]);
  blockKnown = parentLine.ask("block", null, 60_000);
  blockKnown.then(useBlock);
}

/** @returns {Frame[]} Those whose script can be asked. */
export function childFrames() {
  for (const [frame, line] of childLines) {
    if (frame.isConnected) continue;
    line.close();
    childLines.delete(frame);
  }
  return [...childLines].filter(([, line]) => !line.silent).map(([frame]) => frame);
}

/**
 * @param {unknown} frame
 * @param {string} method
 * @param {unknown} [argument]
 * @returns {Promise<any>} Undefined if it is no frame, or does not answer.
 */
export async function askFrame(frame, method, argument) {
  const child = /** @type {Frame} */ (frame);
  return child?.isConnected ? childLines.get(child)?.ask(method, argument) : undefined;
}

/** @param {number} id */
export function frameHolding(id) {
  return blockHolders.get(Math.floor(id / BLOCK_SIZE));
}

/**
 * @param {Element} frame
 * @returns {{x: number, y: number, scale: number}} Where its viewport lies in this one.
 */
export function placementOf(frame) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const { offsetWidth } = /** @type {HTMLElement} */ (frame);
  const scale = offsetWidth > 0 ? box.width / offsetWidth : 1;
  return {
    x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** @returns {Promise<Point>} Where this frame's viewport begins in the top one. */
export async function frameOrigin() {
  return (await parentLine?.ask("origin")) ?? [0, 0];
}

/**
 * @param {Document | ShadowRoot} [root]
 * @returns {Frame[]}
 */
function allFrames(root = document) {
  return [...root.querySelectorAll("*")].flatMap((element) => {
    if (element.localName === "iframe" || element.localName === "frame") {
      return [/** @type {Frame} */ (element)];
    }
    const shadow = shadowOf(element);
    return shadow ? allFrames(shadow) : [];
  });
}

/**
 * @param {Frame} frame
 * @param {string} method
 * @param {number} wish
 */
async function serveChild(frame, method, wish) {
  if (method === "origin") {
    const [left, top] = await frameOrigin();
    const { x, y } = placementOf(frame);
    return [left + x, top + y];
  }
  if (method === "reserve") return reserveBlock(frame, wish);
  if (!frameBlocks.has(frame)) {
    // By position, so that the order in which frames load does not matter.
    const position = allFrames().indexOf(frame) + 1;
    const block = blockKnown.then((own) => reserveBlock(frame, (own * 10 + position) % 4000));
    frameBlocks.set(frame, block);
  }
  return frameBlocks.get(frame);
}

/**
 * The top frame grants the wish, or the next free block.
 * @param {Frame} frame
 * @param {number} wish
 * @returns {Promise<number>}
 */
async function reserveBlock(frame, wish) {
  let block = parentLine ? await parentLine.ask("reserve", wish, 60_000) : wish;
  while (!parentLine && (block === 0 || blockHolders.get(block)?.isConnected)) block++;
  blockHolders.set(block, frame);
  return block;
}
