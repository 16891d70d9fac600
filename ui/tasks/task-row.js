import { el } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { pageLink, siteLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { chainTag, openableRow, tag } from "../parts/pieces.js";

/** @import { ActorKind, BuiltinAgent, SiteCard, TaskEntry } from "../generated/api.js" */

/** @type {[string, string][]} */
export const TASK_COLUMNS = [
  ["Task", ""],
  ["Site", "task-sites"],
  ["People", "task-tally figure"],
  ["Agents", "task-tally figure"],
  ["Yourself", "task-attempt"],
  ["An agent", "task-watch"],
];

const COVERS =
  "WebArena's templates that need the same skill. Search for one as it is written here.";

const COPY = "Opens it on the Author page, with its checks and its expected answer.";

/** @typedef {{why: string, links: [words: string, href: string][]}} Remedy */

/**
 * Why a task cannot be attempted, and where to mend that. Null if it can be.
 * @param {TaskEntry} task @param {SiteCard[]} packs @param {string[]} attachable
 * @returns {Remedy | null}
 */
export function remedyFor({ missing_sites: missing }, packs, attachable) {
  if (missing.length === 0) return null;
  const packsOf = (/** @type {string} */ name) => packs.filter(({ site }) => site === name);
  if (missing.every((name) => packsOf(name).some(({ job }) => job?.action === "up"))) {
    return {
      why: unavailable(missing, "starting"),
      links: [["See the progress", siteLink(missing[0])]],
    };
  }
  // A pack's own tasks need its seeded content and its queries.
  const toAttach = missing.filter(
    (name) => attachable.includes(name) && !packsOf(name).some((pack) => pack.has_tasks),
  );
  const toStart = missing.filter((name) => packsOf(name).length > 0 || !toAttach.includes(name));
  /** @type {Remedy["links"]} */
  const links = toStart.map((name) => [`Start ${name}`, siteLink(name)]);
  if (toAttach.length > 0) links.push([`Attach ${toAttach.join(" and ")}`, "#/settings/sites"]);
  return { why: unavailable(missing, "not set up"), links };
}

/** @param {string[]} sites @param {string} state */
function unavailable(sites, state) {
  return `Unavailable: ${sites.join(" and ")} ${sites.length > 1 ? "are" : "is"} ${state}`;
}

/**
 * @param {{task: TaskEntry, showKind: boolean, remedy: Remedy | null}} row
 * @param {(agent: BuiltinAgent | "reference" | null) => unknown} start
 */
export function taskRow({ task, showKind, remedy }, start) {
  const onclick = () => (remedy ? location.assign(remedy.links[0][1]) : start(null));
  const opener = { type: "button", class: "row-opener", title: remedy?.why, onclick };
  const about = el(
    "div",
    { class: "row-note" },
    el("code", {}, task.id),
    showKind && tag(task.kind),
    chainTag(task.chain),
    task.do_first && el("span", {}, "Do ", el("code", {}, task.do_first), " first"),
    task.covers.length > 0 && el("span", { title: COVERS }, `covers:${task.covers.join(",")}`),
  );
  const watch = button("Watch the solution", () => start("solution"), {
    look: "quiet",
    icon: "watch",
    title: "A script written for this task plays it in the site. It is not a model.",
  });
  watch.append(tag("scripted"));
  const reference = button("Reference agent", () => start("reference"), {
    look: "quiet",
    icon: "agent",
    title: "Watch the reference agent attempt it, with the model in Settings.",
  });
  const attempt = button("Attempt", () => start(null), { icon: "play" });
  // The keyboard reaches it as the row's opener.
  attempt.tabIndex = -1;
  const ways = remedy
    ? [remedyCell(remedy)]
    : [
        el("td", { class: "task-attempt" }, attempt),
        el("td", { class: "task-watch" }, task.has_solution && watch, reference),
      ];
  const copy = el(
    "a",
    { class: "task-copy", href: pageLink("author", { task: task.id }), title: COPY },
    "Edit a copy",
  );
  return openableRow(
    { "data-task": task.id, "data-unavailable": remedy !== null },
    el("td", {}, el("button", opener, task.intent), about),
    el("td", { class: "muted" }, task.sites.join(", "), el("div", { class: "row-note" }, copy)),
    tallyCell(task, "human"),
    tallyCell(task, "agent"),
    ...ways,
  );
}

/** @param {Remedy} remedy */
function remedyCell({ why, links }) {
  const anchors = links.map(([words, href]) => el("a", { href, tabindex: -1 }, words));
  return el(
    "td",
    { class: "task-remedy", colspan: 2 },
    why,
    el("div", { class: "cluster" }, ...anchors),
  );
}

/** @param {TaskEntry} task @param {ActorKind} kind */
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
