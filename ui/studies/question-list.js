import { el, fill } from "../lib/dom.js";
import { button, field, iconButton, textInput } from "../parts/controls.js";

/** @import { BackgroundQuestion } from "../generated/api.js" */

/** The background questions, to edit. A change sends `input`. */
export class QuestionList extends HTMLElement {
  #rows = el("div", { class: "stack" });

  connectedCallback() {
    fill(
      this,
      this.#rows,
      button("Add a question", () => this.#add(), { icon: "plus" }),
    );
  }

  /** @returns {BackgroundQuestion[]} */
  get value() {
    return [...this.#rows.children].map((row) => {
      const id = row.querySelector("input")?.value ?? "";
      const [text, choices] = [...row.querySelectorAll("textarea")].map(({ value }) => value);
      return { id, text, choices: choices.split("\n").filter((choice) => choice.trim()) };
    });
  }

  set value(questions) {
    fill(this.#rows, ...questions.map((question) => this.#row(question)));
  }

  #add() {
    const taken = this.value.map(({ id }) => id);
    let number = taken.length + 1;
    while (taken.includes(`question_${number}`)) number++;
    const row = this.#row({ id: `question_${number}`, text: "", choices: [] });
    this.#rows.append(row);
    row.querySelector("textarea")?.focus();
    this.#changed();
  }

  /** @param {BackgroundQuestion} question */
  #row({ id, text, choices }) {
    const remove = () => {
      row.remove();
      this.querySelector("button")?.focus();
      this.#changed();
    };
    const placeholder = "None, for a free answer";
    const row = el(
      "div",
      { class: "study-question" },
      field("Question", el("textarea", { rows: 3 }, text)),
      field("Choices, one a line", el("textarea", { rows: 3, placeholder }, choices.join("\n"))),
      field("Name in tables", textInput({ value: id })),
      iconButton("remove", "Remove the question", remove),
    );
    return row;
  }

  #changed() {
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
customElements.define("ty-question-list", QuestionList);
