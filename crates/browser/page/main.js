// The entry point in the isolated world: the requests that the session, or a parent frame, can make.

import { activityOf, activityOverAFrame, restsFor, watchDocument } from "./activity.js";
import { replaceClipboard } from "./clipboard.js";
import { AUTHOR, GUESTS, PERSON, WATCHED } from "./config.js";
import { connectFrames } from "./frames.js";
import { setLent } from "./holder.js";
import { acknowledgeInput, keepPopupsShut } from "./input.js";
import { lookUp } from "./lookup.js";
import { closeList, paintList, pointAtList, reachList } from "./open-list.js";
import { keepSelection, selectedLines } from "./passage.js";
import { offerPicking, setPicking } from "./pick.js";
import { prepare, prepareFocused } from "./prepare.js";
import { recordKeysAndFields } from "./record.js";
import { recordGuestScripts } from "./record-guests.js";
import { recordMouse } from "./record-mouse.js";
import { forgetHovers } from "./reveal.js";
import { keepScenes } from "./scene.js";
import { noteScrollPlaces, restoreScrollPlaces } from "./scroll-places.js";
import { nextFrame, noticeNewDocument } from "./signals.js";
import { snapshotHtml, snapshotRows } from "./snapshot.js";
import { snapshotDom } from "./snapshot-dom.js";

/** @type {Record<string, (argument: any) => unknown>} */
const METHODS = {
  activity: activityOf,
  dom: snapshotDom,
  focused: prepareFocused,
  frame: nextFrame,
  html: snapshotHtml,
  lend(lent) {
    closeList();
    forgetHovers();
    return setLent(lent);
  },
  list: reachList,
  lookup: lookUp,
  noteScroll: noteScrollPlaces,
  paintList,
  pick: setPicking,
  pointAtList,
  prepare,
  restoreScroll: restoreScrollPlaces,
  rests: restsFor,
  scroll: (down) => scrollPage(down ? 1 : -1),
  selection: selectedLines,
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
  watchDocument();
  return METHODS[method](argument);
}

connectFrames(serve);
acknowledgeInput();
if (AUTHOR) {
  offerPicking();
  keepScenes();
  keepSelection();
}
if (PERSON || WATCHED || GUESTS) {
  recordKeysAndFields();
  recordMouse();
}
if (!PERSON) keepPopupsShut();
// Guests have a browser, and so a clipboard, to themselves.
if (GUESTS) recordGuestScripts();
else if (!PERSON) replaceClipboard();

/** @param {string} request */
async function serveSession(request) {
  const [method, argument] = JSON.parse(request);
  return JSON.stringify((await serve(method, argument)) ?? null);
}
Object.assign(globalThis, { tiltyard: serveSession });
