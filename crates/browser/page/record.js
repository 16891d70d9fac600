// What the recorders share, and the recording of keys and fields. Each event is posted at once, so
// that none is lost with the page; the session joins them into steps.

import { AUTHOR, GUESTS } from "./config.js";
import {
  asInput,
  asPickedInput,
  focusedElement,
  isTextField,
  originOf,
  squeeze,
  textIn,
} from "./dom.js";
import { listenToPerson } from "./holder.js";
import { numberDocument } from "./ids.js";
import { roleOf, WIDGETS } from "./roles.js";
import { postScene } from "./scene.js";
import { post } from "./signals.js";
import { describe } from "./tree.js";

/** @import { Target } from "./tree.js" */

const SHORTCUTS = new Map([
  ["Control+f", "find"],
  ["Control+l", "address"],
  ["Control+t", "new_tab"],
  ["Control+w", "close_tab"],
  ["Control+Tab", "next_tab"],
  ["Control+Shift+Tab", "previous_tab"],
  ["Control+r", "reload"],
  ["F5", "reload"],
  ["Alt+ArrowLeft", "back"],
  ["Alt+ArrowRight", "forward"],
]);

/** Keys that only edit a field, whose result the field's value already tells. */
const EDITING_KEYS = /^(Backspace|Delete|Insert|Home|End|ArrowLeft|ArrowRight)$/;

/** @type {{field: Element, target: Target} | null} */
let fieldInUse = null;
/** @type {Target | null} */
let lastClicked = null;

/**
 * @param {string} did
 * @param {Target | null} target
 * @param {Record<string, unknown>} details
 * @param {number} [time]
 */
export function record(did, target, details, time = Date.now()) {
  if (did === "click") lastClicked = target;
  // A double click is one step, and a scene left over would be taken for the next one's.
  if (AUTHOR && target && !(details.pairs && details.clicks === 2)) postScene(did, target);
  post({ kind: "gesture", time, target, gesture: { did, ...details } });
}

export function recordKeysAndFields() {
  listenToPerson("keydown", onKey);
  listenToPerson("input", onInput);
  listenToPerson("focusout", () => {
    if (fieldInUse) post({ kind: "field_left" });
    fieldInUse = null;
  });
}

/** @param {Element} element */
function numberedTarget(element) {
  numberDocument();
  return describe(element);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key } = event;
  if (event.isComposing || /^(Alt|AltGraph|Control|Meta|Shift|Dead)$/.test(key)) return;
  const isCharacter = [...key].length === 1;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const held = [
    isCommand && event.ctrlKey && "Control",
    event.altKey && "Alt",
    event.metaKey && "Meta",
    event.shiftKey && (!isCharacter || isCommand) && "Shift",
  ];
  const name = key === " " ? "Space" : isCommand && isCharacter ? key.toLowerCase() : key;
  const chord = [...held.filter(Boolean), name].join("+");

  const shortcut = SHORTCUTS.get(chord);
  if (shortcut && !GUESTS) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return post({ kind: "shortcut", shortcut });
  }
  const focused = focusedElement();
  const time = Date.now();
  const press = () => {
    const isWidget = focused !== null && WIDGETS.has(roleOf(focused));
    record("press", isWidget ? numberedTarget(focused) : null, { chord }, time);
  };
  if (key === "Tab" || !focused) return press();
  if (focused instanceof HTMLSelectElement && key !== "Escape" && !isCommand) return;
  if (asInput(focused, "file") && (key === " " || key === "Enter")) return;
  if (!isTextField(focused) && !asPickedInput(focused)) return press();

  if (isCharacter ? !isCommand || "acvxyz".includes(name) : EDITING_KEYS.test(key)) return;
  const isOneLine = focused instanceof HTMLInputElement;
  const stepsValue = asPickedInput(focused) || asInput(focused, "number");
  const mayEdit = /^(Arrow|Page)/.test(key) ? !isOneLine || stepsValue : !isOneLine;
  if (key === "Escape" || isCommand || !mayEdit) return press();
  // Enter in a text area is a new line, unless the page takes it for a command.
  setTimeout(() => event.defaultPrevented && press());
}

/** @param {Event} event */
export function onInput(event) {
  const field = originOf(event);
  if (field instanceof HTMLSelectElement) {
    const labels = [...field.options].map((option) => squeeze(option.label));
    const options = [...field.selectedOptions].map(({ index, value }) => {
      const isFirstSoNamed = labels.indexOf(labels[index]) === index;
      return isFirstSoNamed ? labels[index] : value;
    });
    return record("select", numberedTarget(field), { options });
  }
  const chooser = asInput(field, "file");
  if (chooser) {
    const files = [...(chooser.files ?? [])].map((file) => file.name);
    const face = [chooser, ...(chooser.labels ?? [])].find((each) => each.checkVisibility());
    const target = face ? numberedTarget(face) : lastClicked;
    return files.length > 0 ? record("upload", target, { files }) : undefined;
  }
  if (!field || !(isTextField(field) || asPickedInput(field))) return;
  if (fieldInUse?.field !== field) fieldInUse = { field, target: numberedTarget(field) };
  record("fill", fieldInUse.target, { text: textIn(field) });
}
