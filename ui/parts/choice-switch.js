import { el, setText, syncList } from "../lib/dom.js";

let groups = 0;

/** A row of radio buttons, of which one is chosen. */
export class ChoiceSwitch extends HTMLElement {
  #group = `choice-${groups++}`;
  #label;
  #onChoose;

  /**
   * @param {string} label @param {Record<string, string>} options Labels by value.
   * @param {(value: string) => unknown} onChoose
   */
  constructor(label, options, onChoose) {
    super();
    this.#label = label;
    this.#onChoose = onChoose;
    this.options = options;
  }

  connectedCallback() {
    this.setAttribute("role", "radiogroup");
    this.setAttribute("aria-label", this.#label);
  }

  /** @param {Record<string, string>} options */
  set options(options) {
    syncList(
      this,
      Object.entries(options),
      ([value]) => value,
      ([value, label]) => {
        const onchange = () => this.#onChoose(value);
        const radio = el("input", { type: "radio", name: this.#group, value, onchange });
        return el("label", {}, radio, label);
      },
    );
  }

  /** A figure after each label. @param {Partial<Record<string, number>>} counts By value; 0 if absent. */
  set counts(counts) {
    for (const radio of this.querySelectorAll("input")) {
      const label = /** @type {HTMLElement} */ (radio.parentElement);
      const count =
        label.querySelector("span") ?? label.appendChild(el("span", { class: "count" }));
      setText(count, ` ${(counts[radio.value] ?? 0).toLocaleString("en")}`);
    }
  }

  get value() {
    return [...this.querySelectorAll("input")].find((radio) => radio.checked)?.value ?? "";
  }

  set value(value) {
    for (const radio of this.querySelectorAll("input")) radio.checked = radio.value === value;
  }
}
customElements.define("ty-choice-switch", ChoiceSwitch);
