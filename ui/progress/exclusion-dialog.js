import { oversightApi } from "../lib/api/oversight.js";
import { el, fill, form } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { button, field, submitButton, textInput } from "../parts/controls.js";
import { modal, setModalTitle } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { AttemptProgress, ExclusionRecord } from "../generated/api.js" */
/** @import { Person } from "./rows.js" */

/** Asks for the reason of an exclusion, or of taking one back, and records it. */
export class ExclusionDialog extends HTMLElement {
  #reason = textInput({ name: "reason", required: true, maxlength: 500 });
  #body = el("div");
  #problem = new ProblemNote();
  #dialog = modal("", this.#body);
  #onSaved;

  /** @param {() => unknown} onSaved */
  constructor(onSaved) {
    super();
    this.#onSaved = onSaved;
  }

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {string} study @param {Person} who @param {AttemptProgress} [attempt] */
  open(study, who, attempt) {
    const { excluded: takesBack, exclusions } = attempt ?? who;
    const subject = attempt ? `${who.code} on ${attempt.task}` : `all attempts of ${who.code}`;
    const request = {
      participant: who.id,
      attempt: attempt?.attempt ?? null,
      excluded: !takesBack,
    };
    const save = () =>
      this.#problem.guard(async () => {
        await oversightApi.exclude(study, { ...request, reason: this.#reason.value });
        this.#dialog.close();
        this.#onSaved();
      });
    const effect = takesBack
      ? "The record of both decisions is kept."
      : "The data is kept, but left out of every figure. Reports list the exclusion with its reason.";
    const cancel = button("Cancel", () => this.#dialog.close());
    const submit = submitButton(takesBack ? "Take it back" : "Exclude");

    setModalTitle(this.#dialog, takesBack ? `Count ${subject} again` : `Exclude ${subject}`);
    this.#reason.value = takesBack ? "" : (attempt?.flag?.why ?? "");
    this.#problem.clear();
    const parts = [
      el("p", { class: "muted" }, effect),
      exclusions.length > 0 && el("ol", {}, ...exclusions.map(pastDecision)),
      field("Reason", this.#reason),
      this.#problem,
      el("div", { class: "cluster progress-answers" }, cancel, submit),
    ];
    fill(this.#body, form(save, { class: "stack" }, ...parts));
    this.#dialog.showModal();
    this.#reason.focus();
  }
}
customElements.define("ty-exclusion-dialog", ExclusionDialog);

/** @param {ExclusionRecord} record */
function pastDecision({ excluded, reason, given_at_ms }) {
  const what = excluded ? "Excluded" : "Taken back";
  return el("li", { class: "progress-aside" }, `${what}, ${moment(given_at_ms)}: ${reason}`);
}
