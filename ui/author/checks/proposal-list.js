// Proposals as rows, each with the button that accepts it.

import { el, syncList, withCode } from "../../lib/dom.js";
import { icon } from "../../parts/icons.js";

/** @import { DraftEdit, Proposal } from "../../generated/api.js" */

/**
 * @param {HTMLElement} list @param {Proposal[]} proposals
 * @param {(key: string) => unknown} accept
 */
export function showProposals(list, proposals, accept) {
  const rows = proposals.map(({ key, words, detail, recommended, edits }) => {
    return { key, words, detail, recommended, queries: queriesOf(edits) };
  });
  syncList(
    list,
    rows,
    ({ key }) => key,
    ({ key, words, detail, recommended, queries }) => {
      const attributes = { type: "button", class: "button", "aria-label": `Add: ${words}` };
      const add = el("button", { ...attributes, onclick: () => accept(key) }, icon("plus"), "Add");
      const code = queries.map((sql) => el("pre", { class: "bench-code" }, sql));
      return el(
        "li",
        { class: "proposal", "data-recommended": recommended },
        el("p", {}, words),
        add,
        detail && el("p", { class: "bench-hint" }, ...withCode(detail)),
        code.length > 0 && el("details", {}, el("summary", {}, "SQL"), ...code),
      );
    },
  );
}

/** @param {DraftEdit[]} edits */
function queriesOf(edits) {
  return edits.flatMap((edit) => {
    const check = edit.op === "push" && edit.path[0] === "check" ? edit.value : null;
    const { query } = /** @type {{query?: unknown}} */ (check ?? {});
    return typeof query === "string" ? query.trim() : [];
  });
}
