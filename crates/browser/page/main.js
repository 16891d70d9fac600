// The entry point in the isolated world: the requests that the session, or a parent frame, can make.

import { activityOf, activityOverAFrame, restsFor } from "./activity.js";
import { replaceClipboard } from "./clipboard.js";
import { PERSON } from "./config.js";
import { connectFrames } from "./frames.js";
import { acknowledgeInput, keepPopupsShut } from "./input.js";
import { lookUp } from "./lookup.js";
import { paintList, pointAtList, reachList } from "./open-list.js";
import { prepare, prepareFocused } from "./prepare.js";
import { recordKeysAndFields } from "./record.js";
import { recordMouse } from "./record-mouse.js";
import { nextFrame, noticeNewDocument } from "./signals.js";
import { snapshotHtml, snapshotRows } from "./snapshot.js";

/** @type {Record<string, (argument: any) => unknown>} */
const METHODS = {
  activity: activityOf,
  focused: prepareFocused,
  frame: nextFrame,
  html: snapshotHtml,
  list: reachList,
  lookup: lookUp,
  paintList,
  pointAtList,
  prepare,
  rests: restsFor,
  scroll: (down) => scrollPage(down ? 1 : -1),
  settle: activityOverAFrame,
  tree: snapshotRows,
};

/** @param {number} pages */
function scrollPage(pages) {
  // An app that fills the window scrolls a pane of its own instead of the document.
  const panes = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  const scroller = [document.scrollingElement, ...panes].find(
    (each) =>
      each &&
      each.scrollHeight > each.clientHeight &&
      (each === document.scrollingElement || /auto|scroll/.test(getComputedStyle(each).overflowY)),
  );
  const height = scroller === document.scrollingElement ? innerHeight : scroller?.clientHeight;
  scroller?.scrollBy({ top: pages * (height ?? 0), behavior: "instant" });
}

/**
 * @param {string} method
 * @param {unknown} argument
 */
function serve(method, argument) {
  noticeNewDocument();
  return METHODS[method](argument);
}

connectFrames(serve);
acknowledgeInput();
if (PERSON) {
  recordKeysAndFields();
  recordMouse();
} else {
  keepPopupsShut();
  replaceClipboard();
}

/** @param {string} request */
async function serveSession(request) {
  const [method, argument] = JSON.parse(request);
  return JSON.stringify((await serve(method, argument)) ?? null);
}
Object.assign(globalThis, { tiltyard: serveSession });
