// The tree at the very moment that an author acts. A person does not wait to be observed, so the
// latest observation may not have their element.

import { listenToPerson } from "./holder.js";
import { post } from "./signals.js";
import { ownRows } from "./snapshot.js";

/** @import { Row } from "./snapshot.js" */
/** @import { Target } from "./tree.js" */

/** A click is recorded at the release, when the page has had the press. @type {Row[]} */
let rowsAtPress = [];
/** A field is recorded at its first input, when it has changed. @type {Row[] | null} */
let rowsBeforeInput = null;
/** @type {Target | null} */
let sceneTarget = null;

export function keepScenes() {
  if (window !== top) return;
  listenToPerson("pointerdown", () => {
    rowsAtPress = ownRows();
  });
  listenToPerson("beforeinput", () => {
    rowsBeforeInput ??= ownRows();
  });
  // A field that is removed loses the focus with no event.
  for (const type of /** @type {const} */ (["focusin", "focusout"])) {
    listenToPerson(type, () => {
      rowsBeforeInput = null;
    });
  }
}

/**
 * @param {string} did
 * @param {Target} target The same object for all keys typed into one field.
 */
export function postScene(did, target) {
  if (window !== top || (did === "fill" && target === sceneTarget)) return;
  sceneTarget = target;
  // Typing after this is a step of its own, which adds to what was typed before.
  if (did !== "fill") rowsBeforeInput = null;
  const earlier = { click: rowsAtPress, drag: rowsAtPress, fill: rowsBeforeInput }[did];
  const rows = earlier ?? ownRows();
  post({ kind: "scene", target: target.id, rows });
}
