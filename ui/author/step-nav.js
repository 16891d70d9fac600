import { el, fill, setText } from "../lib/dom.js";
import { icon } from "../parts/icons.js";
import { STEP_NAMES, STEPS } from "./progress.js";

/** @import { Standing } from "./progress.js" */
/** @import { StepName } from "./workbench.js" */

const MARKS = /** @type {const} */ ({ done: "tick", caution: "warning", failed: "close" });

/** The steps and their state: a list beside the form, or a strip above it when room is short. */
export class StepNav extends HTMLElement {
  #steps;

  /** @param {(step: StepName) => unknown} show */
  constructor(show) {
    super();
    this.#steps = STEP_NAMES.map((name, at) => {
      const [mark, words] = [el("span", { class: "step-mark" }), el("small")];
      const attributes = { type: "button", "data-step": name, onclick: () => show(name) };
      const control = el("button", attributes, mark, el("b", {}, STEPS[name].label), words);
      return { name, number: at + 1, control, mark, words };
    });
    const controls = this.#steps.map(({ control }) => control);
    this.append(el("nav", { "aria-label": "Steps of the task" }, ...controls));
  }

  /** @param {StepName} current @param {StepName[]} open @param {Record<StepName, Standing>} standings */
  draw(current, open, standings) {
    for (const { name, number, control, mark, words } of this.#steps) {
      const { state, words: text } = standings[name];
      control.disabled = !open.includes(name);
      control.title = `${text || STEPS[name].title} (Alt+${number})`;
      control.setAttribute("aria-current", name === current ? "step" : "false");
      setText(words, text);
      if (control.dataset.state === state) continue;
      control.dataset.state = state;
      const plain = name === "text" ? icon("file") : String(number);
      fill(mark, state === "todo" ? plain : icon(MARKS[state]));
    }
  }
}
customElements.define("ty-step-nav", StepNav);
