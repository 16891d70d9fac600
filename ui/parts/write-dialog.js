import { el, fill, form } from "../lib/dom.js";
import { field, submitButton, textInput } from "./controls.js";
import { loading, modal } from "./pieces.js";
import { ProblemNote } from "./problem-note.js";

/** Asks for a path, has a file written there, and says how that went. */
export class WriteDialog extends HTMLElement {
  #path = textInput({ name: "path", required: true });
  #submit = submitButton("Export");
  #outcome = el("div", { role: "status" });
  #problem = new ProblemNote();
  /** @type {((path: string) => Promise<Node>) | undefined} */
  #write;
  #dialog;

  /** @param {string} title @param {string} about */
  constructor(title, about) {
    super();
    this.#dialog = modal(
      title,
      form(
        () => this.#save(),
        { class: "stack" },
        el("p", { class: "muted" }, about),
        el("div", { class: "path-row" }, field("Save as", this.#path), this.#submit),
        this.#problem,
        this.#outcome,
      ),
    );
  }

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /**
   * @param {{name: string, ending: string, action?: string}} offer The file to suggest.
   * @param {(path: string) => Promise<Node>} write Gives what to say of the written file.
   */
  ask({ name, ending, action = "Export" }, write) {
    const stem = [...name.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 40).join("");
    this.#write = write;
    this.#path.value = `~/${stem}${ending}`;
    this.#submit.textContent = action;
    this.#problem.clear();
    fill(this.#outcome);
    this.#dialog.showModal();
    this.#path.focus();
  }

  async #save() {
    this.#submit.disabled = true;
    fill(this.#outcome, loading("Writing…"));
    await this.#problem.guard(async () => {
      fill(this.#outcome, await this.#write?.(this.#path.value.trim()));
    });
    this.#outcome.querySelector(".loading")?.remove();
    this.#submit.disabled = false;
    this.#path.focus();
  }
}
