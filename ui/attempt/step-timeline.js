import { el, fill } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { StepList } from "./step-list.js";
import { isNotable, markedLine, markSteps } from "./step-marks.js";
import { StepViewer } from "./step-viewer.js";

/** @import { AttemptNote } from "../generated/api.js" */
/** @import { MarkedStep, Replay } from "./step-marks.js" */

/** An attempt's steps, and the page as it was after the chosen one. */
export class StepTimeline extends HTMLElement {
  /** @type {MarkedStep[]} */
  #steps = [];
  #list;
  #viewer = new StepViewer();
  #onStep;

  /**
   * @param {(step: number | null) => unknown} onStep It is told the chosen step's number.
   * @param {string | null} [parameter] The step's name in the address, if it is kept there.
   */
  constructor(onStep, parameter = "step") {
    super();
    this.#list = new StepList(parameter, () => {
      this.#showChosen();
      this.scrollIntoView({ block: "nearest" });
    });
    this.#onStep = onStep;
  }

  connectedCallback() {
    const keys = el("span", { class: "key-hint" }, el("kbd", {}, "←"), el("kbd", {}, "→"));
    const head = el("header", {}, el("h2", {}, "Steps"), keys);
    this.classList.add("card");
    fill(this, el("div", { class: "step-column" }, head, this.#list), this.#viewer);
  }

  /**
   * @param {Replay} report @param {AttemptNote[]} notes
   * @param {number} [openAt] Given when the attempt is newly opened.
   */
  show(report, notes, openAt) {
    if (openAt !== undefined) this.#viewer.open(report);
    this.#steps = markSteps(report, notes);
    this.hidden = this.#steps.length === 0;
    this.#list.show(this.#steps, markedLine, openAt);
    this.#showChosen();
  }

  /** @param {number} step Its number. */
  goTo(step) {
    this.#list.choose(this.#steps.findIndex((marked) => marked.step.index === step));
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    handleKeys(event, {
      ArrowRight: () => this.#list.choose(this.#list.chosen + 1),
      ArrowLeft: () => this.#list.choose(this.#list.chosen - 1),
      J: () => this.#list.chooseNext(this.#steps.map(isNotable)),
      T: () => this.#viewer.toggle("tree"),
      R: () => this.#viewer.toggle("requests"),
      M: () => this.#viewer.toggle("calls"),
    });
  }

  #showChosen() {
    const marked = this.#steps.at(this.#list.chosen);
    this.#viewer.step = marked;
    this.#onStep(marked?.step.index ?? null);
  }
}
customElements.define("ty-step-timeline", StepTimeline);
