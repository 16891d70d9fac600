import { api } from "../lib/api.js";
import { el, fill, form } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { request } from "../lib/requests.js";
import { button, field, submitButton } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { Finish } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** A person's answer, and the three ways to end. The two that discard the answer ask first. */
export class AnswerForm extends HTMLElement {
  #attempt = "";
  #problem = new ProblemNote();
  #answer = el("textarea", {
    name: "answer",
    rows: 2,
    spellcheck: "false",
    placeholder: "If the task asks for one",
    oninput: () => this.#saveDraft(),
  });
  #reason = el("textarea", { name: "reason", rows: 2, placeholder: "Optional" });
  #cannot = button("This can't be done", () => this.#show(this.#declaring, this.#reason));
  #giveUp = button("Give up", () => this.#show(this.#leaving, this.#keepGoing), { look: "quiet" });
  #keepGoing = button("Keep going", () => this.#show(this.#answering, this.#giveUp));

  #answering = this.#ending(
    () => ({ how: "answer", answer: this.#answer.value }),
    field("Your answer", this.#answer),
    el("div", { class: "endings" }, submitButton("Finish"), this.#cannot),
    this.#giveUp,
  );
  #declaring = this.#ending(
    () => ({ how: "infeasible", reason: this.#reason.value }),
    field("Why can't it be done?", this.#reason),
    submitButton("Finish: it can't be done"),
    button("Back", () => this.#show(this.#answering, this.#cannot)),
  );
  #leaving = this.#ending(
    () => ({ how: "abandon" }),
    el("p", {}, "Give up on this task? The attempt is kept in the history as abandoned."),
    submitButton("Yes, give up", "danger"),
    this.#keepGoing,
  );

  connectedCallback() {
    fill(this, this.#problem, this.#answering, this.#declaring, this.#leaving);
  }

  /** Later drafts from the server are echoes, and are never put back. @param {string} attempt @param {string} draft */
  begin(attempt, draft) {
    this.#attempt = attempt;
    this.#answer.value = draft;
    this.#reason.value = "";
    this.#problem.clear();
    this.#show(this.#answering);
  }

  #saveDraft = oneAtATime(() =>
    this.#problem.guard(
      () => api.saveDraft(this.#attempt, { answer: this.#answer.value }),
      () => this.#saveDraft(),
    ),
  );

  /** @param {() => Finish} finish @param {Child[]} children @returns {HTMLFormElement} */
  #ending(finish, ...children) {
    const submit = () => request(this, "finish", finish());
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, {
        "Ctrl+Enter": submit,
        Escape: () => this.#show(this.#answering, this.#answer),
      });
    return form(submit, { onkeydown }, ...children);
  }

  /** @param {HTMLFormElement} shown @param {HTMLElement} [focus] */
  #show(shown, focus) {
    for (const each of [this.#answering, this.#declaring, this.#leaving]) {
      each.hidden = each !== shown;
    }
    focus?.focus();
  }
}
customElements.define("ty-answer-form", AnswerForm);
