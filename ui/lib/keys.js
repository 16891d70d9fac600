// Reading the keyboard.

/**
 * Such as `Ctrl+Shift+Tab` or `Alt+ArrowLeft`. Command counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  // GTK names Shift+Tab differently from Tab.
  const key = event.code === "Tab" ? "Tab" : event.key;
  const parts = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && key.length > 1 && "Shift",
    key.length === 1 ? key.toUpperCase() : key,
  ];
  return parts.filter(Boolean).join("+");
}

/**
 * Runs the binding for the pressed chord, if there is one.
 * @param {KeyboardEvent} event @param {Record<string, () => unknown>} bindings
 */
export function handleKeys(event, bindings) {
  const chord = chordOf(event);
  if (event.isComposing || event.defaultPrevented || !Object.hasOwn(bindings, chord)) return;
  event.preventDefault();
  bindings[chord]();
}

/** Tells a key's repeats from a new press, which not every WebKit does itself. */
export class HeldKeys {
  /** @type {Set<string>} */
  #down = new Set();

  constructor() {
    addEventListener("keyup", ({ code, key }) => {
      // macOS reports no release of a key while Command is down.
      if (key === "Meta") this.#down.clear();
      this.#down.delete(code);
    });
    addEventListener("blur", () => this.#down.clear());
  }

  /** To be told of each `keydown`. @param {KeyboardEvent} event */
  repeats({ code, repeat }) {
    const wasDown = this.#down.has(code);
    this.#down.add(code);
    return repeat || wasDown;
  }
}

/** @param {KeyboardEvent} event */
export function isTyping({ target }) {
  const field = "textarea, input:not([type=radio], [type=checkbox])";
  return target instanceof Element && target.matches(field);
}

/**
 * Lets the arrow keys move from a search field through the `.row-opener` of each row, and back.
 * @param {HTMLInputElement} search @param {HTMLElement} rows
 */
export function walkRows(search, rows) {
  /** @returns {HTMLElement[]} */
  const openers = () => Array.from(rows.querySelectorAll("tbody:not([hidden]) .row-opener"));
  search.addEventListener("keydown", (event) =>
    handleKeys(event, { ArrowDown: () => openers()[0]?.focus() }),
  );
  rows.addEventListener("keydown", (event) => {
    const all = openers();
    // The focus may be in a row of details, which belongs to the opener above it.
    const row = document.activeElement?.closest("tr");
    const own = row?.querySelector(".row-opener") ?? row?.parentNode?.querySelector(".row-opener");
    const at = all.indexOf(/** @type {HTMLElement} */ (own));
    handleKeys(event, {
      ArrowDown: () => all[at + 1]?.focus(),
      ArrowUp: () => (all[at - 1] ?? search).focus(),
      Home: () => all[0]?.focus(),
      End: () => all.at(-1)?.focus(),
      Escape: () => search.focus(),
    });
  });
}
