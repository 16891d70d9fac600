// Whose hands the page is in. A watched agent's pages can be lent to a person, and then record and
// behave as a person's do.

import { GUESTS, PERSON } from "./config.js";
import { askFrame, childFrames } from "./frames.js";
import { listenTrusted } from "./signals.js";

/** The backend sets this in each document that begins during a loan. */
const scope = /** @type {{tiltyardLent?: boolean}} */ (globalThis);

export function personHolds() {
  return PERSON || scope.tiltyardLent === true;
}

/** @param {boolean} lent */
export async function setLent(lent) {
  scope.tiltyardLent = lent;
  await Promise.all(childFrames().map((frame) => askFrame(frame, "lend", lent)));
}

/** @type {typeof listenTrusted} */
export const listenToPerson = (type, handler) =>
  listenTrusted(type, (event) => (GUESTS || personHolds()) && handler(event));

/** @type {typeof listenTrusted} */
export const listenToAgent = (type, handler) =>
  listenTrusted(type, (event) => personHolds() || handler(event));
