// What a design will give and cost.

import { el } from "../lib/dom.js";
import { counted, percent } from "../lib/format.js";
import { facts } from "../parts/pieces.js";
import { caution, note } from "./pieces.js";

/** @import { StudyProjection, TaskKind } from "../generated/api.js" */

/** @type {Record<TaskKind, string>} */
export const KINDS = {
  find: "Find",
  navigate: "Navigate",
  change: "Change",
  impossible: "Impossible",
};

/** @param {StudyProjection} projection @param {number} expectedPercent @param {string[]} leftOut */
export function projectionView(projection, expectedPercent, leftOut) {
  const { interval, tasks, templates, attempts, tasks_each, warnings } = projection;
  const [low, high] = interval;
  const hours = (/** @type {number} */ count) => `${count.toFixed(1)}\u00a0h`;
  return el(
    "div",
    { class: "study-projection" },
    el(
      "div",
      { class: "study-headlines" },
      headline("Interval width", `${((high - low) * 100).toFixed(1)} points`),
      headline("Participant hours", hours(projection.participant_hours)),
    ),
    intervalBar(low, high),
    note(
      `If people pass ${expectedPercent}%, the 95% interval is about ${percent(low, 1)} to ${percent(high, 1)}. If every task ran to its limit, they would need ${hours(projection.most_participant_hours)}.`,
    ),
    facts([
      ["Tasks", `${tasks} from ${counted(templates, "template")}`],
      ["Attempts", attempts.toLocaleString("en")],
      ["Tasks a person", [...new Set(tasks_each)].join(" or ")],
      ["A session", `${Math.round(projection.session_minutes)} min`],
    ]),
    ...warnings.map(caution),
    el(
      "details",
      {},
      el("summary", {}, "By site and kind"),
      strataTable(projection),
      ...leftOut.map(note),
    ),
  );
}

/** @param {string} label @param {string} value */
function headline(label, value) {
  return el("div", {}, el("span", { class: "muted" }, label), el("strong", {}, value));
}

/** On a scale from 0 to 100%. @param {number} low @param {number} high */
function intervalBar(low, high) {
  const span = el("span");
  span.style.marginLeft = percent(low, 2);
  span.style.width = percent(high - low, 2);
  const track = el("div", {}, span);
  return el("div", { class: "study-interval", "aria-hidden": "true" }, "0", track, "100%");
}

/** @param {StudyProjection} projection */
function strataTable({ strata }) {
  const kinds = Object.entries(KINDS).filter(([kind]) => strata.some((it) => it.kind === kind));
  const rows = [...new Set(strata.map(({ site }) => site))].map((site) => {
    const cells = kinds.map(([kind]) => {
      const found = strata.find((it) => it.site === site && it.kind === kind);
      return el("td", { class: "figure" }, String(found?.tasks ?? "–"));
    });
    return el("tr", {}, el("th", { scope: "row" }, site), ...cells);
  });
  const heads = kinds.map(([, label]) => el("th", { scope: "col", class: "figure" }, label));
  const head = el("tr", {}, el("th", { scope: "col" }, "Site"), ...heads);
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows));
}
