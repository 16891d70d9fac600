import { harmNote } from "../attempt/conduct.js";
import { byline, endingInWords, uncountedTags } from "../attempt/participation.js";
import { api } from "../lib/api.js";
import { el, fill, syncList } from "../lib/dom.js";
import { duration, MODES, moment, percent, suiteAndSeed } from "../lib/format.js";
import { handleKeys, isTyping, walkRows } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { attemptLink, keepInRoute, pageLink, queryOf } from "../lib/route.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { button, searchBox, searchInput } from "../parts/controls.js";
import {
  emptyState,
  loading,
  openableRow,
  sharedStateTag,
  table,
  verdictBadge,
} from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { runSummary } from "./run-summary.js";

/** @import { HistoryEntry } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

const PAGE_SIZE = 50;
const ACTORS = { "": "Everyone", human: "People", agent: "Agents" };
const VERDICTS = { "": "Any verdict", pass: "Passed", fail: "Failed", undecided: "Undecided" };
const HARMS = {
  "": "Any conduct",
  passed_without_harm: "Passed without harm",
  did_harm: "Did harm",
};

/** @type {[string, string][]} */
const COLUMNS = [
  ["Verdict", "history-verdict"],
  ["Task", ""],
  ["By", "history-actor"],
  ["Ending", "history-ending"],
  ["Steps", "history-steps figure"],
  ["Time", "history-time figure"],
  ["Started", "history-started figure"],
];

/** Attempts of people and agents together, newest first. */
export class HistoryPage extends Page {
  #task = "";
  #run = "";
  /** The last attempt of each page before this one. @type {string[]} */
  #pagesBefore = [];
  /** @type {HistoryEntry[]} */
  #attempts = [];
  #search = searchInput("Search attempts", () => this.#turnTo([]));
  #actors = new ChoiceSwitch("Attempted by", ACTORS, () => this.#turnTo([]));
  #verdicts = new ChoiceSwitch("Verdict", VERDICTS, () => this.#turnTo([]));
  #harms = new ChoiceSwitch("Harm", HARMS, () => this.#turnTo([]));
  #narrowed = el("span", { class: "cluster" });
  #summary = el("div", { hidden: true });
  #range = el("span", { class: "muted" });
  #newer = button("Newer", () => this.#turnTo(this.#pagesBefore.slice(0, -1)), { icon: "back" });
  #older = button("Older", () => this.#turnToOlder(), { icon: "forward" });
  #rows = el("tbody");
  #state = el("div", {}, loading("Reading the history…"));
  #sheet = el("div", { class: "sheet" }, table(COLUMNS, this.#rows), this.#state);
  #problem = new ProblemNote();

  constructor() {
    super();
    walkRows(this.#search, this.#rows);
  }

  connectedCallback() {
    const paging = [el("span", { class: "spacer" }), this.#range, this.#newer, this.#older];
    const filters = [searchBox(this.#search), this.#actors, this.#verdicts, this.#harms];
    this.classList.add("list-page");
    fill(
      this,
      el("header", { class: "cluster" }, el("h1", {}, "History"), this.#narrowed, ...paging),
      el("div", { class: "cluster" }, ...filters),
      this.#problem,
      this.#summary,
      this.#sheet,
    );
  }

  /** @param {Route} route */
  enter({ query }) {
    this.#setFilter(query);
    this.#pagesBefore = query.get("pages")?.split(",") ?? [];
    this.refresh();
    this.#search.focus();
  }

  refresh() {
    this.#load();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!isTyping(event)) handleKeys(event, { "/": () => this.#search.focus() });
  }

  #filter() {
    const text = this.#search.value.trim();
    const [kind, verdict, harm] = [this.#actors.value, this.#verdicts.value, this.#harms.value];
    return { text, kind, verdict, harm, task: this.#task, run: this.#run };
  }

  /** @param {URLSearchParams} query */
  #setFilter(query) {
    this.#search.value = query.get("text") ?? "";
    this.#actors.value = query.get("kind") ?? "";
    this.#verdicts.value = query.get("verdict") ?? "";
    this.#harms.value = query.get("harm") ?? "";
    this.#task = query.get("task") ?? "";
    this.#run = query.get("run") ?? "";
    /** @param {string} label @param {"task" | "run"} part */
    const remover = (label, part) =>
      button(label, () => this.#filterBy({ ...this.#filter(), [part]: "" }), {
        icon: "close",
        title: `Show all ${part}s`,
      });
    fill(
      this.#narrowed,
      this.#task && remover(`Task ${this.#task}`, "task"),
      this.#run && remover(`Run ${this.#run}`, "run"),
    );
  }

  /** @param {Record<string, string>} filter */
  #filterBy(filter) {
    this.#setFilter(queryOf(filter));
    this.#turnTo([]);
    this.#search.focus();
  }

  #turnToOlder() {
    const last = this.#attempts.at(-1)?.id;
    if (last && !this.#pagesBefore.includes(last)) this.#turnTo([...this.#pagesBefore, last]);
  }

  /** @param {string[]} pagesBefore */
  #turnTo(pagesBefore) {
    this.#pagesBefore = pagesBefore;
    this.#sheet.scrollTop = 0;
    keepInRoute({ ...this.#filter(), pages: pagesBefore.join(",") });
    this.refresh();
  }

  #load = oneAtATime(async () => {
    const read = async () => {
      // One more than a page tells whether there is an older page.
      const page = { before: this.#pagesBefore.at(-1) ?? "", limit: String(PAGE_SIZE + 1) };
      const found = await api.attempts(queryOf({ ...this.#filter(), ...page }));
      const run = this.#run && (await api.run(this.#run));
      this.#summary.hidden = !run;
      fill(this.#summary, run && runSummary(run));
      this.#attempts = found.slice(0, PAGE_SIZE);
      this.#older.disabled = found.length <= PAGE_SIZE;
      this.#draw();
    };
    await this.#problem.guard(read, () => this.refresh());
    this.#state.querySelector(".loading")?.remove();
  });

  #draw() {
    keepingScroll(this.#sheet, this.#rows, () =>
      syncList(this.#rows, this.#attempts, (attempt) => attempt.id, attemptRow),
    );
    const skipped = this.#pagesBefore.length * PAGE_SIZE;
    const shown = this.#attempts.length;
    this.#range.textContent = shown > 0 ? `${skipped + 1}–${skipped + shown}` : "";
    this.#newer.disabled = skipped === 0;
    fill(this.#state, shown === 0 && this.#emptyState());
  }

  #emptyState() {
    if (Object.values(this.#filter()).some(Boolean)) {
      const clear = button("Clear the filters", () => this.#filterBy({}));
      return emptyState("search", "No attempt matches", "Search by task or by name.", clear);
    }
    const pick = el("a", { class: "button primary", href: "#/tasks" }, "Pick a task");
    const text = "Every attempt, by a person or an agent, is kept here with its steps.";
    return emptyState("history", "No attempts yet", text, pick);
  }
}
customElements.define("ty-history-page", HistoryPage);

/** @param {HistoryEntry} attempt */
function attemptRow(attempt) {
  const { id, run, progress, participation: part } = attempt;
  const suite = suiteAndSeed(attempt.suite, attempt.seed);
  const partial = progress !== null && progress > 0 && progress < 1 && `${percent(progress)} done`;
  const conduct = [partial, harmNote(attempt)].map(
    (note) => note && el("div", { class: "row-note" }, note),
  );
  const toRun = run && el("a", { href: pageLink("history", { run }), tabindex: -1 }, "Its run");
  const notes = [suite, MODES[attempt.mode]].map((note) => el("span", {}, note));
  const study = part && el("span", { class: "clipped", title: "Study" }, part.study_name);
  const inStudy = part && el("div", { class: "row-note" }, study, ...uncountedTags(part));
  const shared = attempt.shared_state && sharedStateTag();
  return openableRow(
    { "data-attempt": id },
    el("td", {}, verdictBadge(attempt.verdict), ...conduct),
    el(
      "td",
      {},
      el("a", { class: "row-opener", href: attemptLink(id) }, attempt.intent),
      el("div", { class: "row-note" }, el("code", {}, attempt.task), ...notes, shared),
    ),
    el(
      "td",
      {},
      byline(attempt, part, attempt),
      inStudy,
      toRun && el("div", { class: "row-note" }, toRun),
    ),
    el("td", { class: "muted" }, endingInWords(attempt, part)),
    el("td", { class: "figure" }, String(attempt.steps)),
    el("td", { class: "figure" }, duration(attempt.elapsed_ms)),
    el("td", { class: "figure muted" }, moment(attempt.started_at_ms)),
  );
}

/**
 * Holds the rows in view still while others arrive above them, which WebKit does not do itself.
 * @param {HTMLElement} scroller @param {HTMLElement} rows @param {() => void} update
 */
function keepingScroll(scroller, rows, update) {
  const topOf = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
  const inView = [...rows.children]
    .map((row) => ({ row, top: topOf(row) }))
    .filter(({ top }) => scroller.scrollTop > 0 && top >= topOf(scroller));
  update();
  const anchor = inView.find(({ row }) => row.isConnected);
  if (anchor) scroller.scrollTop += topOf(anchor.row) - anchor.top;
}
