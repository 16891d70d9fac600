import { el, fill } from "../../lib/dom.js";
import { handleKeys } from "../../lib/keys.js";
import { iconButton, textInput } from "../../parts/controls.js";
import { redraw } from "../pieces.js";
import { TypedField } from "../typed-field.js";

/** @import { DrawCard } from "../../generated/api.js" */
/** @import { ProblemNote } from "../../parts/problem-note.js" */
/** @import { Desk } from "./desk.js" */

/** A list of values as a table, with a last row to type or paste more in. */
export class ValueGrid extends HTMLElement {
  #desk;
  #problem;
  /** @type {string[]} */
  #names = [];
  /** @type {{element: Element, inputs: HTMLInputElement[], fields: TypedField[], remove: HTMLButtonElement}[]} */
  #rows = [];
  /** @type {HTMLInputElement[]} */
  #fresh = [];
  #head = el("tr");
  #body = el("tbody");
  #foot = el("tr");

  /** @param {Desk} desk @param {ProblemNote} problem */
  constructor(desk, problem) {
    super();
    this.#desk = desk;
    this.#problem = problem;
    fill(
      this,
      el("table", {}, el("thead", {}, this.#head), this.#body, el("tfoot", {}, this.#foot)),
    );
    this.#foot.addEventListener("focusout", ({ relatedTarget }) => {
      // Leaving the window to copy the next cell does not end the row.
      if (document.hasFocus() && !this.#foot.contains(/** @type {Node} */ (relatedTarget)))
        this.#add();
    });
  }

  /** @param {DrawCard} draw */
  update({ parameters, rows }) {
    const names = parameters.map((it) => it.name);
    if (names.length !== this.#names.length) {
      for (const row of this.#rows.splice(0)) row.element.remove();
      this.#fresh = names.map((_, column) =>
        this.#input(
          () => Infinity,
          column,
          () => this.#add(),
        ),
      );
      if (this.#fresh[0])
        this.#fresh[0].placeholder =
          names.length > 1 ? "Add or paste" : "Add a value, or paste a column";
      fill(this.#foot, el("td"), ...this.#fresh.map((input) => el("td", {}, input)), el("td"));
    }
    this.#names = names;
    this.style.setProperty("--columns", String(names.length));
    redraw(this.#head, names, () => [
      el("td", { class: "number" }),
      ...names.map((name) => el("th", { scope: "col" }, el("code", {}, name))),
      el("td", { class: "tools" }),
    ]);
    for (const row of this.#rows.splice(rows.length)) row.element.remove();
    const isLonger = this.#rows.length > 0 && rows.length > this.#rows.length;
    rows.forEach((cells, at) => {
      this.#rows[at] ??= this.#newRow(at);
      const { inputs, fields, remove } = this.#rows[at];
      remove.disabled = rows.length === 1;
      cells.forEach((cell, column) => {
        // A field of one line would drop a text's line ends without a word.
        inputs[column].readOnly = /[\r\n]/.test(cell);
        inputs[column].title = inputs[column].readOnly
          ? "It has several lines. Edit it in the TOML."
          : "";
        inputs[column].ariaLabel = `${names[column]}, row ${at + 1}`;
        inputs[column].ariaInvalid = String(cell === "");
        fields[column].show(cell.replace(/\r?\n/g, " ↵ "));
      });
    });
    this.#fresh.forEach((input, column) => {
      input.ariaLabel = `New ${names[column]}`;
    });
    if (isLonger) this.scrollTop = this.scrollHeight;
  }

  /** @param {() => number} row @param {number} column @param {() => unknown} enter */
  #input(row, column, enter) {
    const input = textInput();
    const place = () => Math.min(row(), this.#rows.length);
    const move = (/** @type {number} */ by) => () =>
      [...this.#rows.map((it) => it.inputs), this.#fresh][place() + by]?.[column].focus();
    input.addEventListener("keydown", (event) =>
      handleKeys(event, { Enter: enter, ArrowUp: move(-1), ArrowDown: move(1) }),
    );
    input.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (!/[\t\r\n]/.test(text.trim())) return;
      event.preventDefault();
      const parameter = this.#names[column];
      this.#problem.guard(() => this.#desk.send({ op: "paste", parameter, row: place(), text }));
    });
    return input;
  }

  /** @param {number} row */
  #newRow(row) {
    const inputs = this.#names.map((_, column) =>
      this.#input(
        () => row,
        column,
        () => fields[column].flush(),
      ),
    );
    /** @type {TypedField[]} */
    const fields = inputs.map((input, column) => {
      const store = (/** @type {string} */ text) =>
        this.#desk.send({ op: "set_cells", parameter: this.#names[column], row, cells: [text] });
      return new TypedField(input, store, this.#problem, { whenLeft: true });
    });
    const remove = iconButton("remove", `Remove row ${row + 1}`, () =>
      this.#problem.guard(() =>
        this.#desk.send({ op: "remove_row", parameter: this.#names[0], row }),
      ),
    );
    const cells = inputs.map((input) => el("td", {}, input));
    const number = el("td", { class: "number" }, String(row + 1));
    const element = this.#body.appendChild(el("tr", {}, number, ...cells, el("td", {}, remove)));
    return { element, inputs, fields, remove };
  }

  async #add() {
    const [inputs, cells] = [this.#fresh, this.#fresh.map((input) => input.value)];
    if (cells.every((cell) => !cell.trim())) return;
    // The next row can be typed at once.
    for (const input of inputs) input.value = "";
    if (this.#foot.contains(document.activeElement)) inputs[0].focus();
    const row = Number.MAX_SAFE_INTEGER;
    try {
      await this.#desk.send({ op: "set_cells", parameter: this.#names[0], row, cells });
      this.#problem.clear();
    } catch (error) {
      this.#problem.show(error);
      inputs.forEach((input, column) => {
        input.value ||= cells[column];
      });
    }
  }
}
customElements.define("ty-value-grid", ValueGrid);
