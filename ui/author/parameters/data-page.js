// A page of rows, as the data browser shows it.

import { el } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { iconButton } from "../../parts/controls.js";

/** @import { DataPage } from "../../generated/api.js" */
/** @import { Child } from "../../lib/dom.js" */

/** @param {DataPage} page @param {(column: string) => Child[]} head */
export function rowsTable({ columns, rows }, head) {
  const isFigure = columns.map((_, at) => rows.some((row) => typeof row[at] === "number"));
  const heads = columns.map((name, at) =>
    el("th", { scope: "col", class: isFigure[at] && "figure" }, ...head(name)),
  );
  const cell = (/** @type {string | number | null} */ value, /** @type {number} */ at) => {
    const attributes = {
      class: `${isFigure[at] ? "figure" : ""} ${value === null ? "muted" : ""}`,
    };
    return el(
      "td",
      { ...attributes, title: typeof value === "string" && value },
      String(value ?? "NULL"),
    );
  };
  const body = rows.map((row) => el("tr", {}, ...row.map(cell)));
  const table = el("table", {}, el("thead", {}, el("tr", {}, ...heads)), el("tbody", {}, ...body));
  return el(
    "div",
    { class: "data-rows", tabindex: 0, role: "region", "aria-label": "Rows" },
    table,
  );
}

/** @param {DataPage} page @param {(offset: number) => unknown} turnTo */
export function pager({ rows, offset, page_rows, total }, turnTo) {
  const back = iconButton("back", "Earlier rows", () => turnTo(Math.max(0, offset - page_rows)));
  const forward = iconButton("forward", "Later rows", () => turnTo(offset + page_rows));
  back.disabled = offset === 0;
  forward.disabled = offset + page_rows >= total;
  const [first, last] = [offset + 1, offset + rows.length].map((it) => it.toLocaleString("en"));
  const words = `${total > page_rows ? `${first}–${last} of ` : ""}${counted(total, "row")}`;
  return el(
    "div",
    { class: "bench-row" },
    back,
    forward,
    el("span", { class: "bench-hint", role: "status" }, words),
  );
}
