import { api } from "../lib/api.js";
import { chooseMode, chosenMode } from "../lib/choices.js";
import { el, fill, syncList } from "../lib/dom.js";
import { counted, MODES, suiteTitle } from "../lib/format.js";
import { handleKeys, isTyping, walkRows } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { request } from "../lib/requests.js";
import { keepInRoute } from "../lib/route.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { button, searchBox, searchInput } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { emptyState, loading, ownSuiteTag, table } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { SuiteDialog } from "./suite-dialog.js";
import { remedyFor, TASK_COLUMNS, taskRow } from "./task-row.js";

/** @import { SiteCard, Status, TaskEntry } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

const MODE_HINTS = {
  practice: "Checks show as you work",
  measured: "Checks stay hidden until the end",
};
const KINDS = {
  "": "All kinds",
  find: "Find",
  navigate: "Navigate",
  change: "Change",
  impossible: "Impossible",
};
const CHAINS = "Tasks that are taken in order, each on the world that the one before it left";
/** Rows are drawn this many at a time, as the list is scrolled. */
const BATCH = 100;

/** The open suite's tasks. Picking one starts it. */
export class TasksPage extends Page {
  /** @type {Status | undefined} */
  #status;
  /** @type {TaskEntry[] | undefined} */
  #tasks;
  /** @type {SiteCard[]} */
  #packs = [];
  /** Kept apart from its switch, which has no options until the tasks have come. */
  #site = "";
  #rowsWanted = BATCH;
  #more = button("Show more", () => this.#showMore(), { look: "quiet" });
  #nearEnd = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && this.#showMore());
  #ownSuite = el("span");
  #suiteDialog = new SuiteDialog();
  #suite = button("", () => this.#chooseSuite(), { title: "Choose another suite or seed" });
  #modeHint = el("span", { class: "muted" });
  #mode = new ChoiceSwitch("Mode", MODES, (mode) => {
    chooseMode(mode);
    this.#showMode();
  });
  #search = searchInput("Search tasks", () => this.#filterChanged());
  #sites = new ChoiceSwitch("Site", {}, (site) => {
    this.#site = site;
    this.#filterChanged();
  });
  #kinds = new ChoiceSwitch("Kind", KINDS, () => this.#filterChanged());
  #showKinds = el("input", { type: "checkbox", onchange: () => this.#filterChanged() });
  #onlyChains = el("input", { type: "checkbox", onchange: () => this.#filterChanged() });
  #chains = el("label", { class: "toggle", title: CHAINS }, this.#onlyChains, "Only chains");
  #count = el("span", { class: "muted", role: "status" });
  #rows = el("tbody");
  #state = el("div", {}, loading("Reading the tasks…"));
  #sheet = el("div", { class: "sheet" }, table(TASK_COLUMNS, this.#rows), this.#more, this.#state);
  #problem = new ProblemNote();

  constructor() {
    super();
    walkRows(this.#search, this.#rows);
    this.#search.addEventListener("keydown", (event) =>
      handleKeys(event, { Enter: () => this.#startFirst() }),
    );
  }

  connectedCallback() {
    const spacer = () => el("span", { class: "spacer" });
    const spoiler = { class: "toggle", title: "A spoiler: it tells which tasks cannot be done" };
    const heading = [el("h1", {}, "Tasks"), this.#suite, this.#ownSuite, this.#count];
    const kinds = [this.#kinds, this.#chains, el("label", spoiler, this.#showKinds, "Show kinds")];
    this.classList.add("list-page");
    this.#more.hidden = true;
    this.#nearEnd.observe(this.#more);
    fill(
      this,
      el("header", { class: "cluster" }, ...heading, spacer(), this.#modeHint, this.#mode),
      el(
        "div",
        { class: "cluster" },
        searchBox(this.#search),
        this.#sites,
        spacer(),
        el("div", { class: "cluster" }, ...kinds),
      ),
      this.#problem,
      this.#sheet,
      this.#suiteDialog,
    );
  }

  disconnectedCallback() {
    this.#nearEnd.disconnect();
  }

  /** @param {Status} status */
  statusChanged(status) {
    const sameSuite = status.suite.hash === (this.#status ?? status).suite.hash;
    this.#status = status;
    this.#showSuite();
    if (this.hidden) return sameSuite || this.#forgetTasks();
    // While this page is showing, a new status means another suite.
    this.#clearFilters();
    this.refresh();
  }

  /** @param {Route} route */
  enter({ query }) {
    // A bare link returns to the list as it was left.
    if (query.size > 0 || !this.#tasks) {
      this.#search.value = query.get("text") ?? "";
      this.#site = query.get("site") ?? "";
      this.#showKinds.checked = query.has("kinds");
      this.#onlyChains.checked = query.has("chains");
      this.#kinds.value = query.get("kind") ?? "";
    }
    this.#showMode();
    this.#draw();
    this.refresh();
    this.#loadPacks();
    this.#search.focus();
    this.#search.select();
  }

  refresh() {
    this.#load();
  }

  sitesChanged() {
    this.#load();
    if (this.#tasks?.some((task) => task.missing_sites.length > 0)) this.#loadPacks();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!isTyping(event)) handleKeys(event, { "/": () => this.#search.focus() });
  }

  #load = oneAtATime(async () => {
    const read = async () => {
      this.#tasks = await api.tasks();
      this.#draw();
    };
    await this.#problem.guard(read, () => this.refresh());
    if (!this.#tasks) fill(this.#state);
  });

  /** Apart from the tasks, which need not wait for the engine's answer. */
  #loadPacks = oneAtATime(async () => {
    // The list is usable without them, and its own request reports a server that is gone.
    const view = await api.sites().catch(() => null);
    this.#packs = view?.sites ?? this.#packs;
    this.#suiteDialog.packs = this.#packs;
    this.#showSuite();
    this.#draw();
  });

  #forgetTasks() {
    this.#tasks = undefined;
    fill(this.#rows);
    fill(this.#count);
    this.#more.hidden = true;
    fill(this.#state, loading("Reading the tasks…"));
  }

  #showSuite() {
    if (!this.#status) return;
    const { source, name, seed } = this.#status.suite;
    const title = this.#packs.find((pack) => pack.name === source)?.title ?? suiteTitle(name);
    const seedNote = seed !== null && el("span", { class: "muted" }, `seed ${seed}`);
    fill(this.#suite, title, seedNote, icon("down"));
    fill(this.#ownSuite, ownSuiteTag(source));
  }

  #showMode() {
    this.#mode.value = chosenMode();
    this.#modeHint.textContent = MODE_HINTS[chosenMode()];
  }

  #chooseSuite() {
    if (this.#status) this.#suiteDialog.open(this.#status);
  }

  #filterChanged() {
    this.#sheet.scrollTop = 0;
    this.#rowsWanted = BATCH;
    this.#draw();
  }

  #showMore() {
    this.#rowsWanted += BATCH;
    this.#draw();
  }

  #clearFilters() {
    this.#search.value = this.#site = this.#kinds.value = "";
    this.#onlyChains.checked = false;
    this.#filterChanged();
    this.#search.focus();
  }

  #startFirst() {
    const opener = this.#rows.querySelector(".row-opener");
    if (!(opener instanceof HTMLElement)) return;
    if (this.#search.value.trim()) opener.click();
    else opener.focus();
  }

  #draw() {
    const showKind = this.#showKinds.checked;
    this.#kinds.hidden = !showKind;
    this.#sites.hidden = true;
    this.#chains.hidden = !this.#tasks?.some((task) => task.chain);
    if (!this.#tasks) return;

    const sites = [...new Set(this.#tasks.flatMap((task) => task.sites))].sort();
    if (!sites.includes(this.#site)) this.#site = "";
    this.#sites.options = { "": "All sites", ...Object.fromEntries(sites.map((s) => [s, s])) };
    this.#sites.value = this.#site;
    this.#sites.hidden = sites.length < 2;

    const text = this.#search.value;
    const chains = this.#onlyChains.checked && !this.#chains.hidden ? "only" : "";
    const filter = { text, chains, site: this.#site, kind: showKind ? this.#kinds.value : "" };
    if (!this.hidden) keepInRoute({ ...filter, kinds: showKind ? "shown" : "" });
    const shown = matching(this.#tasks, filter);
    const attachable = this.#status?.attachable_sites ?? [];
    syncList(
      this.#rows,
      shown
        .slice(0, this.#rowsWanted)
        .map((task) => ({ task, showKind, remedy: remedyFor(task, this.#packs, attachable) })),
      ({ task }) => task.id,
      (row) =>
        taskRow(row, (agent) => {
          const wanted = { task: row.task.id, mode: chosenMode() };
          if (agent === "reference") request(this, "watch", wanted);
          else request(this, "start", { ...wanted, agent });
        }),
    );
    this.#more.hidden = shown.length <= this.#rowsWanted;
    this.toggleAttribute("data-searching", text.trim() !== "");
    const all = counted(this.#tasks.length, "task");
    const count = shown.length < this.#tasks.length ? `${shown.length} of ${all}` : all;
    const unavailable = shown.filter((task) => task.missing_sites.length > 0).length;
    this.#count.textContent = unavailable > 0 ? `${count}, ${unavailable} unavailable` : count;
    fill(this.#state, shown.length === 0 && this.#emptyState());
  }

  #emptyState() {
    if (this.#tasks?.length === 0) {
      const choose = button("Choose a suite", () => this.#chooseSuite());
      return emptyState("tasks", "This suite has no tasks", "Open another one.", choose);
    }
    const clear = button("Clear the filters", () => this.#clearFilters());
    return emptyState(
      "search",
      "No task matches",
      "Search by words, id, site or `covers:279`.",
      clear,
    );
  }
}
customElements.define("ty-tasks-page", TasksPage);

/**
 * Tasks that hold every word. One whose id is the whole text comes first.
 * @param {TaskEntry[]} tasks @param {{text: string, site: string, kind: string, chains: string}} filter
 */
function matching(tasks, { text, site, kind, chains }) {
  const wanted = text.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const named = (/** @type {TaskEntry} */ task) => Number(task.id.toLowerCase() === wanted);
  return tasks
    .filter((task) => (!site || task.sites.includes(site)) && (!kind || task.kind === kind))
    .filter((task) => !chains || task.chain)
    .filter((task) => {
      const searched = [task.id, task.intent, ...task.sites].join(" ").toLowerCase();
      const covers = task.covers.map((id) => `covers:${id}`);
      return words.every((word) => searched.includes(word) || covers.includes(word));
    })
    .sort((a, b) => named(b) - named(a));
}
