import { el, fill, setText } from "../lib/dom.js";
import { iconButton, textInput } from "../parts/controls.js";
import { readingsOf } from "./readings.js";

/** One value of an answer, perhaps with a name. Beside it stands how it is read. */
export class ValueRow extends HTMLElement {
  nameInput = textInput({ name: "field", "aria-label": "Field name", placeholder: "Name" });
  input = textInput({
    name: "value",
    "aria-label": "Value",
    placeholder: "Value",
    oninput: () => this.#read(),
  });
  /** The reading that the person chose over the likeliest. */
  #chosen = "";
  #kind = el("button", {
    type: "button",
    class: "value-kind",
    onclick: () => this.#readOtherwise(),
  });

  /** @param {boolean} named @param {(row: ValueRow) => void} onRemove */
  constructor(named, onRemove) {
    super();
    this.named = named;
    const remove = iconButton("close", "Remove", () => onRemove(this), "Backspace when empty");
    // Tab goes from one thing to type to the next.
    remove.tabIndex = -1;
    const value = el("span", { class: "value-box" }, this.input, this.#kind);
    fill(this, named && this.nameInput, value, remove);
    this.#read();
  }

  get name() {
    return this.nameInput.value.trim();
  }

  get isBlank() {
    return this.input.value.trim() === "";
  }

  get value() {
    return this.#reading().value;
  }

  set value(value) {
    this.input.value = typeof value === "string" ? value : JSON.stringify(value);
    this.#chosen = typeof value === "string" ? "text" : "";
    if (readingsOf(this.input.value)[0].kind === "text") this.#chosen = "";
    this.#read();
  }

  /** At the first thing that is still to be typed. */
  focus() {
    (this.named && !this.name ? this.nameInput : this.input).focus();
  }

  #reading(step = 0) {
    const all = readingsOf(this.input.value);
    const chosen = all.findIndex(({ kind }) => kind === this.#chosen);
    return all[(Math.max(chosen, 0) + step) % all.length];
  }

  #read() {
    if (this.isBlank) this.#chosen = "";
    const [now, other] = [this.#reading(), this.#reading(1)];
    const hint = now.kind === other.kind ? "" : `. Press to send it as ${other.kind}`;
    setText(this.#kind, now.kind);
    this.#kind.title = `Sent as ${JSON.stringify(now.value)}${hint}`;
    this.#kind.disabled = !hint;
    this.#kind.hidden = this.isBlank;
  }

  #readOtherwise() {
    this.#chosen = this.#reading(1).kind;
    this.#read();
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
customElements.define("ty-value-row", ValueRow);
