// What an import held, and the list of imports.

import { el, withCode } from "../lib/dom.js";
import { counted, moment, suiteTitle } from "../lib/format.js";
import { iconButton } from "../parts/controls.js";
import { actorLabel, table } from "../parts/pieces.js";

/** @import { Imported, ImportEntry } from "../generated/api.js" */

const MOST_ACTORS = 6;

/** @param {Imported} imported */
export function whatWasRead({ added, source, n, tasks, actors, notes }) {
  const held = `${counted(n, "result")} of ${counted(actors.length, "actor")} on ${counted(tasks, "task")}`;
  const headline = added
    ? `Imported ${held} from ${source}.`
    : `Nothing was added: the results in ${source} are here already.`;
  const lines = notes.map((note) => el("li", { class: "muted" }, ...withCode(note)));
  return el("div", {}, el("p", {}, el("b", {}, headline)), el("ul", {}, ...lines));
}

/** @param {ImportEntry[]} entries @param {(entry: ImportEntry) => unknown} remove */
export function importsTable(entries, remove) {
  /** @type {[string, string][]} */
  const columns = [
    ["Source", ""],
    ["Actors", ""],
    ["Tasks", "figure import-count"],
    ["Results", "figure import-count"],
    ["Passed", "figure import-count"],
    ["Undecided", "figure import-count"],
    ["", "import-action"],
  ];
  return table(columns, el("tbody", {}, ...entries.map((entry) => row(entry, remove))));
}

/** @param {ImportEntry} entry @param {(entry: ImportEntry) => unknown} remove */
function row(entry, remove) {
  const { source, suite, imported_at_ms, actors, tasks, n, passed, undecided } = entry;
  const about = `${suite === "imported" ? "No suite" : suiteTitle(suite)} · ${moment(imported_at_ms)}`;
  const others = actors.length - MOST_ACTORS;
  const more = others > 0 && el("span", { class: "muted" }, `and ${others} more`);
  const names = actors.slice(0, MOST_ACTORS).map((actor) => actorLabel(actor, false));
  const removal = iconButton("remove", `Remove ${source}`, () => remove(entry));
  return el(
    "tr",
    {},
    el("td", {}, source, el("div", { class: "row-note" }, about)),
    el("td", {}, el("div", { class: "cluster" }, ...names, more)),
    ...[tasks, n, passed, undecided].map((count) =>
      el("td", { class: "figure" }, count.toLocaleString("en")),
    ),
    el("td", {}, removal),
  );
}
