import { el } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { pageLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { openableRow, tag } from "../parts/pieces.js";

/** @import { ActorKind, BuiltinAgent, TaskCard } from "../generated/api.js" */

/** @type {[string, string][]} */
export const TASK_COLUMNS = [
  ["Task", ""],
  ["Site", "task-sites"],
  ["People", "task-tally figure"],
  ["Agents", "task-tally figure"],
  ["Solution", "task-watch figure"],
];

/**
 * @param {TaskCard} task @param {boolean} showKind
 * @param {(agent: BuiltinAgent | null) => unknown} start
 */
export function taskRow(task, showKind, start) {
  const available = task.missing_sites.length === 0;
  const onclick = () => available && start(null);
  const opener = { type: "button", class: "row-opener", "aria-disabled": `${!available}`, onclick };
  const attach = `Attach ${task.missing_sites.join(" and ")} to attempt this`;
  const about = el(
    "div",
    { class: "row-note" },
    el("code", {}, task.id),
    showKind && tag(task.kind),
    !available && el("a", { href: "#/settings/sites", tabindex: -1 }, attach),
  );
  const watch = button("Watch the solution", () => start("solution"), {
    look: "quiet",
    icon: "watch",
    title: "A script written for this task plays it in the site. It is not a model.",
  });
  watch.append(tag("scripted"));
  return openableRow(
    { "data-task": task.id, "data-unavailable": !available },
    el("td", {}, el("button", opener, task.intent), about),
    el("td", { class: "muted" }, task.sites.join(", ")),
    tallyCell(task, "human"),
    tallyCell(task, "agent"),
    el("td", { class: "figure" }, task.has_solution && available && watch),
  );
}

/** @param {TaskCard} task @param {ActorKind} kind */
function tallyCell(task, kind) {
  const { attempts, passed } = kind === "human" ? task.people : task.agents;
  if (attempts === 0)
    return el("td", { class: "figure muted", title: "No measured attempts yet" }, "–");
  const link = {
    class: "tally",
    href: pageLink("history", { task: task.id, kind }),
    title: `${passed} passed of ${counted(attempts, "measured attempt")}`,
    "data-passed": passed > 0,
  };
  return el("td", { class: "figure" }, el("a", link, el("b", {}, `${passed}`), ` / ${attempts}`));
}
