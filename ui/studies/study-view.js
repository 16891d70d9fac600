import { studiesApi } from "../lib/api/studies.js";
import { el, fill, syncList } from "../lib/dom.js";
import { oneAtATime, Poll } from "../lib/pace.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { button } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { StudyExportDialog } from "./export-dialog.js";
import { JobPanel } from "./job-panel.js";
import { caution, linkButton, section, stateTag, wayBack } from "./pieces.js";
import { projectionView } from "./projection.js";
import { codesSection, protocolSection } from "./protocol.js";

/** @import { SavedStudy, StudyDetail } from "../generated/api.js" */

const JOBS_GAP_MS = 700;
const AGENTS = {
  solution: "The tasks' scripted solutions",
  random: "Random steps",
  noop: "Doing nothing",
};

/** One study, with all that can be done with it. */
export class StudyView extends HTMLElement {
  /** Its notes are shown when it is next opened. @type {SavedStudy | undefined} */
  justSaved;
  #id = "";
  #head = el("div");
  #notes = el("div", { class: "study-problems", role: "status" });
  #codes = el("div");
  #protocol = el("div");
  #projection = el("div");
  #check = new JobPanel();
  #run = new JobPanel();
  #checkButton = button("Check the study", () => this.#begin(null), { icon: "play" });
  #runButton = button("Run", () => this.#begin(this.#agent.value), { icon: "play" });
  #agent = el(
    "select",
    { name: "agent", "aria-label": "Built-in agent" },
    ...Object.entries(AGENTS).map(([value, label]) => el("option", { value }, label)),
  );
  #served = el("input", { type: "checkbox", name: "served", onchange: () => this.#serve() });
  #body = el("div", { class: "study-columns" });
  #problem = new ProblemNote();
  /** It outlasts the next refresh, which would clear `#problem`. */
  #actionProblem = new ProblemNote();
  #confirm = new ConfirmDialog();
  #export = new StudyExportDialog();
  #jobs = new Poll(() => this.#readJobs(), JOBS_GAP_MS);

  connectedCallback() {
    const check = section(
      "Check",
      "Opens every task, confirms its logins and checks, and times its sites' resets. Nothing of it is stored.",
      el("div", {}, this.#checkButton),
      this.#check,
    );
    const agents = section(
      "Agents",
      "They get exactly the measured tasks, with the same rules, time limit and page size.",
      el(
        "div",
        { class: "cluster" },
        el("label", { class: "toggle" }, this.#served, "Give this study to agents that connect"),
        el("a", { href: "#/settings/agent" }, "How to connect one"),
      ),
      el("div", { class: "cluster" }, this.#agent, this.#runButton),
      this.#run,
    );
    fill(
      this.#body,
      el("div", { class: "stack" }, check, this.#codes, agents, this.#protocol),
      section("Projection", "", this.#projection),
    );
    this.className = "stack";
    const messages = [this.#problem, this.#actionProblem, this.#notes];
    fill(this, this.#head, ...messages, this.#body, this.#confirm, this.#export);
  }

  /** @param {string} id */
  open(id) {
    this.#id = id;
    const notes = this.justSaved?.id === id ? this.justSaved.notes : [];
    this.justSaved = undefined;
    fill(this.#notes, ...notes.map(caution));
    fill(this.#head, loading("Reading the study…"));
    this.#actionProblem.clear();
    this.#body.hidden = true;
    this.#check.job = this.#run.job = undefined;
    this.refresh();
    this.#jobs.start();
  }

  close() {
    this.#jobs.stop();
    for (const dialog of this.querySelectorAll("dialog")) dialog.close();
  }

  refresh = oneAtATime(async () => {
    const id = this.#id;
    const read = async () => {
      const study = await studiesApi.show(id);
      if (id === this.#id) this.#draw(study);
    };
    await this.#problem.guard(read, () => this.refresh());
    if (id === this.#id) this.#head.querySelector(".loading")?.remove();
  });

  /** @param {StudyDetail} study */
  #draw(study) {
    const { id, hash, frozen_at_ms, protocol, projection } = study;
    /** Open folds stay open while results come in. @type {(parent: Element, state: unknown, draw: () => Element) => void} */
    const keep = (parent, state, draw) => syncList(parent, [[id, hash, state]], () => 0, draw);
    const isUsed = study.participants + study.pilots > 0;
    keep(this.#head, [frozen_at_ms, isUsed], () => this.#header(study, isUsed));
    keep(this.#codes, null, () => codesSection(study));
    keep(this.#protocol, frozen_at_ms, () => protocolSection(study));
    keep(this.#projection, null, () =>
      projectionView(projection, protocol.design.expected_percent, protocol.left_out),
    );
    if (!this.#served.disabled) this.#served.checked = study.served;
    this.#body.hidden = false;
  }

  /** @param {StudyDetail} study @param {boolean} isUsed */
  #header(study, isUsed) {
    const { id, name, frozen_at_ms } = study;
    const actions = el(
      "div",
      { class: "cluster" },
      !isUsed && button("Delete…", () => this.#remove(study), { look: "quiet" }),
      linkButton("Copy", `#/studies/new?from=${id}`, "quiet"),
      frozen_at_ms === null && linkButton("Edit", `#/studies/${id}/edit`),
      button("Export…", () => this.#export.open(study), { icon: "download" }),
      linkButton("Progress", `#/progress/${id}`),
      linkButton("Report", `#/report?study=${id}`),
      linkButton("Start a session", `#/session/${id}`, "primary"),
    );
    const title = [el("h1", {}, name), stateTag(study), el("span", { class: "spacer" })];
    const line = el("div", { class: "cluster" }, ...title, actions);
    return el("header", {}, wayBack("Studies", "#/studies"), line);
  }

  async #readJobs() {
    const id = this.#id;
    // The study's own read tells of a server that does not answer.
    const jobs = await studiesApi.jobs(id).catch(() => null);
    if (!jobs || id !== this.#id) return;
    this.#check.job = jobs.find(({ kind }) => kind === "check");
    this.#run.job = jobs.find(({ kind }) => kind === "run");
    this.#checkButton.disabled = this.#runButton.disabled = jobs.some(({ running }) => running);
  }

  /** @param {string | null} agent */
  async #begin(agent) {
    await this.#act(() => studiesApi.beginJob(this.#id, agent));
    this.#jobs.now();
  }

  async #serve() {
    this.#served.disabled = true;
    await this.#act(() => studiesApi.serve(this.#served.checked ? this.#id : null));
    this.#served.disabled = false;
    this.refresh();
  }

  /** @param {StudyDetail} study */
  async #remove({ id, name }) {
    const text = "Its design is deleted for good. Agents' runs on it stay in the history.";
    const title = `Delete ${name}?`;
    if (!(await this.#confirm.ask({ title, text, yes: "Delete", look: "danger" }))) return;
    await this.#act(async () => {
      await studiesApi.remove(id);
      location.hash = "#/studies";
    });
  }

  /** @param {() => Promise<unknown>} work */
  async #act(work) {
    await this.#actionProblem.guard(work);
    if (this.#actionProblem.hasChildNodes())
      this.#actionProblem.scrollIntoView({ block: "nearest" });
  }
}
customElements.define("ty-study-view", StudyView);
