import { studiesApi } from "../lib/api/studies.js";
import { messageOf } from "../lib/api.js";
import { el, fill, form, setText } from "../lib/dom.js";
import { oneAtATime, pause } from "../lib/pace.js";
import { button } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { DesignFields, labelOf } from "./design-fields.js";
import { caution, section } from "./pieces.js";
import { projectionView } from "./projection.js";

/** @import { Design, DesignProblem, SavedStudy, Status } from "../generated/api.js" */

const TYPING_GAP_MS = 200;

/** A design beside its projection, which follows every edit. What was typed outlasts a visit elsewhere. */
export class DesignForm extends HTMLElement {
  #onSaved;
  /** @type {Status | undefined} */
  #status;
  /** The id of the study that is edited, and of the one that a new study is a copy of. */
  #study = "";
  #from = "";
  #isEdited = false;
  /** The suite and seed whose tasks are offered. */
  #offeredFor = "";
  #title = el("h1");
  #fields = new DesignFields();
  #projection = el("div");
  #problems = el("div", { class: "study-problems", role: "status" });
  #saveButton = button("Save the study", () => this.#save(), { look: "primary" });
  #saveProblem = new ProblemNote();
  #problem = new ProblemNote();
  #side = section(
    "Projection",
    "",
    this.#problems,
    this.#projection,
    this.#saveProblem,
    el(
      "footer",
      { class: "cluster" },
      this.#saveButton,
      button("Cancel", () => this.#cancel()),
    ),
  );
  /** Enter in a field saves nothing, since the design is long. */
  #form = form(() => {}, { class: "study-columns" }, this.#fields, this.#side);

  /** @param {(saved: SavedStudy) => unknown} onSaved */
  constructor(onSaved) {
    super();
    this.#onSaved = onSaved;
    this.addEventListener("input", () => {
      this.#isEdited = true;
      this.#preview();
    });
  }

  connectedCallback() {
    this.className = "stack";
    fill(this, this.#title, this.#problem, this.#form);
  }

  get isEdited() {
    return this.#isEdited;
  }

  /** @param {Status} status */
  set status(status) {
    this.#status = status;
    this.#fields.sources = status.sources;
  }

  /** @param {string} study Empty for a new one. @param {string} from The study to copy, if any. */
  async open(study, from) {
    if (this.#isEdited && study === this.#study && from === this.#from) return;
    [this.#study, this.#from, this.#isEdited] = [study, from, false];
    setText(this.#title, study ? "Edit the study" : "New study");
    this.#form.hidden = true;
    const read = async () => {
      const design = await this.#startingDesign();
      if (study !== this.#study || from !== this.#from) return;
      this.#fields.value = design;
      this.#offeredFor = "";
      this.#form.hidden = false;
      this.#saveProblem.clear();
      fill(this.#problems);
      fill(this.#projection, loading("Drawing the tasks…"));
      this.#fields.querySelector("input")?.focus();
      this.#preview();
    };
    await this.#problem.guard(read, () => this.open(study, from));
  }

  /** @returns {Promise<Design>} */
  async #startingDesign() {
    if (this.#study) return (await studiesApi.show(this.#study)).design;
    if (this.#from) {
      const { design } = await studiesApi.show(this.#from);
      return { ...design, name: `${design.name} (copy)` };
    }
    const [example, suite] = [await studiesApi.example(), this.#status?.suite];
    return { ...example, suite: suite?.source ?? example.suite, seed: suite?.seed ?? example.seed };
  }

  #preview = oneAtATime(async () => {
    const design = this.#fields.value;
    this.#side.setAttribute("aria-busy", "true");
    try {
      const { projection, problems, left_out } = await studiesApi.preview(design);
      const wasOpen = this.#projection.querySelector("details[open]") !== null;
      if (projection) {
        fill(this.#projection, projectionView(projection, design.expected_percent, left_out));
        this.#projection.querySelector("details")?.toggleAttribute("open", wasOpen);
      }
      this.#showProblems(problems);
      await this.#offerTasks(design);
    } catch (error) {
      this.#showProblems([{ field: null, message: messageOf(error), hint: null }]);
    }
    this.#side.removeAttribute("aria-busy");
    await pause(TYPING_GAP_MS);
  });

  /** @param {DesignProblem[]} problems */
  #showProblems(problems) {
    const lines = problems.map(({ field, message, hint }) => {
      // The 0 may stand for something else that was typed.
      const cause = message.replace(/, not 0$/, "");
      return caution(`${field ? `${labelOf(field)}: ` : ""}${cause}${hint ? `; ${hint}` : ""}`);
    });
    fill(this.#problems, ...lines);
    this.#fields.invalid = problems.map(({ field }) => field ?? "");
    // Figures of an earlier design must not pass for this one's.
    this.#projection.hidden = this.#saveButton.disabled = problems.length > 0;
  }

  /** @param {Design} design */
  async #offerTasks({ suite, seed }) {
    const wanted = JSON.stringify([suite, seed]);
    if (wanted === this.#offeredFor) return;
    // The preview has said why a suite does not open.
    const tasks = await studiesApi.tasks(suite, seed).catch(() => []);
    this.#fields.offered = tasks;
    this.#offeredFor = tasks.length > 0 ? wanted : "";
  }

  async #save() {
    this.#saveButton.disabled = true;
    await this.#saveProblem.guard(async () => {
      const saved = await studiesApi.save(this.#fields.value, this.#study);
      this.#isEdited = false;
      this.#onSaved(saved);
    });
    this.#saveButton.disabled = false;
  }

  #cancel() {
    const study = this.#study || this.#from;
    this.#isEdited = false;
    location.hash = study ? `#/studies/${study}` : "#/studies";
  }
}
customElements.define("ty-design-form", DesignForm);
