import { el, syncList } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { keepInRoute } from "../lib/route.js";

let lists = 0;

/** Rows of steps, of which one is chosen. The choice is kept in the address. */
export class StepList extends HTMLElement {
  #name = `steps-${lists++}`;
  #chosen = 0;
  #parameter;
  #onChoose;

  /** @param {string | null} parameter Its name in the address, if it is kept there. @param {() => unknown} onChoose */
  constructor(parameter, onChoose) {
    super();
    this.#parameter = parameter;
    this.#onChoose = onChoose;
    this.addEventListener("keydown", (event) =>
      handleKeys(event, {
        ArrowDown: () => this.choose(this.#chosen + 1),
        ArrowUp: () => this.choose(this.#chosen - 1),
        Home: () => this.choose(0),
        End: () => this.choose(Infinity),
      }),
    );
  }

  connectedCallback() {
    this.classList.add("step-list");
    this.setAttribute("role", "listbox");
    this.setAttribute("aria-label", "Steps");
    this.tabIndex = 0;
  }

  get chosen() {
    return this.#chosen;
  }

  /**
   * @template Row
   * @param {Row[]} rows @param {(row: Row) => Element} draw
   * @param {number} [chosen] Without it, the choice and the scroll stay as they are.
   */
  show(rows, draw, chosen) {
    const option = (/** @type {Row} */ row, /** @type {number} */ at) => {
      const onclick = () => this.choose(at);
      return el("div", { role: "option", id: `${this.#name}-${at}`, onclick }, draw(row));
    };
    syncList(this, rows, (_, at) => at, option);
    this.#mark(chosen ?? this.#chosen);
    if (chosen !== undefined) this.#reveal();
  }

  /** @param {number} at */
  choose(at) {
    this.#mark(at);
    this.#reveal();
    this.focus({ preventScroll: true });
    if (this.#parameter) keepInRoute({ [this.#parameter]: String(this.#chosen) });
    this.#onChoose();
  }

  /** Goes to the next row that is wanted, and from the last round to the first. @param {boolean[]} wanted */
  chooseNext(wanted) {
    const later = wanted.indexOf(true, this.#chosen + 1);
    if (wanted.includes(true)) this.choose(later < 0 ? wanted.indexOf(true) : later);
  }

  /** @param {number} at */
  #mark(at) {
    this.#chosen = Math.max(0, Math.min(at, this.children.length - 1));
    this.setAttribute("aria-activedescendant", `${this.#name}-${this.#chosen}`);
    [...this.children].forEach((option, place) => {
      option.setAttribute("aria-selected", String(place === this.#chosen));
    });
  }

  /** Scrolls the list alone, where `scrollIntoView` would move the page too. */
  #reveal() {
    const outer = this.getBoundingClientRect();
    const inner = this.children[this.#chosen]?.getBoundingClientRect() ?? outer;
    this.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  }
}
customElements.define("ty-step-list", StepList);
