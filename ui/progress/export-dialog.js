import { oversightApi } from "../lib/api/oversight.js";
import { el, fill, form } from "../lib/dom.js";
import { bytes, counted } from "../lib/format.js";
import { field, submitButton, textInput } from "../parts/controls.js";
import { loading, modal } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { ExportedResults, StudyProgress } from "../generated/api.js" */

const ABOUT =
  "One file with this study's participants, attempts, screenshots and runs, to merge on another machine. A later withdrawal cannot reach it, so delete it once it is merged.";

/** Writes a study's results file. */
export class ExportDialog extends HTMLElement {
  #study = "";
  #path = textInput({ name: "path", required: true });
  #submit = submitButton("Export");
  #outcome = el("div", { role: "status" });
  #problem = new ProblemNote();
  #dialog = modal(
    "Export results",
    form(
      () => this.#write(),
      { class: "stack" },
      el("p", { class: "muted" }, ABOUT),
      el("div", { class: "progress-path" }, field("Save as", this.#path), this.#submit),
      this.#problem,
      this.#outcome,
    ),
  );

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {Pick<StudyProgress, "study" | "name">} progress */
  open({ study, name }) {
    // With the time, so that the files of several machines can share a folder.
    const now = new Date().toISOString().slice(0, 19).replace(/[T:]/g, "-");
    this.#study = study;
    this.#path.value = `~/${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${now}.zip`;
    this.#problem.clear();
    fill(this.#outcome);
    this.#dialog.showModal();
    this.#path.focus();
  }

  async #write() {
    this.#submit.disabled = true;
    fill(this.#outcome, loading("Writing…"));
    await this.#problem.guard(async () => {
      const exported = await oversightApi.exportResults(this.#study, this.#path.value.trim());
      fill(this.#outcome, written(exported));
    });
    this.#outcome.querySelector(".loading")?.remove();
    this.#submit.disabled = false;
  }
}
customElements.define("ty-export-results-dialog", ExportDialog);

/** @param {ExportedResults} exported */
function written({ path, bytes: size, participants, attempts, still_running }) {
  const content = `${counted(participants, "participant")} and ${counted(attempts, "attempt")}`;
  const running = still_running > 0 && ` ${counted(still_running, "attempt")} had not ended.`;
  return el("p", {}, `Wrote ${content} to `, el("code", {}, path), ` (${bytes(size)}).`, running);
}
