import { el, fill } from "../lib/dom.js";
import { field } from "../parts/controls.js";

/** @import { Finish } from "../generated/api.js" */

/** An answer in free text, or the reason why there is none. */
export class PlainFields extends HTMLElement {
  #declaring = false;
  #answer = el("textarea", {
    name: "answer",
    rows: 2,
    spellcheck: "false",
    placeholder: "If the task asks for one",
  });
  #reason = el("textarea", { name: "reason", rows: 2, placeholder: "Optional" });

  /** @param {string} draft */
  constructor(draft) {
    super();
    this.#answer.value = draft;
  }

  get declaring() {
    return this.#declaring;
  }

  set declaring(declaring) {
    this.#declaring = declaring;
    fill(this, field(declaring ? "Why can't it be done?" : "Your answer", this.#shown));
  }

  get draft() {
    return this.#answer.value;
  }

  /** @returns {Finish} */
  finish() {
    if (this.#declaring) return { how: "infeasible", reason: this.#reason.value };
    return { how: "answer", answer: this.draft };
  }

  focus() {
    this.#shown.focus();
  }

  get #shown() {
    return this.#declaring ? this.#reason : this.#answer;
  }
}
customElements.define("ty-plain-fields", PlainFields);
