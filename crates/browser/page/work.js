// The page's timers and requests, as the shim reports them, each traced back to when its chain
// began. That tells work that an action started from a ticker or a poll that was there before.

import { SECRET } from "./config.js";
import { listen } from "./signals.js";

/**
 * @typedef {object} Chain
 * @property {number} beganAt
 * @property {number} delayedMs The sum of its timers' delays so far.
 */

const LONGEST_TIMER_MS = 250;
/** A chain of timers that goes on for longer is an animation or a poll. */
export const LONGEST_CHAIN_MS = 600;
const FRAME_MS = 16;
const RENEWAL_MS = 1000;

/**
 * @typedef {object} Timer
 * @property {Chain} chain
 * @property {number} delayMs
 * @property {number} dueAt
 * @property {boolean} repeats
 * @property {boolean} isFirst
 */

/** @type {Map<string, Timer>} */
const timers = new Map();
/** @type {Map<string, {chain: Chain, url: string}>} */
const requests = new Map();
/**
 * Chains often pass through a response or a message, where they cannot be followed. A timer that
 * is set soon after another of the same length fired is taken to continue its chain.
 * @type {Map<number, {delayedMs: number, firedAt: number}>}
 */
const renewals = new Map();
/** @type {Chain | null} */
let runningChain = null;
let windowOpenedAt = 0;
/**
 * Work that comes at no known time, such as an idle callback. No action waits for it.
 * @type {Set<string>}
 */
const untimed = new Set();

listen(SECRET, ({ detail }) => {
  const [kind, key, ...rest] = String(detail).split(" ");
  if (kind === "fire") fireTimer(key);
  else if (kind === "end") timers.delete(key) || untimed.delete(key) || endRequest(key);
  else if (kind === "untimed") untimed.add(key);
  else if (kind === "request") beginRequest(key, rest.join(" "));
  else if (kind === "window") noteWindowOpening();
  else setTimer(key, Math.max(Number(rest[0]), FRAME_MS), kind === "repeat");
});

/** An action's timers start afresh, unless one of that length is known to go on for ever. */
export function noteAction() {
  for (const [delayMs, { delayedMs }] of renewals) {
    if (delayedMs <= LONGEST_CHAIN_MS) renewals.delete(delayMs);
  }
}

export function noteWindowOpening() {
  windowOpenedAt = Date.now();
}

/** When the work that is running now was first set off. */
export function runningSince() {
  return runningChain?.beganAt ?? Date.now();
}

/** Whether a ticker or a poll is running now. */
export function isBackgroundRunning() {
  return runningChain !== null && runningChain.delayedMs > LONGEST_CHAIN_MS;
}

/** @param {number} since When the action began. */
export function workSince(since) {
  /** @param {Chain} chain */
  const counts = (chain) => chain.beganAt >= since && chain.delayedMs <= LONGEST_CHAIN_MS;
  /** @param {boolean} wanted */
  const urls = (wanted) =>
    [...requests.values()].filter(({ chain }) => counts(chain) === wanted).map(({ url }) => url);
  return {
    timers: [...timers.values()].some((t) => t.delayMs <= LONGEST_TIMER_MS && counts(t.chain)),
    awaited: urls(true),
    background: urls(false),
    opening: windowOpenedAt >= since,
  };
}

/** @param {number} time */
export function hasWorkBefore(time) {
  return requests.size + untimed.size > 0 || [...timers.values()].some((t) => t.dueAt <= time);
}

/**
 * @param {string} key
 * @param {number} delayMs
 * @param {boolean} repeats
 */
function setTimer(key, delayMs, repeats) {
  const now = Date.now();
  const renewal = renewals.get(delayMs);
  const renewedMs = renewal && now - renewal.firedAt < RENEWAL_MS ? renewal.delayedMs : 0;
  const before = runningChain ?? { beganAt: now, delayedMs: renewedMs };
  const chain = { ...before, delayedMs: before.delayedMs + delayMs };
  timers.set(key, {
    chain,
    delayMs,
    dueAt: now + delayMs,
    repeats,
    isFirst: runningChain === null,
  });
}

/** @param {string} key */
function fireTimer(key) {
  const timer = timers.get(key);
  if (!timer) return;
  const { chain, delayMs, repeats } = timer;
  timer.dueAt = Date.now() + delayMs;
  if (repeats) timer.chain = { ...chain, delayedMs: chain.delayedMs + delayMs };
  else timers.delete(key);
  if (timer.isFirst && !repeats) {
    renewals.set(delayMs, { delayedMs: chain.delayedMs, firedAt: Date.now() });
  }
  runningChain = chain;
  endAfterMicrotasks(chain, 20);
}

/**
 * Code that awaits a timer continues a few microtasks after its callback.
 * @param {Chain} chain
 * @param {number} turns
 */
function endAfterMicrotasks(chain, turns) {
  if (turns > 0) queueMicrotask(() => endAfterMicrotasks(chain, turns - 1));
  else if (runningChain === chain) runningChain = null;
}

/**
 * WebKit may hand a response to the page among an unrelated timer's microtasks. What the page does
 * with it is not that timer's work.
 * @param {string} key
 */
function endRequest(key) {
  if (requests.delete(key)) runningChain = null;
}

/**
 * @param {string} key
 * @param {string} address
 */
function beginRequest(key, address) {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : null;
  if (url) url.hash = "";
  const chain = runningChain ?? { beganAt: Date.now(), delayedMs: 0 };
  requests.set(key, { chain, url: url?.protocol.startsWith("http") ? url.href : "" });
}
