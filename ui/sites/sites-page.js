import { sitesApi } from "../lib/api/sites.js";
import { api } from "../lib/api.js";
import { el, fill, setText } from "../lib/dom.js";
import { handleKeys, isTyping, walkRows } from "../lib/keys.js";
import { Poll } from "../lib/pace.js";
import { onRequest, request } from "../lib/requests.js";
import { loginLink } from "../lib/route.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { button, copyButton, searchBox, searchInput } from "../parts/controls.js";
import { emptyState, loading, table } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { BuiltinSites } from "./builtin-sites.js";
import { LogsDialog } from "./logs-dialog.js";
import { NewSiteDialog } from "./new-site-dialog.js";
import { SITE_COLUMNS, SiteRow } from "./site-row.js";
import { showWarnings } from "./site-warnings.js";
import { BEFORE_PRUNING, prunedInWords, questionBefore } from "./site-words.js";

/** @import { SiteAction, SiteCard, SiteSetup, SitesView, Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { SiteCommand } from "./site-row.js" */

/** Health and memory change without an event, and each look makes work for the engine. */
const POLL_GAP_MS = 2500;

/** All sites. `#/sites/NAME` unfolds the packs of that name, or for that site, and
 * `#/sites?new` adds one. */
export class SitesPage extends Page {
  #seed = "0";
  /** The name in the route, until its rows are there to be shown. */
  #wanted = "";
  /** Goes up when a job is asked for and when it is accepted: a view from before may lack it. */
  #epoch = 0;
  #jobsAsked = 0;
  /** @type {Map<string, SiteRow>} */
  #rows = new Map();
  #engine = el("span", { class: "engine muted clipped" });
  #search = searchInput("Search sites", () => this.#filter());
  #pruned = el("span", { class: "muted", role: "status" });
  #prune = button("Clear leftovers", () => this.#clearLeftovers(), {
    title: "Remove what Tiltyard left in the engine and no longer needs",
  });
  #newSite = new NewSiteDialog((setup) => this.#showSaved(setup));
  #add = button("Add your own", () => this.#newSite.open(), {
    look: "primary",
    icon: "plus",
    title: "Draft a pack from a Compose file, an image or a running application",
  });
  #problem = new ProblemNote();
  #pruneProblem = new ProblemNote();
  #builtin = new BuiltinSites();
  #warnings = el("div", { class: "site-warnings" });
  #table = table(SITE_COLUMNS);
  #loading = loading("Asking the engine…");
  #noMatch = emptyState(
    "search",
    "No site matches",
    "Search by name or description.",
    button("Clear the search", () => this.#clearSearch()),
  );
  #folder = el("code");
  #footer = el("footer", { class: "muted", hidden: true });
  #logs = new LogsDialog();
  #confirm = new ConfirmDialog();
  #poll = new Poll(() => this.#read(), POLL_GAP_MS);

  constructor() {
    super();
    walkRows(this.#search, this.#table);
    onRequest(this, "site", ({ name, command }) => this.#obey(name, command));
  }

  connectedCallback() {
    const heading = [el("h1", {}, "Sites"), this.#engine, this.#pruned];
    const ownPacks = ["Your own packs are in "];
    const copyFolder = copyButton("Copy the path", () => this.#folder.textContent ?? "");
    this.#noMatch.hidden = true;
    this.classList.add("list-page");
    fill(this.#footer, el("p", { class: "clipped" }, ...ownPacks, this.#folder), copyFolder);
    fill(
      this,
      el(
        "header",
        { class: "cluster" },
        ...heading,
        searchBox(this.#search),
        this.#prune,
        this.#add,
      ),
      this.#problem,
      this.#pruneProblem,
      this.#builtin,
      this.#warnings,
      el("div", { class: "sheet" }, this.#table, this.#loading, this.#noMatch),
      this.#footer,
      this.#logs,
      this.#newSite,
      this.#confirm,
    );
  }

  /** @param {Status} status */
  statusChanged({ suite }) {
    this.#seed = suite.seed ?? "0";
  }

  /** @param {Route} route */
  enter({ id, query }) {
    if (query.has("login")) return location.replace(`#/login/${id}`);
    this.#wanted = id;
    setText(this.#pruned, "");
    this.#arrange();
    this.#clearSearch();
    this.#showWanted();
    this.#builtin.load();
    this.#poll.start();
    if (query.has("new")) {
      history.replaceState(null, "", "#/sites");
      this.#newSite.open();
    }
  }

  leave() {
    this.#poll.stop();
    for (const dialog of this.querySelectorAll("dialog")) dialog.close();
  }

  sitesChanged() {
    this.#poll.now();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!isTyping(event)) handleKeys(event, { "/": () => this.#search.focus() });
  }

  async #read() {
    const epoch = this.#epoch;
    try {
      const [view, setups] = await Promise.allSettled([api.sites(), sitesApi.setups()]);
      if (view.status === "rejected") throw view.reason;
      const known = setups.status === "fulfilled" ? setups.value : [];
      if (epoch === this.#epoch && this.#jobsAsked === 0) this.#draw(view.value, known);
      if (setups.status === "rejected") throw setups.reason;
      this.#problem.clear();
    } catch (error) {
      // Drawing the note again at every poll would take the focus from its buttons.
      if (!this.#problem.hasChildNodes()) this.#problem.show(error, () => this.#poll.now());
    }
    this.#loading.hidden = true;
  }

  /** @param {SiteSetup} setup */
  async #showSaved({ name }) {
    this.#wanted = name;
    this.#epoch++;
    this.#clearSearch();
    this.#poll.now();
    // One that runs by itself is now attached in the settings.
    await this.#problem.guard(async () => request(this, "status", await api.status()));
  }

  /** @param {SitesView} view @param {SiteSetup[]} setups */
  #draw({ engine, engine_problem, folder, sites, broken }, setups) {
    setText(this.#engine, engine ?? "No Docker");
    this.#engine.dataset.siteState = engine ? "running" : "unhealthy";
    this.#prune.hidden = !engine;
    setText(this.#folder, folder);
    this.#footer.hidden = false;
    showWarnings(this.#warnings, engine_problem, broken);

    const before = this.#rows;
    this.#rows = new Map(
      sites.map((card) => [card.name, before.get(card.name) ?? new SiteRow(card)]),
    );
    for (const card of sites) {
      const setup = setups.find(({ name }) => name === card.name);
      this.#rows.get(card.name)?.show(card, engine !== null, setup);
    }
    if (before.size !== sites.length || sites.some(({ name }) => !before.has(name)))
      this.#arrange();
    this.#filter();
    this.#showWanted();
  }

  /** Not done at every poll, so that a row never moves from under the pointer. */
  #arrange() {
    const focused = document.activeElement;
    const rows = [...this.#rows.values()].sort(inOrder);
    fill(this.#table, this.#table.tHead, ...rows.map((row) => row.element));
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  #showWanted() {
    if (!this.#wanted || this.#rows.size === 0) return;
    const named = [...this.#rows.values()]
      .filter(({ card }) => [card.name, card.site].map(encodeURIComponent).includes(this.#wanted))
      .sort(inOrder);
    this.#wanted = "";
    for (const row of named) row.unfold(true);
    named[0]?.focus();
  }

  #filter() {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const rows = [...this.#rows.values()];
    for (const { card, element } of rows) {
      const searched = [card.name, card.site, card.title, card.description].join(" ").toLowerCase();
      element.hidden = !words.every((word) => searched.includes(word));
    }
    this.#noMatch.hidden = rows.length === 0 || rows.some(({ element }) => !element.hidden);
  }

  #clearSearch() {
    this.#search.value = "";
    this.#filter();
    this.#search.focus();
  }

  /** @param {string} name @param {SiteCommand} command */
  async #obey(name, command) {
    const row = this.#rows.get(name);
    if (!row) return;
    const work = async () => {
      if (command === "logs") this.#logs.open(row.card);
      else if (command === "login") location.assign(loginLink(name));
      else if (command === "open") await api.openSite(name);
      else if (command === "tasks") await this.#showTasks(name);
      else if (command === "cancel") await api.cancelSiteJob(name);
      else await this.#beginJob(row, command);
    };
    await row.refusal.guard(work, () => this.#obey(name, command));
    this.#poll.now();
  }

  /** @param {string} source */
  async #showTasks(source) {
    request(this, "status", await api.openSuite({ source, seed: this.#seed }));
    location.assign("#/tasks");
  }

  /** @param {SiteRow} row @param {SiteAction} action */
  async #beginJob(row, action) {
    const question = questionBefore(row.card, action);
    if (question && !(await this.#confirm.ask(question))) return;
    if (action === "check") row.unfold(true);
    row.expect(action);
    this.#jobsAsked++;
    try {
      await api.beginSiteJob(row.card.name, { action });
    } catch (error) {
      row.expect(undefined);
      throw error;
    } finally {
      this.#jobsAsked--;
      this.#epoch++;
    }
  }

  async #clearLeftovers() {
    if (this.#prune.ariaDisabled === "true" || !(await this.#confirm.ask(BEFORE_PRUNING))) return;
    this.#prune.ariaDisabled = "true";
    setText(this.#pruned, "Clearing…");
    let outcome = "";
    const prune = async () => {
      outcome = prunedInWords(await api.pruneSites());
    };
    await this.#pruneProblem.guard(prune, () => this.#clearLeftovers());
    setText(this.#pruned, outcome);
    this.#prune.ariaDisabled = "false";
  }
}
customElements.define("ty-sites-page", SitesPage);

/** @param {SiteRow} one @param {SiteRow} other */
function inOrder({ card: one }, { card: other }) {
  return rank(one) - rank(other) || one.title.localeCompare(other.title, "en");
}

/** Sites in use come first, then those that are quick to get. @param {SiteCard} card */
function rank({ state, job, problem, has_tasks, disk_bytes }) {
  if (state !== "unprepared" || job || problem) return 0;
  if (has_tasks) return 1;
  return disk_bytes === 0 ? 2 : 3;
}
