import { proofsApi } from "../../lib/api/proofs.js";
import { chooseShownSuite, chosenShownSuite } from "../../lib/choices.js";
import { el, fill, setText, syncList } from "../../lib/dom.js";
import { counted, suiteTitle } from "../../lib/format.js";
import { walkRows } from "../../lib/keys.js";
import { oneAtATime, pause } from "../../lib/pace.js";
import { request } from "../../lib/requests.js";
import { ChoiceSwitch } from "../../parts/choice-switch.js";
import { button, searchBox, searchInput } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { emptyState, loading, table } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { note, redraw } from "../pieces.js";
import { openRow } from "./open-row.js";
import { ProofProgressBar } from "./proof-progress.js";
import { BlindDialog, OWN_FOLDER, PlaceDialog } from "./suite-dialogs.js";
import { obstaclesOf, STANDINGS, SUITE_COLUMNS, suiteRow } from "./suite-row.js";

/** @import { ProofScope, StandingRow, SuitePlace, SuiteStanding } from "../../generated/api.js" */

/** Rows are drawn this many at a time, as the page is scrolled. */
const BATCH = 100;
/** A running proof reports far more often than a large table should be read. */
const PROVING_GAP_MS = 500;
const USUAL_STANDINGS = ["draft", "proven", "blind"];

/** Whether each task of a suite is a draft, proven, or solved blind by another person. */
export class SuiteTable extends HTMLElement {
  #place = chosenShownSuite();
  /** @type {SuiteStanding | undefined} */
  #standing;
  #isOpen = false;
  #filter = "";
  #rowsWanted = BATCH;
  #placeDialog = new PlaceDialog((place) => this.#choose(place));
  #blindDialog = new BlindDialog((task, person) =>
    request(this, "blind", { suite: this.#place, task, person }),
  );
  #source = button("", () => this.#placeDialog.show(this.#place));
  #count = el("span", { class: "muted", role: "status" });
  #proveRest = button("Prove the rest", () => this.#prove("unproven"), { icon: "play" });
  #proveAll = button("Prove all again", () => this.#prove("all"), { icon: "reload" });
  #progress = new ProofProgressBar(() => this.#act(proofsApi.cancelSuite));
  #search = searchInput("Search the suite", () => this.#filterChanged());
  #standings = new ChoiceSwitch("Standing", {}, (standing) => {
    this.#filter = standing;
    this.#filterChanged();
  });
  #filters = el("div", { class: "cluster" }, searchBox(this.#search), this.#standings);
  #stopped = el("div", { class: "bench-notes" });
  #problem = new ProblemNote();
  #readProblem = new ProblemNote();
  #rows = el("tbody");
  #table = table(SUITE_COLUMNS, this.#rows);
  #more = button("Show more", () => this.#showMore(), { look: "quiet" });
  #nearEnd = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && this.#showMore());
  #state = el("div", {}, loading("Reading the tasks…"));

  constructor() {
    super();
    walkRows(this.#search, this.#rows);
    // The key for it belongs to pages that have one search.
    this.#filters.querySelector("kbd")?.remove();
    const tools = [el("span", { class: "spacer" }), this.#proveRest, this.#proveAll];
    this.append(
      el(
        "header",
        { class: "cluster" },
        el("h2", {}, "Suite"),
        this.#source,
        this.#count,
        ...tools,
      ),
      this.#filters,
      this.#progress,
      this.#stopped,
      this.#problem,
      this.#readProblem,
      el("div", { class: "sheet" }, this.#table, this.#more, this.#state),
      this.#placeDialog,
      this.#blindDialog,
    );
    this.#draw();
  }

  connectedCallback() {
    this.#nearEnd.observe(this.#more);
  }

  disconnectedCallback() {
    this.#nearEnd.disconnect();
  }

  refresh() {
    this.#isOpen = true;
    this.#read();
  }

  leave() {
    this.#isOpen = false;
  }

  #read = oneAtATime(async () => {
    const place = this.#place;
    const read = async () => {
      const standing = await proofsApi.standing(place);
      if (place !== this.#place) return;
      this.#standing = standing;
      this.#draw();
      if (standing.progress) await pause(PROVING_GAP_MS);
      else if (standing.due > 0 && this.#isOpen)
        await proofsApi.proveSuite({ suite: place, scope: "due" });
    };
    await this.#readProblem.guard(read, () => this.#read());
    if (!this.#standing) fill(this.#state);
  });

  /** @param {SuitePlace} place */
  async #choose(place) {
    this.#standing = await proofsApi.standing(place);
    this.#place = place;
    chooseShownSuite(place);
    this.#clearFilters();
    this.#read();
  }

  /** @param {ProofScope} scope */
  #prove(scope) {
    this.#act(() => proofsApi.proveSuite({ suite: this.#place, scope }));
  }

  /** @param {() => Promise<unknown>} work */
  async #act(work) {
    await this.#problem.guard(work);
    this.#read();
  }

  /** @param {StandingRow} row */
  async #open(row) {
    const standing = this.#standing;
    if (standing) await this.#problem.guard(() => openRow(this, row, standing));
  }

  /** @param {StandingRow} row */
  #offerBlind(row) {
    for (const spoiler of this.#rows.querySelectorAll("details")) spoiler.open = false;
    this.#blindDialog.show(row);
  }

  #filterChanged() {
    this.#rowsWanted = BATCH;
    this.#draw();
  }

  #clearFilters() {
    this.#search.value = this.#filter = "";
    this.#filterChanged();
  }

  #showMore() {
    this.#rowsWanted += BATCH;
    this.#draw();
  }

  #draw() {
    const standing = this.#standing;
    const rows = standing?.rows ?? [];
    const shown = matching(rows, this.#search.value, this.#filter);
    this.#drawHead(rows);
    this.#progress.show(
      standing?.progress ?? null,
      standing?.is_automatic ? "A site has changed." : "",
    );
    const stops = obstaclesOf(rows);
    if (standing?.problem) stops.unshift(`The proofs stopped: ${standing.problem}`);
    redraw(this.#stopped, stops, () => stops.map((words) => note("caution", words)));
    syncList(
      this.#rows,
      shown.slice(0, this.#rowsWanted),
      ({ id, file, draft }) => `${id}\n${file ?? draft}`,
      (row) =>
        suiteRow(row, {
          open: () => this.#open(row),
          attempt: row.can_attempt && standing?.has_window ? () => this.#offerBlind(row) : null,
        }),
    );
    this.toggleAttribute("data-attempts", Boolean(standing?.has_window));
    this.#table.hidden = shown.length === 0;
    this.#more.hidden = shown.length <= this.#rowsWanted;
    if (!standing) return;
    const emptiness = shown.length === 0 && (rows.length === 0 ? standing.source : "filtered");
    redraw(this.#state, emptiness, () => [emptiness && this.#emptyState(standing)]);
  }

  /** @param {StandingRow[]} rows */
  #drawHead(rows) {
    const { source } = this.#place;
    const seed = this.#standing?.seed;
    redraw(this.#source, [source, seed], () => [
      source ? suiteTitle(source) : OWN_FOLDER,
      seed && el("span", { class: "muted" }, `seed ${seed}`),
      icon("down"),
    ]);
    this.#source.title = this.#standing?.source ?? source;
    const saved = rows.filter((row) => row.standing !== "unreadable" && (row.file || !row.draft));
    const proven = saved.filter((row) => row.proven).length;
    setText(
      this.#count,
      saved.length > 0
        ? `${proven.toLocaleString("en")} of ${counted(saved.length, "task")} proven`
        : "",
    );
    const isProving = Boolean(this.#standing?.progress);
    this.#proveRest.disabled = isProving || proven === saved.length;
    this.#proveAll.disabled = isProving || saved.length === 0;

    /** @type {Record<string, number>} */
    const counts = { "": rows.length };
    for (const { standing } of rows) counts[standing] = (counts[standing] ?? 0) + 1;
    const offered = Object.entries(STANDINGS).filter(
      ([name]) => counts[name] || name === this.#filter || USUAL_STANDINGS.includes(name),
    );
    this.#standings.options = {
      "": "All",
      ...Object.fromEntries(offered.map(([name, { words }]) => [name, words])),
    };
    this.#standings.counts = counts;
    this.#standings.value = this.#filter;
    this.#filters.hidden = rows.length === 0;
  }

  /** @param {SuiteStanding} standing */
  #emptyState({ rows, source }) {
    if (rows.length > 0) {
      const clear = button("Clear the filters", () => this.#clearFilters());
      return emptyState("search", "No task matches", "Search by words, id, site or person.", clear);
    }
    const other = button("Show another folder or a pack", () =>
      this.#placeDialog.show(this.#place),
    );
    return emptyState(
      "tasks",
      "No tasks here yet",
      `Those that you save go to \`${source}\`.`,
      other,
    );
  }
}
customElements.define("ty-suite-table", SuiteTable);

/** @param {StandingRow[]} rows @param {string} text @param {string} standing */
function matching(rows, text, standing) {
  const words = text.trim().toLowerCase().split(/\s+/);
  return rows.filter((row) => {
    if (standing && row.standing !== standing) return false;
    const people = [...row.authors, ...row.blind.map(({ person }) => person)];
    const searched = [row.id, row.intent, ...row.sites, ...people].join(" ").toLowerCase();
    return words.every((word) => searched.includes(word));
  });
}
