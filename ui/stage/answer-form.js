import { api } from "../lib/api.js";
import { el, fill, form } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { request } from "../lib/requests.js";
import { button, submitButton } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { PlainFields } from "./plain-fields.js";
import { ResponseFields } from "./response-fields.js";

/** @import { Finish } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** A person's answer, and the three ways to end. The two that discard the answer ask first. */
export class AnswerForm extends HTMLElement {
  #attempt = "";
  #problem = new ProblemNote();
  /** @type {PlainFields | ResponseFields} */
  #fields = new PlainFields("");
  #cannot = button("This can't be done", () => this.#show(this.#declaring, this.#fields));
  #giveUp = button("Give up", () => this.#show(this.#leaving, this.#keepGoing), { look: "quiet" });
  #keepGoing = button("Keep going", () => this.#show(this.#answering, this.#giveUp));

  #answering = this.#ending(
    () => this.#fields.finish(),
    el("div", { class: "endings" }, submitButton("Finish"), this.#cannot),
    this.#giveUp,
  );
  #declaring = this.#ending(
    () => this.#fields.finish(),
    el(
      "div",
      { class: "endings" },
      submitButton("Finish: it can't be done"),
      button("Back", () => this.#show(this.#answering, this.#cannot)),
    ),
  );
  #leaving = this.#ending(
    () => ({ how: "abandon" }),
    el("p", {}, "Give up on this task? It ends here, and is recorded as given up."),
    submitButton("Yes, give up", "danger"),
    this.#keepGoing,
  );

  connectedCallback() {
    fill(this, this.#problem, this.#answering, this.#declaring, this.#leaving);
  }

  /**
   * Later drafts from the server are echoes, and are never put back.
   * @param {string} attempt @param {string} draft @param {boolean} wantsResponse
   */
  begin(attempt, draft, wantsResponse) {
    this.#attempt = attempt;
    this.#fields.remove();
    this.#fields = wantsResponse ? new ResponseFields(draft) : new PlainFields(draft);
    this.#fields.addEventListener("input", () => this.#saveDraft());
    this.#problem.clear();
    this.#show(this.#fields.declaring ? this.#declaring : this.#answering);
  }

  #saveDraft = oneAtATime(() =>
    this.#problem.guard(
      () => api.saveDraft(this.#attempt, { answer: this.#fields.draft }),
      () => this.#saveDraft(),
    ),
  );

  /** @param {() => Finish | null} finish @param {Child[]} children @returns {HTMLFormElement} */
  #ending(finish, ...children) {
    const submit = () => {
      const how = finish();
      if (how) request(this, "finish", how);
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, {
        "Ctrl+Enter": submit,
        Escape: () => this.#show(this.#answering, this.#fields),
      });
    return form(submit, { onkeydown }, ...children);
  }

  /** @param {HTMLFormElement} shown @param {HTMLElement} [focus] */
  #show(shown, focus) {
    for (const each of [this.#answering, this.#declaring, this.#leaving]) {
      each.hidden = each !== shown;
    }
    if (shown !== this.#leaving) {
      const draft = this.#fields.draft;
      this.#fields.declaring = shown === this.#declaring;
      shown.prepend(this.#fields);
      if (this.#fields.draft !== draft) this.#saveDraft();
    }
    focus?.focus();
  }
}
customElements.define("ty-answer-form", AnswerForm);
