import { studiesApi } from "../lib/api/studies.js";
import { el, fill, form } from "../lib/dom.js";
import { field, submitButton, textInput } from "../parts/controls.js";
import { loading, modal } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { StudyEntry } from "../generated/api.js" */

const ABOUT =
  "One file with the protocol and no results, to import on each machine. Exporting freezes the study, so that all copies stay the same.";

/** Writes a study out for other machines. */
export class StudyExportDialog extends HTMLElement {
  #study = "";
  #path = textInput({ name: "path", required: true });
  #submit = submitButton("Freeze and export");
  #outcome = el("div", { role: "status" });
  #problem = new ProblemNote();
  #dialog = modal(
    "Export the study",
    form(
      () => this.#write(),
      { class: "stack" },
      el("p", { class: "muted" }, ABOUT),
      el("div", { class: "study-path" }, field("Save as", this.#path), this.#submit),
      this.#problem,
      this.#outcome,
    ),
  );

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {StudyEntry} study */
  open({ id, name, frozen_at_ms }) {
    const stem = [...name.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 40).join("");
    this.#study = id;
    this.#path.value = `~/${stem}.study.json`;
    this.#submit.textContent = frozen_at_ms === null ? "Freeze and export" : "Export";
    this.#problem.clear();
    fill(this.#outcome);
    this.#dialog.showModal();
    this.#path.focus();
  }

  async #write() {
    this.#submit.disabled = true;
    fill(this.#outcome, loading("Writing…"));
    await this.#problem.guard(async () => {
      const { path } = await studiesApi.export(this.#study, this.#path.value.trim());
      fill(this.#outcome, el("p", {}, "Wrote ", el("code", {}, path)));
    });
    this.#outcome.querySelector(".loading")?.remove();
    this.#submit.disabled = false;
    this.#path.focus();
  }
}
customElements.define("ty-study-export-dialog", StudyExportDialog);
