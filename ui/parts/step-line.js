import { el } from "../lib/dom.js";
import { clock } from "../lib/format.js";

/** @import { Step } from "../generated/api.js" */

/** A step in brief: its number, action, target, error and time. @param {Step} step */
export function stepLine({ index, action, target, error, elapsed_ms }) {
  return el(
    "span",
    { class: "step-line" },
    el("span", { class: "step-number" }, String(index)),
    index === 0 ? el("span", {}, "Start") : el("code", { class: "clipped", title: action }, action),
    el("span", { class: "step-time" }, clock(elapsed_ms)),
    target && el("span", { class: "step-note clipped", title: target }, target),
    error && el("span", { class: "step-note step-error" }, error),
  );
}
