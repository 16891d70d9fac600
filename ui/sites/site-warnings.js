// What stands in the way of all sites, or of a whole pack.

import { el, syncList, withCode } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { copyButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

/** @import { BrokenPack } from "../generated/api.js" */

/**
 * A warning cannot be dismissed, and goes by itself once its cause is mended.
 * @param {Element} list @param {string | null} engineProblem @param {BrokenPack[]} broken
 */
export function showWarnings(list, engineProblem, broken) {
  const warnings = broken.map(({ name, problem }) => [
    `The pack \`${name}\` cannot be read`,
    problem,
  ]);
  if (engineProblem) warnings.unshift(["Container sites need Docker", engineProblem]);
  syncList(list, warnings, ([title]) => title, warning);
}

/** @param {string[]} words */
function warning([title, problem]) {
  const heading = el("h2", {}, ...withCode(title));
  const text = el("p", { class: "verbatim" }, ...withCode(capitalised(problem)));
  const copy = copyButton("Copy details", () => problem);
  return el("section", { role: "alert" }, icon("warning"), el("div", {}, heading, text), copy);
}
