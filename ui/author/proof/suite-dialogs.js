// What the suite table asks: which suite, and who attempts a task.

import { api } from "../../lib/api.js";
import { el, fill, form } from "../../lib/dom.js";
import { suiteTitle } from "../../lib/format.js";
import { button, field, submitButton, textInput } from "../../parts/controls.js";
import { loading, modal } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint } from "../pieces.js";

/** @import { StandingRow, SuitePlace } from "../../generated/api.js" */

export const OWN_FOLDER = "Your folder";

export class PlaceDialog extends HTMLElement {
  #known = el("div", { class: "cluster" });
  #source = textInput({ name: "source", placeholder: "/path/to/tasks" });
  #seed = textInput({ name: "seed", inputmode: "numeric", pattern: "[0-9]*", size: 8 });
  #state = el("div");
  #problem = new ProblemNote();
  #dialog;
  #choose;

  /** @param {(place: SuitePlace) => Promise<unknown>} choose It rejects if that cannot be read. */
  constructor(choose) {
    super();
    this.#choose = choose;
    const fields = [field("A folder, a file or a pack", this.#source), field("Seed", this.#seed)];
    const typed = form(
      () => this.#open(this.#source.value),
      { class: "path-row" },
      ...fields,
      submitButton("Show"),
    );
    const body = el("div", { class: "stack" }, this.#known, typed, this.#state, this.#problem);
    this.#dialog = this.appendChild(modal("Choose the tasks to show", body));
  }

  /** @param {SuitePlace} place */
  async show({ source, seed }) {
    // Without the known suites, a path can still be typed.
    const { sources = [] } = (await api.status().catch(() => null)) ?? {};
    const choice = (/** @type {string} */ it) =>
      button(it ? suiteTitle(it) : OWN_FOLDER, () => this.#open(it), { title: it });
    fill(this.#known, ...["", ...sources].map(choice));
    [this.#source.value, this.#seed.value] = [source, seed];
    this.#problem.clear();
    this.#dialog.showModal();
  }

  /** @param {string} source */
  async #open(source) {
    fill(this.#state, loading("Reading the tasks…"));
    await this.#problem.guard(async () => {
      await this.#choose({ source: source.trim(), seed: this.#seed.value.trim() });
      this.#dialog.close();
    });
    fill(this.#state);
  }
}
customElements.define("ty-place-dialog", PlaceDialog);

export class BlindDialog extends HTMLElement {
  /** @type {StandingRow | undefined} */
  #row;
  #intent = el("p", { class: "intent" });
  #person = textInput({ name: "person", required: true, autofocus: true });
  #authors = el("div");
  #problem = new ProblemNote();
  #dialog;

  /** @param {(task: string, person: string) => unknown} begin */
  constructor(begin) {
    super();
    const submit = () => {
      const person = this.#person.value.trim();
      if (this.#row?.authors.some((name) => name.toLowerCase() === person.toLowerCase())) {
        return this.#problem.show(`${person} wrote or proved this task. Ask another person.`);
      }
      this.#dialog.close();
      if (this.#row) begin(this.#row.id, person);
    };
    const who = form(
      submit,
      { class: "path-row" },
      field("Who attempts it?", this.#person),
      submitButton("Begin"),
    );
    const body = el("div", { class: "stack" }, this.#intent, who, this.#authors, this.#problem);
    this.#dialog = this.appendChild(modal("Attempt it blind", body));
  }

  /** @param {StandingRow} row */
  show(row) {
    this.#row = row;
    this.#intent.textContent = row.intent;
    const whom = row.authors.length > 0 ? row.authors.join(" or ") : "its author";
    const stored =
      "The checks stay hidden until the end, and the attempt goes into the history under this name.";
    fill(this.#authors, hint(`Hand the window to someone other than ${whom}. ${stored}`));
    this.#problem.clear();
    this.#dialog.showModal();
  }
}
customElements.define("ty-blind-dialog", BlindDialog);
