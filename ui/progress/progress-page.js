import { oversightApi } from "../lib/api/oversight.js";
import { el, fill, setText, syncList } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { keepInRoute } from "../lib/route.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { button, searchBox, searchInput } from "../parts/controls.js";
import { emptyState, loading, table } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { ExclusionDialog } from "./exclusion-dialog.js";
import { ExportDialog } from "./export-dialog.js";
import { MergeDialog } from "./merge-dialog.js";
import { summary } from "./summary.js";
import { VIEWS } from "./views.js";

/** @import { StudyProgress } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */
/** @import { Actions, Person } from "./rows.js" */

const MOST_ROWS = 500;
const LABELS = Object.fromEntries(Object.entries(VIEWS).map(([name, view]) => [name, view.label]));

/** The operator's view of a study as it runs, at `#/progress/STUDY`. */
export class ProgressPage extends Page {
  #study = "";
  /** @type {StudyProgress | undefined} */
  #progress;
  #title = el("h1", { class: "clipped" });
  #links = el("span", { class: "cluster" });
  #summary = el("div");
  #views = new ChoiceSwitch("Show", LABELS, (view) => this.#show(view, this.#search.value));
  #search = searchInput("Find a code or a task", () => this.#draw());
  #note = el("p", { class: "muted progress-note" });
  #rows = el("tbody");
  #state = el("div");
  #sheet = el("div", { class: "sheet" });
  #problem = new ProblemNote();
  /** It outlasts the next refresh, which would clear `#problem`. */
  #withdrawalProblem = new ProblemNote();
  #confirm = new ConfirmDialog();
  #exclusion = new ExclusionDialog(() => this.refresh());
  #merge = new MergeDialog(() => this.#merged());
  #export = new ExportDialog();

  /** @type {Actions} */
  #actions = {
    showAttempts: (text) => {
      this.#show("attempts", text);
      this.#search.focus();
    },
    exclude: (who, attempt) => this.#exclusion.open(this.#study, who, attempt),
    withdraw: (who) => this.#withdraw(who),
  };

  connectedCallback() {
    this.classList.add("list-page");
    const merge = button("Merge…", () => this.#merge.open(), { icon: "plus" });
    const spacer = el("span", { class: "spacer" });
    fill(
      this,
      el("header", { class: "cluster" }, this.#title, spacer, merge, this.#links),
      this.#problem,
      this.#withdrawalProblem,
      this.#summary,
      el("div", { class: "cluster" }, this.#views, searchBox(this.#search)),
      this.#note,
      this.#sheet,
      this.#confirm,
      this.#exclusion,
      this.#merge,
      this.#export,
    );
  }

  /** @param {Route} route */
  enter({ id, query }) {
    const study = decodeURIComponent(id);
    if (study !== this.#study) this.#progress = undefined;
    this.#study = study;
    this.#withdrawalProblem.clear();
    this.#drawHead();
    const view = query.get("view") ?? "";
    this.#show(Object.hasOwn(VIEWS, view) ? view : "participants", query.get("text") ?? "");
    this.refresh();
  }

  leave() {
    for (const dialog of this.querySelectorAll("dialog")) dialog.close();
  }

  refresh() {
    this.#load();
  }

  /** @returns {Command[]} */
  commands() {
    return [
      ["Merge results from another machine", () => this.#merge.open()],
      ["Export this study's results", () => this.#openExport()],
      ["Show flagged attempts", () => this.#show("flagged", "")],
    ];
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!isTyping(event)) handleKeys(event, { "/": () => this.#search.focus() });
  }

  #load = oneAtATime(async () => {
    const study = this.#study;
    if (!study) return location.replace("#/studies");
    const read = async () => {
      const progress = await oversightApi.progress(study);
      if (study !== this.#study) return;
      const isNew = progress.study !== this.#progress?.study;
      this.#progress = progress;
      if (isNew) {
        history.replaceState(null, "", `#/progress/${progress.study}`);
        this.#drawHead();
      }
      this.#draw();
    };
    await this.#problem.guard(read, () => this.refresh());
    this.#state.querySelector(".loading")?.remove();
  });

  /** @param {string} view @param {string} text */
  #show(view, text) {
    this.#views.value = view;
    this.#search.value = text;
    fill(this.#rows);
    fill(this.#sheet, table(VIEWS[view].columns, this.#rows), this.#state);
    this.#sheet.scrollTop = 0;
    this.#draw();
  }

  #drawHead() {
    const progress = this.#progress;
    setText(this.#title, progress?.name ?? "Progress");
    if (!progress) return fill(this.#links);
    /** @param {string} label @param {string} href @param {string} [look] */
    const link = (label, href, look = "") => el("a", { class: `button ${look}`, href }, label);
    fill(
      this.#links,
      button("Export results…", () => this.#openExport(), { icon: "download" }),
      link("Design", `#/studies/${progress.study}`),
      link("Report", `#/report?study=${progress.study}`),
      link("Start a session", `#/session/${progress.study}`, "primary"),
    );
  }

  #draw() {
    const progress = this.#progress;
    syncList(this.#summary, progress ? [summary.of(progress)] : [], () => 0, summary.draw);
    if (!progress) return fill(this.#state, loading("Reading the study…"));

    const [name, text] = [this.#views.value, this.#search.value.trim()];
    const view = VIEWS[name];
    keepInRoute({ view: name, text });
    const all = Object.entries(VIEWS).map(([key, { items }]) => [key, items(progress).length]);
    this.#views.counts = Object.fromEntries(all);
    const wanted = text.toLowerCase();
    const found = view
      .items(progress)
      .filter((it) => view.words(it).toLowerCase().includes(wanted));
    syncList(this.#rows, found.slice(0, MOST_ROWS), view.key, (it) => view.row(it, this.#actions));

    const more = found.length > MOST_ROWS && `The first ${MOST_ROWS} of ${found.length} are shown.`;
    setText(this.#note, [view.note?.(progress), more].filter(Boolean).join(" "));
    const clear = button("Clear the search", () => this.#show(name, ""));
    const empty = text
      ? emptyState("search", "Nothing matches", "Search by code or by task.", clear)
      : emptyState("studies", ...view.empty);
    fill(this.#state, found.length === 0 && empty);
  }

  /** A study that was created on two machines may now have the other's id, but it keeps its name. */
  #merged() {
    this.#study = this.#progress?.name ?? this.#study;
    this.refresh();
  }

  #openExport() {
    if (this.#progress) this.#export.open(this.#progress);
  }

  /** @param {Person & {attempts: unknown[]}} who */
  async #withdraw({ id, code, attempts }) {
    const text = `This erases their answers, their ${counted(attempts.length, "attempt")} and their screenshots from this data folder. It cannot be undone, and no merge brings them back.\n\nTo leave someone out of the figures but keep their data, exclude them instead.`;
    const title = `Erase ${code} for good?`;
    if (!(await this.#confirm.ask({ title, text, yes: "Erase", look: "danger" }))) return;
    await this.#withdrawalProblem.guard(async () => {
      const { warnings } = await oversightApi.withdraw(this.#study, id);
      if (warnings.length > 0) throw new Error(warnings.join("\n"));
    });
    this.#search.focus();
    this.refresh();
  }
}
customElements.define("ty-progress-page", ProgressPage);
