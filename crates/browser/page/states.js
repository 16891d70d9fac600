// The properties that follow a node's name: its value and its states.

import { asInput, asPickedInput, isDisabled, isSecret, isTextField, textIn } from "./dom.js";
import { CHECKABLE, inputBehind, WIDGETS } from "./roles.js";
import { listen } from "./signals.js";

/** @typedef {[key: string, value: string]} Property */

const STATEFUL = new Set(["dialog", "meter", "progressbar"]);
const ARIA_STATES =
  "[aria-selected], [aria-expanded], [aria-haspopup], [aria-modal], [aria-current], [aria-sort]";

/**
 * Fields that the browser has complained about, in a bubble that no observation shows.
 * @type {WeakSet<EventTarget>}
 */
const refusedFields = new WeakSet();
listen("invalid", (event) => refusedFields.add(event.target));

/**
 * @param {Element} shown
 * @param {string} role
 * @param {Element | null} focused
 * @returns {Property[]}
 */
export function propertiesOf(shown, role, focused) {
  const element = inputBehind(shown) ?? shown;
  const isWidget = WIDGETS.has(role);
  const mayHaveState = isWidget || element === focused || STATEFUL.has(role);
  if (!mayHaveState && !hasAriaState(element)) return [];
  /** @type {Property[]} */
  const properties = [];
  /** @type {(key: string, value: string | boolean | null | undefined) => void} */
  const add = (key, value) => {
    if (typeof value === "boolean") properties.push([key, value ? "True" : "False"]);
    else if (value) properties.push([key, value]);
  };
  const hasAria = element.getAttributeNames().some((name) => name.startsWith("aria-"));
  /** @param {string} name */
  const aria = (name) => (hasAria ? element.getAttribute(`aria-${name}`) : null);
  /** @param {string} name */
  const ariaFlag = (name) => (aria(name) ? aria(name) === "true" : null);

  if (isWidget || role === "progressbar" || role === "meter") add("value", valueIn(element));
  if (element === focused && role !== "Iframe") add("focused", true);
  if (!isWidget && role !== "dialog" && !hasAriaState(element)) return properties;

  if (isDisabled(element)) add("disabled", true);
  if (CHECKABLE.has(role)) add("checked", checkedStateOf(element));
  add("pressed", aria("pressed"));
  if (element instanceof HTMLOptionElement) add("selected", element.selected);
  else add("selected", ariaFlag("selected"));
  if (element instanceof HTMLSelectElement) {
    if (element.multiple) add("multiselectable", true);
    else if (role === "combobox") add("hasPopup", "menu");
  } else if (aria("haspopup") !== "false") {
    add("hasPopup", aria("haspopup") === "true" ? "menu" : aria("haspopup"));
  }
  if (element.localName === "summary") add("expanded", element.matches("[open] > *"));
  else add("expanded", ariaFlag("expanded"));
  if (element.matches(":required") || ariaFlag("required")) add("required", true);
  const complaint = refusedFields.has(element)
    ? /** @type {HTMLInputElement} */ (element).validationMessage
    : "";
  add("invalid", complaint || ariaFlag("invalid") || null);
  if (element.matches("dialog:modal") || ariaFlag("modal")) add("modal", true);
  if (aria("current") !== "false") add("current", aria("current"));
  if (aria("sort") !== "none") add("sort", aria("sort"));
  return properties;
}

/**
 * @param {Element} element
 * @returns {string} `true`, `false` or `mixed`.
 */
export function checkedStateOf(element) {
  const input = asInput(element, "checkbox", "radio");
  if (input) return input.indeterminate ? "mixed" : String(input.checked);
  return element.getAttribute("aria-checked") || "false";
}

/** @param {Element} element */
function hasAriaState(element) {
  return element.hasAttributes() && element.matches(ARIA_STATES);
}

/** @param {Element} element */
export function valueIn(element) {
  if (isSecret(element)) return "•".repeat([...textIn(element)].length);
  if (isTextField(element) || asPickedInput(element)) return textIn(element);
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return element.getAttribute("value");
  }
  const files = asInput(element, "file")?.files;
  if (files) return [...files].map((file) => file.name).join(", ");
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
}
