// Small pieces that several of a session's screens show.

import { el } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { button } from "../parts/controls.js";

/** @import { KioskCommand, KioskPlace, KioskView } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** The server's limit on what a participant writes. */
export const MOST_CHARACTERS = 2000;

/** @param {string} name */
export function passphraseInput(name) {
  return el("input", { type: "password", name, required: true, autocomplete: "off" });
}

export function scriptedTag() {
  const title = "Tiltyard was started with --scripted.";
  return el("span", { class: "tag caution", title }, "Scripted: not human data");
}

/** @param {KioskView} view */
export function sessionTags({ scripted, pilot }) {
  const title = "A pilot's attempts are never counted.";
  return [scripted && scriptedTag(), pilot && el("span", { class: "tag accent", title }, "Pilot")];
}

/** @param {KioskPlace} place */
export function placeInWords({ practice, number, of }) {
  return `${practice ? "Practice" : "Task"} ${number} of ${of}`;
}

/** @param {string} text The researcher's, with its own line breaks. */
export function prose(text) {
  return text && el("p", { class: "prose" }, text);
}

/** @param {string} title @param {Child[]} children */
export function screenCard(title, ...children) {
  return el("section", { class: "card stack" }, el("h1", { tabindex: -1 }, title), ...children);
}

/** @param {string} label @param {KioskCommand} command @param {"primary" | "quiet"} [look] */
export function commandButton(label, command, look) {
  const control = button(label, () => request(control, "kiosk", command), { look });
  return control;
}

/** @param {Child[]} controls */
export function actions(...controls) {
  return el("div", { class: "cluster" }, ...controls);
}
