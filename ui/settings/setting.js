import { el, withCode } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * One subject of the settings page. `#/settings/NAME` leads to it.
 * @param {string} name @param {string} title @param {string} text @param {Child[]} controls
 */
export function setting(name, title, text, ...controls) {
  return el(
    "section",
    { class: "setting", "data-setting": name },
    el("div", {}, el("h2", {}, title), el("p", { class: "muted" }, ...withCode(text))),
    el("div", { class: "setting-controls" }, ...controls),
  );
}
