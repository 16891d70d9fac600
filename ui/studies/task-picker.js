import { el, fill } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { field, iconButton, textInput } from "../parts/controls.js";

/** @import { OfferedTask } from "../generated/api.js" */

const MOST_SUGGESTED = 6;

/** Some of a suite's tasks, found by their words or pasted as ids. A change sends `input`. */
export class TaskPicker extends HTMLElement {
  /** @type {string[]} */
  #ids = [];
  /** @type {OfferedTask[]} */
  #offered = [];
  #label;
  #search;
  #suggested = el("div", { class: "study-suggestions" });
  #chosen = el("ul", { class: "study-chosen" });

  /** @param {string} label @param {string} name */
  constructor(label, name) {
    super();
    this.#label = label;
    this.#search = textInput({
      name,
      placeholder: "Search the tasks, or paste ids and press Enter",
    });
    this.#search.addEventListener("input", () => this.#suggest());
    this.#search.addEventListener("keydown", (event) =>
      handleKeys(event, { Enter: () => this.#addTyped() }),
    );
  }

  connectedCallback() {
    fill(this, field(this.#label, this.#search), this.#suggested, this.#chosen);
  }

  /** @param {OfferedTask[]} tasks */
  set offered(tasks) {
    this.#offered = tasks;
    this.#draw();
  }

  get value() {
    return this.#ids;
  }

  set value(ids) {
    this.#ids = ids;
    this.#search.value = "";
    this.#draw();
  }

  #matches() {
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (/** @type {OfferedTask} */ { id, intent }) =>
      !this.#ids.includes(id) &&
      words.every((word) => `${id} ${intent}`.toLowerCase().includes(word));
    return words.length > 0 ? this.#offered.filter(fits) : [];
  }

  #suggest() {
    const matches = this.#matches();
    const choice = (/** @type {OfferedTask} */ task) =>
      el("button", { type: "button", onclick: () => this.#add([task.id]) }, ...words(task));
    const more = matches.length - MOST_SUGGESTED;
    const rest = more > 0 && el("p", { class: "muted" }, `and ${more} more`);
    fill(this.#suggested, ...matches.slice(0, MOST_SUGGESTED).map(choice), rest);
  }

  /** A list with a known id in it is taken whole, so that a wrong one is told of and not dropped. */
  #addTyped() {
    const typed = this.#search.value.split(/[\s,;]+/).filter(Boolean);
    const isIds = this.#offered.some(({ id }) => typed.includes(id));
    const first = this.#matches()[0];
    this.#add(!isIds && first ? [first.id] : typed);
  }

  /** @param {string[]} ids */
  #add(ids) {
    this.#change([...new Set([...this.#ids, ...ids])]);
  }

  /** @param {string[]} ids */
  #change(ids) {
    this.value = ids;
    this.#search.focus();
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #draw() {
    const items = this.#ids.map((id) => {
      const task = this.#offered.find((it) => it.id === id) ?? { id, intent: "" };
      const remove = () => this.#change(this.#ids.filter((other) => other !== id));
      return el("li", {}, ...words(task), iconButton("close", `Remove ${id}`, remove));
    });
    fill(this.#chosen, ...items);
    this.#suggest();
  }
}
customElements.define("ty-task-picker", TaskPicker);

/** @param {Pick<OfferedTask, "id" | "intent">} task */
function words({ id, intent }) {
  return [el("code", {}, id), el("span", { class: "clipped muted", title: intent }, intent)];
}
