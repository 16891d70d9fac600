import { handleKeys } from "../lib/keys.js";
import { ValueRow } from "./value-row.js";

/** Rows that grow and shrink from the keyboard: an answer's values, or one item's named fields. */
export class ValueList extends HTMLElement {
  #named;
  #onEmpty;

  /** @param {boolean} named @param {(list: ValueList) => void} onEmpty Its last row was removed. */
  constructor(named, onEmpty) {
    super();
    this.#named = named;
    this.#onEmpty = onEmpty;
  }

  get rows() {
    return [...this.querySelectorAll("ty-value-row")].filter((row) => row instanceof ValueRow);
  }

  /** At the end, unless a row is given. @param {ValueRow} [after] */
  add(after) {
    const row = new ValueRow(this.#named, () => this.#remove(row));
    row.addEventListener("keydown", (event) => this.#keyPressed(event, row));
    if (!this.#named) row.addEventListener("paste", (event) => this.#pasteLines(event, row));
    this.insertBefore(row, after?.nextSibling ?? null);
    return row;
  }

  /** @param {KeyboardEvent} event @param {ValueRow} row */
  #keyPressed(event, row) {
    if (!(event.target instanceof HTMLInputElement)) return;
    const at = this.rows.indexOf(row);
    const next = () => {
      if (event.target === row.nameInput) row.input.focus();
      else if (this.rows[at + 1]) this.rows[at + 1].focus();
      else if (!row.isBlank || row.name) this.add(row).focus();
    };
    // A key that is held down to clear one value must not go on to eat the row above.
    const isSpare = at > 0 && !row.name && row.input.value === "" && !event.repeat;
    handleKeys(event, {
      Enter: next,
      ArrowDown: () => this.rows[at + 1]?.focus(),
      ArrowUp: () => this.rows[at - 1]?.focus(),
      ...(isSpare && { Backspace: () => this.#remove(row) }),
    });
  }

  /** @param {ClipboardEvent} event @param {ValueRow} row */
  #pasteLines(event, row) {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const lines = pasted.split(/[\r\n]+/).filter((line) => line.trim());
    if (lines.length < 2 || !row.isBlank) return;
    event.preventDefault();
    let last = row;
    for (const [at, line] of lines.entries()) {
      if (at > 0) last = this.add(last);
      last.input.value = line.trim();
      last.input.dispatchEvent(new Event("input"));
    }
    last.focus();
    this.#announce(this);
  }

  /** @param {ValueRow} row */
  #remove(row) {
    const [at, parent] = [this.rows.indexOf(row), this.parentElement];
    row.remove();
    if (this.rows.length === 0) this.#onEmpty(this);
    this.rows[Math.max(at - 1, 0)]?.focus();
    this.#announce(parent ?? this);
  }

  /** @param {Element} from */
  #announce(from) {
    from.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
customElements.define("ty-value-list", ValueList);
