import { el, fill } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { textInput } from "../parts/controls.js";

/** @typedef {[label: string, run: () => unknown]} Command */

/** Finds a command by its words. */
export class CommandDialog extends HTMLElement {
  /** @type {Command[]} */
  #commands = [];
  #chosen = 0;
  #list = el("div", { id: "commands", role: "listbox" });
  #input = textInput({
    role: "combobox",
    placeholder: "Find a command",
    "aria-label": "Find a command",
    "aria-controls": "commands",
    "aria-expanded": "true",
    oninput: () => this.#choose(0),
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, {
        ArrowDown: () => this.#choose(this.#chosen + 1),
        ArrowUp: () => this.#choose(this.#chosen - 1),
        Enter: () => this.#run(this.#chosen),
      }),
  });
  dialog = el("dialog", { "aria-label": "Commands" }, this.#input, this.#list);

  connectedCallback() {
    fill(this, this.dialog);
  }

  /** @param {Command[]} commands */
  set commands(commands) {
    this.#commands = commands;
    this.#input.value = "";
    this.#choose(0);
  }

  #matches() {
    const words = this.#input.value.toLowerCase().split(/\s+/);
    return this.#commands.filter(([label]) => words.every((w) => label.toLowerCase().includes(w)));
  }

  /** @param {number} index */
  #choose(index) {
    const matches = this.#matches();
    this.#chosen = Math.max(0, Math.min(index, matches.length - 1));
    const options = matches.map(([label], at) => {
      const state = { id: `command-${at}`, "aria-selected": String(at === this.#chosen) };
      return el("div", { role: "option", ...state, onclick: () => this.#run(at) }, label);
    });
    fill(
      this.#list,
      ...options,
      !matches.length && el("p", { class: "muted" }, "No such command."),
    );
    this.#input.setAttribute("aria-activedescendant", `command-${this.#chosen}`);
    options[this.#chosen]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} index */
  #run(index) {
    const command = this.#matches()[index];
    if (!command) return;
    this.dialog.close();
    command[1]();
  }
}
customElements.define("ty-command-dialog", CommandDialog);
