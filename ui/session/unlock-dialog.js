import { sessionApi } from "../lib/api/session.js";
import { el, fill, form } from "../lib/dom.js";
import { field, submitButton } from "../parts/controls.js";
import { modal } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { actions, passphraseInput } from "./pieces.js";

/** The operator's way back to the other pages. */
export class UnlockDialog extends HTMLElement {
  #study = "";
  #passphrase = passphraseInput("passphrase");
  #consequence = el("p", { class: "muted" });
  #problem = new ProblemNote();
  #fields = el(
    "fieldset",
    { class: "stack" },
    field("The operator's passphrase", this.#passphrase),
    this.#consequence,
    this.#problem,
    actions(submitButton("Unlock")),
  );
  #dialog = modal(
    "Leave the kiosk",
    form(() => this.#unlock(), {}, this.#fields),
  );

  connectedCallback() {
    fill(this, this.#dialog);
    this.#dialog.addEventListener("close", () => {
      this.#passphrase.value = "";
    });
  }

  /** @param {string} study Empty if it is not known. @param {boolean} hasTask */
  open(study, hasTask) {
    this.#study = study;
    this.#consequence.textContent = hasTask
      ? "The open task will be kept as interrupted. The session can be resumed by its code."
      : "A session that is not finished can be resumed by its code.";
    this.#problem.clear();
    this.#dialog.showModal();
    this.#passphrase.focus();
  }

  async #unlock() {
    this.#fields.disabled = true;
    await this.#problem.guard(async () => {
      await sessionApi.unlock(this.#passphrase.value);
      location.replace(this.#study ? `#/progress/${this.#study}` : "#/studies");
      location.reload();
    });
    this.#fields.disabled = false;
    this.#passphrase.value = "";
    this.#passphrase.focus();
  }
}
customElements.define("ty-unlock-dialog", UnlockDialog);
