import { reportsApi } from "../lib/api/reports.js";
import { RequestFailed } from "../lib/api.js";
import { el, fill, form } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { button, field, submitButton, textInput } from "../parts/controls.js";
import { loading, modal, setModalTitle } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

const KINDS = {
  file: {
    title: "Save the report",
    about: "One HTML file with the charts and the methods, which any browser opens and prints.",
    ending: "report.html",
  },
  tables: {
    title: "Save the tables",
    about: "A folder with every table, and a row for each attempt, as CSV, JSON Lines and LaTeX.",
    ending: "tables",
  },
};

const CARE =
  "Participants' codes and background answers are in it, and a later withdrawal cannot reach it.";

/** Has Tiltyard write the files, since the window has no downloads. */
export class SaveDialog extends HTMLElement {
  /** @type {keyof typeof KINDS} */
  #what = "file";
  #subject = new URLSearchParams();
  #about = el("p", { class: "muted" });
  #path = textInput({ name: "path", required: true, oninput: () => this.#problem.clear() });
  #submit = submitButton("Save");
  #outcome = el("div", { role: "status" });
  #problem = new ProblemNote();
  #dialog = modal(
    "",
    form(
      () => this.#save(false),
      { class: "stack" },
      this.#about,
      el("div", { class: "report-path" }, field("Save as", this.#path), this.#submit),
      this.#problem,
      this.#outcome,
    ),
  );

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {keyof typeof KINDS} what @param {URLSearchParams} subject @param {string} name */
  open(what, subject, name) {
    const { title, about, ending } = KINDS[what];
    const stem = [...name.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 40).join("");
    this.#what = what;
    this.#subject = subject;
    this.#path.value = `~/${stem}-${ending}`;
    this.#about.textContent = `${about} ${CARE}`;
    setModalTitle(this.#dialog, title);
    this.#problem.clear();
    fill(this.#outcome);
    this.#dialog.showModal();
    this.#path.focus();
  }

  /** @param {boolean} replace */
  async #save(replace) {
    this.#submit.disabled = true;
    this.#problem.clear();
    fill(this.#outcome, loading("Writing…"));
    try {
      const request = { path: this.#path.value.trim(), replace };
      const { path, files } = await reportsApi.save(this.#what, this.#subject, request);
      const written = files === 1 ? "Wrote " : `Wrote ${counted(files, "file")} to `;
      fill(this.#outcome, el("p", {}, written, el("code", {}, path)));
    } catch (error) {
      const isTaken = !replace && error instanceof RequestFailed && error.status === 409;
      const anyway = button("Replace", () => this.#save(true), { look: "quiet" });
      this.#problem.show(error, undefined, isTaken && anyway);
      fill(this.#outcome);
    }
    this.#submit.disabled = false;
    this.#path.focus();
  }
}
customElements.define("ty-save-report-dialog", SaveDialog);
