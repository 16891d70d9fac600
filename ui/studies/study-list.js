import { studiesApi } from "../lib/api/studies.js";
import { el, fill, syncList } from "../lib/dom.js";
import { moment, suiteTitle } from "../lib/format.js";
import { oneAtATime } from "../lib/pace.js";
import { button } from "../parts/controls.js";
import { emptyState, loading, openableRow, table, tag } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { MergeDialog } from "../progress/merge-dialog.js";
import { linkButton, stateTag } from "./pieces.js";

/** @import { SavedStudy, StudyEntry } from "../generated/api.js" */

const EMPTY =
  "A study measures people on a sample of tasks, under one protocol, so that agents can be compared with them like for like.";

/** @type {[string, string][]} */
const COLUMNS = [
  ["Study", ""],
  ["Suite", "study-wide"],
  ["Tasks", "figure study-narrow"],
  ["Begun", "figure study-narrow"],
  ["Runs", "figure study-narrow"],
  ["Created", "study-wide"],
];

export class StudyList extends HTMLElement {
  #onOpened;
  #rows = el("tbody");
  #sheet = el("div", { class: "sheet", hidden: true }, table(COLUMNS, this.#rows));
  #state = el("div", {}, loading("Reading the studies…"));
  #reading = el("span");
  #file = el("input", { type: "file", hidden: true, onchange: () => this.#upload() });
  #problem = new ProblemNote();
  /** It outlasts the next refresh, which would clear `#problem`. */
  #fileProblem = new ProblemNote();
  #merge = new MergeDialog(() => this.refresh());

  /** @param {(saved: SavedStudy) => unknown} onOpened */
  constructor(onOpened) {
    super();
    this.#onOpened = onOpened;
  }

  connectedCallback() {
    const title = "A study that another machine exported, or a study file in TOML";
    const head = el(
      "header",
      { class: "cluster" },
      el("h1", {}, "Studies"),
      el("span", { class: "spacer" }),
      this.#reading,
      button("Merge results…", () => this.#merge.open()),
      button("Import a study…", () => this.#file.click(), { icon: "file", title }),
      linkButton("New study", "#/studies/new", "primary"),
    );
    this.className = "stack";
    const problems = [this.#problem, this.#fileProblem];
    fill(this, head, ...problems, this.#sheet, this.#state, this.#file, this.#merge);
  }

  refresh = oneAtATime(async () => {
    const read = async () => {
      const studies = await studiesApi.list();
      syncList(this.#rows, studies, ({ id }) => id, row);
      this.#sheet.hidden = studies.length === 0;
      const first = linkButton("Design a study", "#/studies/new");
      fill(this.#state, this.#sheet.hidden && emptyState("studies", "No study yet", EMPTY, first));
    };
    await this.#problem.guard(read, () => this.refresh());
    this.#state.querySelector(".loading")?.remove();
  });

  async #upload() {
    const file = this.#file.files?.[0];
    if (!file) return;
    fill(this.#reading, loading(`Reading ${file.name}…`));
    await this.#fileProblem.guard(async () => this.#onOpened(await studiesApi.upload(file)));
    fill(this.#reading);
    // Otherwise choosing the same file again, once it is mended, would not count as a change.
    this.#file.value = "";
  }
}
customElements.define("ty-study-list", StudyList);

/** @param {StudyEntry} study */
function row(study) {
  const { id, name, suite, tasks, participants, seats, runs, served, created_at_ms } = study;
  const opener = el("a", { class: "row-opener", href: `#/studies/${id}` }, name);
  const tags = [stateTag(study), served && tag("served to agents")];
  const figure = (/** @type {string} */ text) => el("td", { class: "figure" }, text);
  return openableRow(
    {},
    el("td", {}, el("div", { class: "cluster" }, opener, ...tags)),
    el("td", {}, suiteTitle(suite)),
    figure(String(tasks)),
    figure(`${participants} of ${seats}`),
    figure(String(runs)),
    el("td", { class: "muted" }, moment(created_at_ms)),
  );
}
