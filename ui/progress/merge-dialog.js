import { oversightApi } from "../lib/api/oversight.js";
import { el, fill, form } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { button, submitButton, textInput } from "../parts/controls.js";
import { loading, modal } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { MergedSource, MergeReport, SharedCode } from "../generated/api.js" */

const ABOUT =
  "Adds what another machine recorded, and leaves the source as it is. The order does not matter, and merging something twice does no harm.";

/** Merges results files or a data folder. It asks first if that would erase someone here. */
export class MergeDialog extends HTMLElement {
  #files = el("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => this.#mergeFiles(),
  });
  #choose = button("Choose results files…", () => this.#files.click(), { icon: "file" });
  #path = textInput({
    name: "path",
    required: true,
    placeholder: "Or the path of a data folder or a file",
    "aria-label": "Path of a data folder or a results file",
  });
  #choices = el(
    "fieldset",
    { class: "cluster" },
    this.#choose,
    form(
      () => this.#mergeAll([this.#path.value.trim()]),
      { class: "path-row spacer" },
      this.#path,
      submitButton("Merge"),
    ),
    this.#files,
  );
  #outcome = el("div", { class: "merge-outcome", role: "status" });
  #problem = new ProblemNote();
  #confirm = new ConfirmDialog();
  #dialog = modal(
    "Merge results",
    el(
      "div",
      { class: "stack" },
      el("p", { class: "muted" }, ABOUT),
      this.#choices,
      this.#outcome,
      this.#problem,
    ),
  );
  #onMerged;

  /** @param {() => unknown} onMerged */
  constructor(onMerged) {
    super();
    this.#onMerged = onMerged;
  }

  connectedCallback() {
    fill(this, this.#dialog, this.#confirm);
  }

  open() {
    if (!this.#choices.disabled) {
      this.#problem.clear();
      fill(this.#outcome);
    }
    this.#dialog.showModal();
    this.#choose.focus();
  }

  async #mergeFiles() {
    await this.#mergeAll([...(this.#files.files ?? [])]);
    // So that the same file can be chosen again.
    this.#files.value = "";
  }

  /** @param {(File | string)[]} sources */
  async #mergeAll(sources) {
    const [focused, busy] = [document.activeElement, loading("Merging…")];
    this.#choices.disabled = true;
    this.#problem.clear();
    fill(this.#outcome, busy);
    await this.#problem.guard(async () => {
      for (const source of sources) busy.before(...(await this.#merge(source)));
    });
    busy.remove();
    this.#choices.disabled = false;
    if (focused instanceof HTMLElement) focused.focus();
  }

  /** @param {File | string} source */
  async #merge(source) {
    const { erased, sources } = await oversightApi.merge(source, true);
    const title = `Erase ${counted(erased, "participant")} here?`;
    const text = `They withdrew, according to ${sources[0].source}. Merging it erases them from this data folder too, for good.`;
    const question = { title, text, yes: "Merge and erase", look: /** @type {const} */ ("danger") };
    if (erased > 0 && !(await this.#confirm.ask(question))) {
      return [el("p", {}, `${sources[0].source} was not merged.`)];
    }
    const report = await oversightApi.merge(source, false);
    this.#onMerged();
    const warn = (/** @type {string} */ line) => el("p", { class: "progress-caution" }, line);
    return [...report.sources.map(added), ...cautions(report).map(warn)];
  }
}
customElements.define("ty-merge-dialog", MergeDialog);

/** @param {MergedSource} merged */
function added(merged) {
  /** @type {[number, string][]} */
  const counts = [
    [merged.participants, "participant"],
    [merged.runs, "run"],
    [merged.attempts, "attempt"],
    [merged.updated_attempts, "updated attempt"],
    [merged.rulings, "ruling"],
    [merged.notes, "note"],
    [merged.exclusions, "exclusion record"],
    [merged.withdrawals, "withdrawal"],
    [merged.imports, "import"],
    [merged.studies, "study design"],
  ];
  const parts = counts.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  const what = parts.join(", ") || (merged.changed ? "details of what was here" : "nothing new");
  return el("p", {}, el("code", {}, merged.source), `: ${what}.`);
}

/** @param {MergeReport} report */
function cautions({ sources: [source], erased, shared_codes, warnings }) {
  const { still_running: running, still_holds_withdrawn: held } = source;
  const lines = [
    erased > 0 && `Erased ${counted(erased, "participant")} here, who withdrew on another machine.`,
    running > 0 &&
      `It has ${counted(running, "attempt")} with no end yet, counted as interrupted until you merge it again.`,
    held > 0 &&
      `It still holds ${counted(held, "participant")} who withdrew, and who stayed out. Delete it, or merge this folder into it.`,
    ...shared_codes.map(sharedCode),
    ...warnings,
  ];
  return lines.filter((line) => line !== false);
}

/** @param {SharedCode} shared */
function sharedCode({ study, code, participants, withdrawn }) {
  const advice = withdrawn
    ? "One withdrew. If they are one person, withdraw the rest."
    : "All are kept. If they are one person, exclude the later.";
  return `${participants.length + withdrawn} sessions of “${study}” began with ${code}. ${advice}`;
}
