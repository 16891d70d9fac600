// What a guest's library does with a script, and not with the mouse or keys: that is how they all
// choose options, set dates and attach files.

import { isTextField, originOf } from "./dom.js";
import { onInput } from "./record.js";
import { listen, post, postUnsure } from "./signals.js";

/** A page's listeners may answer any of these with an `input` event of their own. */
const PROMPTING_EVENTS = ["input", "change", "click", "focus", "blur", "focusin", "focusout"];

/** @type {Event | null} */
let outermost = null;

export function recordGuestScripts() {
  for (const type of PROMPTING_EVENTS) {
    listen(type, (event) => {
      if (outermost && outermost.eventPhase !== Event.NONE) return;
      outermost = event;
      if (type !== "input" || event.isTrusted) return;
      // A stack has no frames of the page's world, so any below this one are a guest's.
      const hasCaller = (new Error().stack ?? "").split("\n").length > 2;
      if (hasCaller) recordSetting(event);
      else postUnsure(() => recordSetting(event));
    });
  }
}

/** @param {Event} event */
function recordSetting(event) {
  post({ kind: "touched" });
  onInput(event);
  if (!isTextField(originOf(event))) post({ kind: "field_left" });
}
