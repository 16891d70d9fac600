import { el, fill } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { button } from "../parts/controls.js";
import { isObject } from "./readings.js";
import { ValueList } from "./value-list.js";

/** @typedef {{message: string, at: HTMLElement}} Gap What must be mended before finishing. */

/** What a person found: values, or items with named fields. Each keeps its text while hidden. */
export class FoundData extends HTMLElement {
  #named = el("input", { type: "checkbox", name: "named", oninput: () => this.#showShape() });
  #values = new ValueList(false, (list) => list.add());
  #items = el("div", {
    class: "found-items",
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, { "Shift+Enter": () => this.#addItem().rows[0].focus() }),
  });
  #addValue = adder("Value", "Enter", () => this.#values.add());
  #addField = adder("Field", "Enter", () => this.#lists.at(-1)?.add());
  #addAnother = adder("Item", "Shift+Enter", () => this.#addItem().rows[0]);

  connectedCallback() {
    const toggle = el("label", { class: "toggle" }, this.#named, "Named fields");
    fill(
      this,
      el("div", { class: "caption" }, "What you found", toggle),
      el("div", { class: "found-rows" }, this.#values, this.#items),
      el("div", { class: "found-adders" }, this.#addValue, this.#addField, this.#addAnother),
    );
  }

  /** Rows and items that were left blank are left out. @returns {unknown[]} */
  get data() {
    if (!this.#named.checked) {
      return this.#values.rows.filter((row) => !row.isBlank).map((row) => row.value);
    }
    return this.#filledItems.map((rows) =>
      Object.fromEntries(rows.map((it) => [it.name, it.value])),
    );
  }

  set data(data) {
    const items = data.every(isObject) ? data : [];
    fill(this.#values);
    fill(this.#items);
    for (const value of items.length > 0 ? [] : data) this.#values.add().value = value;
    for (const item of items) {
      const list = this.#newItem();
      for (const [name, value] of Object.entries(item)) {
        const row = list.add();
        row.nameInput.value = name;
        row.value = value;
      }
    }
    if (this.#values.rows.length === 0) this.#values.add();
    if (items.length === 0) this.#addItem();
    this.#named.checked = items.length > 0;
    this.#showShape();
  }

  /** @returns {Gap | undefined} */
  get gap() {
    for (const rows of this.#named.checked ? this.#filledItems : []) {
      for (const row of rows) {
        const at = row.nameInput;
        if (!row.name) return { message: "Give this field a name.", at };
        if (rows.find(({ name }) => name === row.name) !== row) {
          return { message: "An item cannot have two fields of one name.", at };
        }
      }
    }
    return undefined;
  }

  focus() {
    (this.#named.checked ? this.#lists[0] : this.#values).rows[0]?.focus();
  }

  get #lists() {
    return [...this.#items.children].filter((list) => list instanceof ValueList);
  }

  get #filledItems() {
    const filled = this.#lists.filter(({ rows }) => rows.some((row) => !row.isBlank));
    return filled.map(({ rows }) => rows.filter((row) => row.name || !row.isBlank));
  }

  /** @returns {ValueList} */
  #newItem() {
    const list = new ValueList(true, () => {
      list.remove();
      (this.#lists.at(-1) ?? this.#addItem()).rows[0].focus();
    });
    return this.#items.appendChild(list);
  }

  /** With the field names of the one before it. @returns {ValueList} */
  #addItem() {
    const names =
      this.#lists
        .at(-1)
        ?.rows.map((row) => row.name)
        .filter(Boolean) ?? [];
    const list = this.#newItem();
    for (const name of names.length > 0 ? names : [""]) list.add().nameInput.value = name;
    return list;
  }

  #showShape() {
    const named = this.#named.checked;
    for (const part of [this.#values, this.#addValue]) part.hidden = named;
    for (const part of [this.#items, this.#addField, this.#addAnother]) part.hidden = !named;
  }
}
customElements.define("ty-found-data", FoundData);

/** @param {string} what @param {string} keys @param {() => HTMLElement | undefined} add */
function adder(what, keys, add) {
  const title = `Add another ${what.toLowerCase()} (${keys})`;
  return button(what, () => add()?.focus(), { look: "quiet", icon: "plus", title });
}
