// The page's side of synthesized input: it says when input has arrived, since input and script
// calls are not ordered, and keeps native popups shut, since no observation could show them.

import { asInput, asPickedInput, elementAt, focusedElement, originOf } from "./dom.js";
import { listenToAgent } from "./holder.js";
import { closeList, isListOpen, toggleList } from "./open-list.js";
import { listenTrusted, nextFrame, post } from "./signals.js";

export function acknowledgeInput() {
  // Pointer events, since a disabled button swallows mouse events.
  /** @type {[keyof WindowEventMap, string][]} */
  const arrivals = [
    ["pointerdown", "mouse_down"],
    ["pointerup", "mouse_up"],
    ["dragend", "mouse_up"],
    ["keydown", "key_down"],
    ["keyup", "key_up"],
    ["beforeinput", "text"],
  ];
  /** A person's are too many to tell of. @type {[keyof WindowEventMap, string][]} */
  const movements = [
    ["drag", "mouse_move"],
    ["wheel", "wheel"],
  ];
  for (const [type, input] of movements)
    listenToAgent(type, () => post({ kind: "arrived", input }));
  listenToAgent("pointermove", async ({ buttons }) => {
    // A press makes no click if what hovering draws then replaces the node under it.
    if (buttons === 0) await nextFrame();
    post({ kind: "arrived", input: "mouse_move" });
  });
  for (const [type, input] of arrivals) listenTrusted(type, () => post({ kind: "arrived", input }));
  listenTrusted("input", (event) => {
    if (asInput(originOf(event), "file")) post({ kind: "arrived", input: "files" });
  });
}

export function keepPopupsShut() {
  listenToAgent("mousedown", (event) => {
    const hit = elementAt([event.clientX, event.clientY]);
    if (!isDropDown(hit)) return closeList();
    event.preventDefault();
    hit.focus();
    toggleList(hit);
  });
  listenToAgent("focusout", closeList);
  listenToAgent("click", (event) => {
    if (hasPicker(originOf(event))) event.preventDefault();
  });
  listenToAgent("keydown", (event) => {
    const { key, altKey } = event;
    const opens = key === " " || key === "F4" || (altKey && key.startsWith("Arrow"));
    const focused = focusedElement();
    if (isListOpen() && (key === "Escape" || key === "Enter")) {
      closeList();
      // As with a native list, the key does not also close a dialog around it.
      event.preventDefault();
      return event.stopImmediatePropagation();
    }
    if (opens && isDropDown(focused)) toggleList(focused);
    if (isDropDown(focused) ? opens || key === "Enter" : opens && hasPicker(focused)) {
      event.preventDefault();
    }
  });
}

/** @param {Element | null} element @returns {element is HTMLSelectElement} */
function isDropDown(element) {
  return element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;
}

/** @param {Element | null} element */
function hasPicker(element) {
  const input = asPickedInput(element);
  return input !== null && input.type !== "range";
}
