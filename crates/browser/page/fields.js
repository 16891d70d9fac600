// Sets the fields that would otherwise need a native popup, and places the caret in the others.

import { PICKED_INPUTS, squeeze } from "./dom.js";

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} wanted Labels or values.
 * @param {number} id
 * @returns {{error?: object}}
 */
export function chooseByName(select, wanted, id) {
  if (!select.multiple && wanted.length !== 1) return { error: { only_one: id } };
  const offered = [...select.options].filter((each) => !each.matches(":disabled, [hidden]"));
  const chosen = [];
  for (const name of wanted) {
    const loose = squeeze(name).toLowerCase();
    const option =
      offered.find((each) => squeeze(each.label) === name) ??
      offered.find((each) => each.value === name) ??
      offered.find((each) => squeeze(each.label).toLowerCase() === loose);
    if (!option) {
      const options = offered.map((each) => squeeze(each.label));
      return { error: { no_such_option: { id, wanted: name, options } } };
    }
    chosen.push(option);
  }
  choose(select, chosen);
  return {};
}

/**
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} chosen
 */
export function choose(select, chosen) {
  select.focus();
  const options = [...select.options];
  if (options.every((option) => option.selected === chosen.includes(option))) return;
  if (select.multiple) for (const option of options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0].index;
  announceChange(select);
}

/**
 * @param {HTMLInputElement} input A date, time, colour or slider.
 * @param {string} text
 * @param {number} id
 * @returns {{error?: object}}
 */
export function pick(input, text, id) {
  const value = isoFormOf(text.trim());
  // The browser replaces a value that it does not accept, so a copy tries it first.
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode());
  trial.value = value;
  const kept =
    input.type === "range"
      ? value !== "" && Number(trial.value) === Number(value)
      : input.type === "color"
        ? trial.value === value.toLowerCase()
        : (trial.value === "") === (value === "");
  if (!kept) {
    const example = input.type === "range" ? trial.value : PICKED_INPUTS.get(input.type);
    return { error: { bad_value: { id, example } } };
  }
  input.focus();
  input.value = value;
  announceChange(input);
  return {};
}

/** @param {HTMLElement} field */
export function selectContent(field) {
  field.focus();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** @param {Element} field It has the focus. */
export function moveCaretToEnd(field) {
  const input = /** @type {HTMLInputElement} */ (field);
  if (typeof input.selectionStart === "number") {
    input.setSelectionRange(input.value.length, input.value.length);
  } else {
    getSelection()?.modify("move", "forward", "documentboundary");
  }
}

/** @param {string} text A field shows `3/14/2024, 9:30 PM`, so agents also write its parts so. */
function isoFormOf(text) {
  const padded = (/** @type {string | number} */ number) => String(number).padStart(2, "0");
  return text
    .replace(/^(\d\d?)\/(\d\d?)\/(\d{4})\b/, (_, m, d, year) => `${year}-${padded(m)}-${padded(d)}`)
    .replace(
      /(?<![\d:])(0?[1-9]|1[0-2])((?::\d\d){1,2})\s*([ap])m$/i,
      (_, hour, rest, half) => padded((hour % 12) + (/p/i.test(half) ? 12 : 0)) + rest,
    )
    .replace(/^(\d{4}-\d\d-\d\d),?\s+/, "$1T");
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
