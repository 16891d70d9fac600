// The Report page's menus.

import { el, fill } from "../lib/dom.js";

/** @import { ReportChoice } from "../generated/api.js" */

/** @param {string} name @param {() => unknown} onchange */
export function menu(name, onchange) {
  return el("select", { name, onchange });
}

/**
 * A chosen value that is not offered, as from an old link, is still shown.
 * @param {HTMLSelectElement} select @param {string} chosen @param {string} nothing The empty choice.
 * @param {Record<string, ReportChoice[]>} groups By heading.
 */
export function offer(select, chosen, nothing, groups) {
  const option = (/** @type {ReportChoice} */ { value, label }) => el("option", { value }, label);
  const offered = Object.entries(groups).filter(([, choices]) => choices.length > 0);
  const isKnown = offered.some(([, choices]) => choices.some(({ value }) => value === chosen));
  fill(
    select,
    option({ value: "", label: nothing }),
    chosen && !isKnown && option({ value: chosen, label: chosen }),
    ...offered.map(([label, choices]) => el("optgroup", { label }, ...choices.map(option))),
  );
  select.value = chosen;
}
