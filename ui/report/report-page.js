import { ImportResults } from "../importing/import-results.js";
import { reportsApi } from "../lib/api/reports.js";
import { el, fill } from "../lib/dom.js";
import { oneAtATime } from "../lib/pace.js";
import { pageLink, queryOf } from "../lib/route.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { button, field } from "../parts/controls.js";
import { emptyState, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { menu, offer } from "./choices.js";
import { SaveDialog } from "./save-dialog.js";

/** @import { ReportView } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */

/** By the second part of the route. The list of attempts behind a figure has no tab. */
const VIEWS = { "": "Overview", compare: "Compare", import: "Import" };

/** The report that `tiltyard report --out` writes, with links, and any two sides compared. */
export class ReportPage extends Page {
  #view = "";
  #query = new URLSearchParams();
  /** The last that was read, by its study and run. @type {{scope: string, report: ReportView} | null} */
  #read = null;
  /** How far each address was scrolled, for coming back. @type {Map<string, number>} */
  #scrolls = new Map();
  /** The address that the body shows. */
  #drawn = "";
  #views = new ChoiceSwitch("View", VIEWS, (view) => this.#go(view));
  #study = menu("study", () => this.#go(this.#views.value));
  #run = menu("run", () => this.#go(this.#views.value));
  #a = menu("a", () => this.#go("compare"));
  #b = menu("b", () => this.#go("compare"));
  #suite = menu("suite", () => this.#go("compare"));
  #sides = el(
    "div",
    { class: "cluster" },
    field("A", this.#a),
    field("B", this.#b),
    field("On", this.#suite),
  );
  #scope = el("div", { class: "cluster" }, field("Study", this.#study), field("Run", this.#run));
  #update = button("Update", () => this.#readAgain(), {
    icon: "reload",
    title: "More was stored since this was read",
  });
  #saveFile = button("Save the report…", () => this.#save("file"), {
    icon: "download",
    look: "primary",
  });
  #saveTables = button("Save the tables…", () => this.#save("tables"));
  #problem = new ProblemNote();
  #body = el("div", { class: "report-body" });
  #dialog = new SaveDialog();

  constructor() {
    super();
    this.addEventListener("imported", () => this.#readAgain());
    this.addEventListener("scroll", () => this.#scrolls.set(this.#drawn, this.scrollTop));
  }

  connectedCallback() {
    const actions = [
      el("span", { class: "spacer" }),
      this.#update,
      this.#saveTables,
      this.#saveFile,
    ];
    this.classList.add("scrolling-page", "stack");
    this.#update.hidden = true;
    fill(
      this,
      el("header", { class: "cluster" }, el("h1", {}, "Report"), this.#views, ...actions),
      el("div", { class: "cluster" }, this.#scope, this.#sides),
      this.#problem,
      this.#body,
      this.#dialog,
    );
  }

  /** @param {Route} route */
  enter({ id, query }) {
    this.#view = id in VIEWS || id === "attempts" ? id : "";
    this.#query = query;
    this.#views.value = this.#view;
    this.#load();
  }

  leave() {
    // Someone may withdraw meanwhile, and a hidden page is not told.
    this.#read = null;
    this.#drawn = "";
    fill(this.#body);
  }

  /** Figures must not move while they are read, and a large report is slow to make. */
  refresh() {
    if (this.#read && this.#read.report.html === null) this.#readAgain();
    else if (this.#view === "import") this.#read = null;
    else this.#update.hidden = false;
  }

  /** @returns {Command[]} */
  commands() {
    return [
      ["Compare two sides", () => this.#go("compare")],
      ["Import results", () => this.#go("import")],
      ["Save the report", () => this.#save("file")],
      ["Save the tables", () => this.#save("tables")],
    ];
  }

  /** @param {string[]} keys */
  #inRoute(...keys) {
    return Object.fromEntries(keys.map((key) => [key, this.#query.get(key) ?? ""]));
  }

  /** @param {string} view */
  #go(view) {
    const menus = [
      this.#study,
      this.#run,
      ...(view === "compare" ? [this.#a, this.#b, this.#suite] : []),
    ];
    const values = Object.fromEntries(menus.map(({ name, value }) => [name, value]));
    location.hash = pageLink(view ? `report/${view}` : "report", values);
  }

  /** @param {"file" | "tables"} what */
  #save(what) {
    const { a, b, suite } = this.#inRoute("a", "b", "suite");
    const sides = this.#view === "compare" && a && b && { a, b, suite };
    const name = this.#study.value ? this.#study.selectedOptions[0].text : "tiltyard";
    this.#dialog.open(what, queryOf({ ...this.#inRoute("study", "run"), ...sides }), name);
  }

  #readAgain() {
    this.#read = null;
    this.#load();
  }

  #load = oneAtATime(async () => {
    const address = `${this.#view}?${this.#query}`;
    if (address !== this.#drawn) {
      this.#drawn = "";
      fill(this.#body, loading("Working out the figures…"));
    }
    this.#offerChoices();
    const read = async () => {
      const content = await this.#content(await this.#report());
      if (this.hidden) return this.leave();
      if (address !== `${this.#view}?${this.#query}`) return;
      fill(this.#body, content);
      this.scrollTop = this.#scrolls.get(address) ?? 0;
      this.#drawn = address;
    };
    await this.#problem.guard(read, () => this.#readAgain());
    this.#body.querySelector(":scope > .loading")?.remove();
  });

  async #report() {
    const scope = queryOf(this.#inRoute("study", "run"));
    if (this.#read?.scope === String(scope)) return this.#read.report;
    this.#update.hidden = true;
    const report = await reportsApi.report(scope);
    this.#read = { scope: String(scope), report };
    this.#offerChoices();
    return report;
  }

  #offerChoices() {
    const { studies = [], runs = [], sides = [], suites = [], html } = this.#read?.report ?? {};
    const { study, run, a, b, suite } = this.#inRoute("study", "run", "a", "b", "suite");
    const comparing = this.#view === "compare";
    offer(this.#study, study, "All results", { Studies: studies });
    offer(this.#run, run, "All runs", { Runs: runs });
    offer(this.#a, a, "Choose…", { Actors: sides, Runs: runs });
    offer(this.#b, b, "Choose…", { Actors: sides, Runs: runs });
    offer(this.#suite, comparing ? suite : "", "The suite they share most", { Suites: suites });
    this.#scope.hidden = this.#view === "import";
    this.#sides.hidden = !comparing;
    // A comparison names its own runs.
    this.#run.closest("label")?.toggleAttribute("hidden", comparing && !run);
    this.#suite.closest("label")?.toggleAttribute("hidden", suites.length < 2 && !suite);
    this.#saveFile.disabled = this.#saveTables.disabled = !html;
  }

  /** @param {ReportView} report @returns {Promise<Element>} */
  async #content({ html }) {
    if (this.#view === "import") {
      return this.#body.querySelector("ty-import-results") ?? new ImportResults();
    }
    if (html === null) {
      const text =
        "Attempt a task in measured mode, run a study, run an agent with `tiltyard run`, or import results. Practice is not counted.";
      const toImport = button("Import results", () => this.#go("import"), { look: "primary" });
      return emptyState("report", "No results yet", text, toImport);
    }
    if (this.#view === "attempts") return paper((await reportsApi.attempts(this.#query)).html);
    if (this.#view !== "compare") return paper(html);
    const sides = this.#inRoute("a", "b", "study", "suite");
    if (sides.a && sides.b) return paper((await reportsApi.comparison(queryOf(sides))).html);
    const text = "Agents, people or runs are compared on the tasks that both attempted.";
    return emptyState("report", "Choose two sides", text);
  }
}
customElements.define("ty-report-page", ReportPage);

/** @param {string} html The server has escaped all text in it, and the page's policy runs no script of it. */
function paper(html) {
  const element = el("div", { class: "paper card" });
  element.innerHTML = html;
  return element;
}
