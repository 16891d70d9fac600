// Native controls in the app's dress.

import { el, fill } from "../lib/dom.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {string} label @param {() => unknown} onclick
 * @param {{look?: "primary" | "quiet" | "danger", icon?: IconName, title?: string}} [options]
 */
export function button(label, onclick, { look, icon: name, title } = {}) {
  const attributes = { type: "button", class: `button ${look ?? ""}`, title, onclick };
  return el("button", attributes, name && icon(name), label);
}

/** @param {string} label @param {"primary" | "danger" | ""} [look] */
export function submitButton(label, look = "primary") {
  return el("button", { type: "submit", class: `button ${look}` }, label);
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick @param {string} [keys] */
export function iconButton(name, label, onclick, keys) {
  const title = keys ? `${label} (${keys})` : label;
  const attributes = { type: "button", class: "icon-button", "aria-label": label, title, onclick };
  return el("button", attributes, icon(name));
}

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const show = (/** @type {IconName} */ name, /** @type {string} */ words) =>
    fill(control, icon(name), words);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      show("pass", "Copied");
    } catch {
      show("warning", "Could not copy");
    }
    setTimeout(() => show("copy", label), 1500);
  };
  const control = button(label, copy, { icon: "copy", look: "quiet" });
  return control;
}

/** @param {Attributes} [attributes] */
export function textInput(attributes) {
  return el("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
}

/** For what a reviewer has to say beside a ruling. */
export function noteInput() {
  const placeholder = "A note to go with the ruling";
  return textInput({ name: "note", maxlength: 2000, placeholder, "aria-label": "Note" });
}

/** @param {string} label @param {() => unknown} oninput */
export function searchInput(label, oninput) {
  return textInput({ type: "search", placeholder: label, "aria-label": label, oninput });
}

/** @param {HTMLInputElement} input */
export function searchBox(input) {
  return el("label", { class: "search-box" }, icon("search"), input, el("kbd", {}, "/"));
}

/** @param {string} label @param {Child} control */
export function field(label, control) {
  return el("label", { class: "field" }, el("span", {}, label), control);
}
