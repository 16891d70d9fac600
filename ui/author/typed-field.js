/** @import { ProblemNote } from "../parts/problem-note.js" */

const LULL_MS = 400;

/** A text field that shows part of a draft. What was typed stays until the draft has it. */
export class TypedField {
  /** @type {WeakMap<Element, TypedField>} */
  static #byInput = new WeakMap();

  /** @param {Element} root */
  static allIn(root) {
    const inputs = [...root.querySelectorAll("input, textarea")];
    return inputs.flatMap((input) => TypedField.#byInput.get(input) ?? []);
  }

  /** The last text that was sent did not reach the draft. */
  refused = false;
  #input;
  #send;
  #problem;
  #timer = 0;
  /** Counts of the changes that were typed, sent, and acknowledged. */
  #typed = 0;
  #sent = 0;
  #stored = 0;
  #sending = Promise.resolve();
  /** The draft's text, as last told. */
  #text = "";

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} input
   * @param {(text: string) => Promise<unknown>} send @param {ProblemNote} problem
   * @param {{whenLeft?: boolean}} [options] `whenLeft` is for a text that is wrong until it is whole.
   */
  constructor(input, send, problem, { whenLeft = false } = {}) {
    TypedField.#byInput.set(input, this);
    this.#input = input;
    this.#send = send;
    this.#problem = problem;
    input.toggleAttribute("data-undone-by-draft", !whenLeft);
    input.addEventListener("input", () => {
      this.#typed++;
      this.refused = false;
      clearTimeout(this.#timer);
      if (!whenLeft) this.#timer = setTimeout(() => this.flush(), LULL_MS);
    });
    input.addEventListener("blur", () => this.refused || this.flush());
  }

  /** It holds text that the draft lacks. */
  get unsent() {
    return this.#stored !== this.#typed;
  }

  /** @param {string} text The draft's. */
  show(text) {
    // A field turns every line ending into \n.
    const shown = text.replace(/\r\n?/g, "\n");
    const input = this.#input;
    // The draft may have trimmed what is still being typed.
    const isTidied = document.activeElement === input && shown === this.#text;
    this.#text = shown;
    if (this.unsent || input.value === shown || (isTidied && sameWords(input.value, shown))) return;
    const { selectionStart, selectionEnd, scrollTop } = input;
    input.value = shown;
    if (document.activeElement === input) input.setSelectionRange(selectionStart, selectionEnd);
    input.scrollTop = scrollTop;
  }

  /** Gives up what was typed, for the draft's own text. */
  revert() {
    clearTimeout(this.#timer);
    this.#stored = this.#sent = this.#typed;
    this.refused = false;
    this.#problem.clear();
    this.#input.value = this.#text;
  }

  /** Sends what was typed now. A failure is shown beside the field. */
  flush() {
    clearTimeout(this.#timer);
    const typed = this.#typed;
    if (typed === this.#sent) return this.#sending;
    this.#sent = typed;
    const store = async () => {
      try {
        await this.#send(this.#input.value);
      } catch (error) {
        if (this.#sent === typed) this.#sent = this.#stored;
        this.refused = true;
        throw error;
      }
      this.refused = false;
      this.#stored = Math.max(this.#stored, typed);
    };
    this.#sending = this.#problem.guard(store, () => this.flush());
    return this.#sending;
  }
}

/** @param {string} a @param {string} b */
function sameWords(a, b) {
  return a.replace(/\s+/g, " ").trim() === b.replace(/\s+/g, " ").trim();
}
