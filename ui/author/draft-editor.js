import { draftsApi } from "../lib/api/drafts.js";
import { takeApi } from "../lib/api/take.js";
import { el, setText } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { keepInRoute } from "../lib/route.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { ProblemNote } from "../parts/problem-note.js";
import { ChecksSection } from "./checks/checks-section.js";
import { Findings } from "./findings.js";
import { RefusedHosts } from "./hosts/refused-hosts.js";
import { nextAction } from "./next-action.js";
import { OpenDraft } from "./open-draft.js";
import { ParametersSection } from "./parameters/parameters-section.js";
import { isYetToWrite, ProblemList } from "./problem-list.js";
import { firstStepOf, openSteps, SAVINGS, STEP_NAMES, STEPS, standings } from "./progress.js";
import { ProofSection } from "./proof/proof-section.js";
import { SaveStep } from "./save/save-step.js";
import { SolutionStep } from "./solution-step.js";
import { StepNav } from "./step-nav.js";
import { TakeBar } from "./take-bar.js";
import { TaskStep } from "./task/task-step.js";
import { TextStep } from "./text-step.js";

/** @import { DraftView } from "../generated/api.js" */
/** @import { Command } from "../shell/command-dialog.js" */
/** @import { Section, StepName, Workbench } from "./workbench.js" */

/** One draft, a step at a time. It stays in place when the site appears beside it. */
export class DraftEditor extends HTMLElement {
  #draft;
  #canTake;
  #findings;
  /** Undefined while the editor is not showing. @type {StepName | undefined} */
  #step;
  /** Where it was left. @type {StepName | undefined} */
  #lastStep;
  /** @type {Record<StepName, Section>} */
  #sections;
  #save;
  #takeBar;
  #name = el("h1", { class: "clipped" });
  #saving = el("span", { class: "tag" });
  #undo = iconButton("undo", "Undo", () => this.#travel(draftsApi.undo), "Ctrl+Z");
  #redo = iconButton("redo", "Redo", () => this.#travel(draftsApi.redo), "Ctrl+Y");
  #nav = new StepNav((step) => this.show(step));
  #title = el("h2", { tabindex: -1 });
  #body = el("div", { class: "bench-body" }, this.#title);
  #hosts = new RefusedHosts();
  #problems = new ProblemList((line) => this.show("text", line));
  #problem = new ProblemNote();
  #readProblem = new ProblemNote();
  #next = button("", () => this.#goOn());

  /** @param {DraftView} view @param {boolean} canTake */
  constructor(view, canTake) {
    super();
    const draft = new OpenDraft(view, this, () => this.#changed());
    this.#draft = draft;
    this.#canTake = canTake;
    this.#findings = new Findings(draft.id, () => this.#draw(this.#step === "save"));
    this.#takeBar = new TakeBar(draft);
    this.#save = new SaveStep(draft, this.#findings);
    this.#sections = {
      task: new TaskStep(draft),
      solution: new SolutionStep(draft),
      checks: new ChecksSection(),
      parameters: new ParametersSection(),
      proof: new ProofSection(),
      save: this.#save,
      text: new TextStep(draft),
    };
    this.#next.name = "next";
    this.#body.append(...Object.values(this.#sections));
    const all = { class: "icon-button", href: "#/author", "aria-label": "All drafts" };
    const back = el("a", { ...all, title: "All drafts" }, icon("back"));
    const notes = [this.#hosts, this.#problems, this.#readProblem, this.#problem];
    const footer = el("footer", {}, ...notes, this.#takeBar, this.#next);
    this.append(
      el(
        "header",
        {},
        back,
        this.#name,
        this.#saving,
        el("span", { class: "spacer" }),
        this.#undo,
        this.#redo,
      ),
      this.#nav,
      el("div", { class: "bench" }, this.#body, footer),
    );
  }

  get hasUnsentText() {
    return this.#draft.hasUnsentText;
  }

  flush() {
    return this.#draft.flush();
  }

  /** @param {string | null} wanted A step's name, from the route. */
  enter(wanted) {
    const named = STEP_NAMES.find((name) => name === wanted);
    this.show(named ?? this.#lastStep ?? firstStepOf(this.#draft));
    this.refresh();
    this.#findings.readFlags();
  }

  leave() {
    this.#leaveStep();
    this.#step = undefined;
  }

  /** @returns {Promise<void>} */
  refresh() {
    return this.#readProblem.guard(
      () => this.#draft.refresh(),
      () => this.refresh(),
    );
  }

  /** @param {StepName} wanted @param {number} [place] */
  show(wanted, place) {
    const step = openSteps(this.#draft).includes(wanted) ? wanted : "text";
    const section = this.#sections[step];
    if (step !== this.#step) {
      this.#leaveStep();
      this.#step = this.#lastStep = step;
      for (const it of Object.values(this.#sections)) it.hidden = it !== section;
      setText(this.#title, STEPS[step].title);
      this.#problem.clear();
      this.#body.scrollTop = 0;
      keepInRoute({ step });
      this.#changed();
      this.#title.focus();
      section.enter?.();
    }
    if (place !== undefined && step === wanted) section.mark?.(place);
  }

  /** @returns {Command[]} */
  commands() {
    const { view, take } = this.#draft;
    /** @type {(steps: "replace" | "continue" | "keep") => () => void} */
    const begin = (steps) => () => {
      this.show("solution");
      this.#takeBar.begin(steps);
    };
    /** @type {(Command | false | undefined)[]} */
    const commands = [
      ...((this.#step && this.#sections[this.#step].commands?.()) || []),
      this.#canTake && ["Record the task from its start", begin("replace")],
      this.#canTake && ["Continue recording from the last step", begin("continue")],
      this.#canTake && ["Try the task without recording", begin("keep")],
      take?.running && ["Stop, and close the site", () => this.#takeBar.end()],
      ["Save the task", () => this.#saveNow()],
      view.can_undo && ["Undo", () => this.#undo.click()],
      view.can_redo && ["Redo", () => this.#redo.click()],
      ...openSteps(this.#draft).map(
        (name) => /** @type {Command} */ ([`Step: ${STEPS[name].title}`, () => this.show(name)]),
      ),
    ];
    return commands.filter((command) => Array.isArray(command));
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    const steps = STEP_NAMES.map((name, at) => [`Alt+${at + 1}`, () => this.show(name)]);
    const always = { "Ctrl+S": () => this.#saveNow(), "Ctrl+Enter": () => this.#goOn() };
    handleKeys(event, { ...Object.fromEntries(steps), ...always });
    const isDrafts = event.target instanceof HTMLElement && "undoneByDraft" in event.target.dataset;
    if (isTyping(event) && !isDrafts) return;
    handleKeys(event, {
      "Ctrl+Z": () => this.#travel(event.shiftKey ? draftsApi.redo : draftsApi.undo),
      "Ctrl+Y": () => this.#travel(draftsApi.redo),
    });
  }

  /** @returns {Workbench} */
  get #bench() {
    const draft = this.#draft;
    return {
      draft: draft.view,
      take: draft.take,
      canTake: this.#canTake,
      edit: (edits) => draft.edit(edits),
      change: (send) => draft.change(send),
      refresh: () => this.refresh(),
      beginTake: (steps) => this.#takeBar.begin(steps),
      show: (step, place) => this.show(step, place),
    };
  }

  #changed() {
    const step = this.#step;
    if (!step) return;
    if (!openSteps(this.#draft).includes(step)) return this.show("text");
    this.#draw(true);
    this.#hosts.workbench = this.#bench;
    this.#findings.readProof();
    // They are costly while steps are being recorded.
    if (step !== "solution" || !this.#draft.take?.running) this.#findings.readFlags();
  }

  /** @param {boolean} withSection */
  #draw(withSection) {
    const [step, draft, findings] = [this.#step, this.#draft, this.#findings];
    if (!step) return;
    const { name, saving, can_undo, can_redo, problems } = draft.view;
    setText(this.#name, name);
    setText(this.#saving, SAVINGS[saving].words);
    this.#saving.classList.toggle("caution", saving === "conflict" || saving === "gone");
    this.#undo.disabled = !can_undo;
    this.#redo.disabled = !can_redo;
    this.#nav.draw(step, openSteps(draft), standings(draft, findings.proof, findings.flags.length));
    const isOnTheWay = STEP_NAMES.indexOf(step) < STEP_NAMES.indexOf("proof");
    // The proof lists the errors itself.
    const shown = problems.filter((it) => step !== "proof" || it.severity !== "error");
    this.#problems.problems = shown.filter((it) => !(isOnTheWay && isYetToWrite(it)));
    this.#takeBar.draw();
    const { words, isDue } = nextAction(step, draft, findings, this.#bench);
    setText(this.#next, words);
    this.#next.classList.toggle("primary", isDue);
    if (withSection) this.#sections[step].workbench = this.#bench;
  }

  #leaveStep() {
    if (!this.#step) return;
    const draft = this.#draft;
    this.#problem.guard(() => draft.flush());
    this.#sections[this.#step].leave?.();
    if (this.#step !== "checks" || !draft.take?.picking) return;
    this.#problem.guard(() => draft.change(() => takeApi.setPicking(draft.id, false)));
  }

  #goOn() {
    const step = this.#step;
    return this.#problem.guard(async () => {
      await this.#draft.flush();
      if (!step || step !== this.#step) return;
      await nextAction(step, this.#draft, this.#findings, this.#bench).run();
    });
  }

  #saveNow() {
    this.show("save");
    this.#save.save();
  }

  /** @param {(id: string) => Promise<DraftView>} move Through the draft's history. */
  #travel(move) {
    const draft = this.#draft;
    return this.#problem.guard(async () => {
      await draft.flush();
      const can = () => (move === draftsApi.undo ? draft.view.can_undo : draft.view.can_redo);
      await draft.replace(async () => (can() ? move(draft.id) : draft.view));
    });
  }
}
customElements.define("ty-draft-editor", DraftEditor);
