import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { Briefing } from "../generated/api.js" */

/** Whether agents are told that some tasks are impossible. It is saved as it is switched. */
export class BriefingSwitch extends HTMLElement {
  #problem = new ProblemNote();
  #tell = el("input", { type: "checkbox", name: "tell_impossible", onchange: () => this.#save() });
  #notice = el("p", { class: "muted" });

  connectedCallback() {
    const toggle = el(
      "label",
      { class: "toggle" },
      this.#tell,
      "Tell agents that some tasks cannot be done",
    );
    this.classList.add("stack");
    fill(this, this.#problem, toggle, this.#notice);
  }

  /** @returns {Promise<void>} */
  load() {
    return this.#problem.guard(
      async () => this.#show(await api.briefing()),
      () => this.load(),
    );
  }

  #save() {
    const choice = { tell_impossible: this.#tell.checked };
    this.#problem.guard(async () => {
      const saved = await api.saveBriefing(choice).catch((error) => {
        this.#tell.checked = !choice.tell_impossible;
        throw error;
      });
      this.#show(saved);
    });
  }

  /** @param {Briefing} briefing */
  #show({ tell_impossible, notice }) {
    this.#tell.checked = tell_impossible;
    this.#notice.hidden = !tell_impossible;
    this.#notice.textContent = `Each intent ends: “${notice}”`;
  }
}
customElements.define("ty-briefing-switch", BriefingSwitch);
