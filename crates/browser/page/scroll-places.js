// Keeps a page where it was scrolled to while it changes hands. Its zoom and its size then change one
// after the other, and in between it may be too short for that place.

import { askFrame, childFrames } from "./frames.js";
import { nextFrame } from "./signals.js";

/** @type {{scroller: Element, left: number, top: number}[]} */
let scrollPlaces = [];

export async function noteScrollPlaces() {
  scrollPlaces = [...document.querySelectorAll("*")]
    .map((scroller) => ({ scroller, left: scroller.scrollLeft, top: scroller.scrollTop }))
    .filter(({ left, top }) => left !== 0 || top !== 0);
  await Promise.all(childFrames().map((frame) => askFrame(frame, "noteScroll")));
}

export async function restoreScrollPlaces() {
  const places = scrollPlaces.splice(0);
  if (places.length > 0) await nextFrame();
  for (const { scroller, left, top } of places) {
    scroller.scrollTo({ left, top, behavior: "instant" });
  }
  await Promise.all(childFrames().map((frame) => askFrame(frame, "restoreScroll")));
}
