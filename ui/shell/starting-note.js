import { api } from "../lib/api.js";
import { el, fill, setText } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { Poll } from "../lib/pace.js";
import { icon } from "../parts/icons.js";
import { loading } from "../parts/pieces.js";
import { copiesInWords } from "../sites/site-words.js";

/** A built-in site is there well before this. */
const EXPLAIN_AFTER_MS = 2000;
const TICK_MS = 250;
const POLL_GAP_MS = 2000;

/** Covers the page while an attempt gets its sites. */
export class StartingNote extends HTMLElement {
  #ticker = 0;
  #waited = el("span", { class: "figure muted", "aria-hidden": "true" });
  #copies = el("p");
  #more = el(
    "div",
    {},
    el(
      "p",
      { class: "muted" },
      "The site may need a clean copy, a reset or a login first, or be in use. The attempt's clock has not started.",
    ),
    this.#copies,
    el(
      "a",
      { class: "button quiet", href: "#/sites", onclick: () => this.setAside(true) },
      icon("sites"),
      "Look at the sites",
    ),
  );
  #poll = new Poll(() => this.#readCopies(), POLL_GAP_MS);

  get showing() {
    return this.hasChildNodes();
  }

  show() {
    const began = performance.now();
    const headline = loading("Preparing a fresh site…");
    headline.append(this.#waited);
    fill(this.#waited);
    fill(this.#copies);
    this.#more.hidden = true;
    this.setAside(false);
    fill(this, el("div", {}, headline, this.#more));
    this.#ticker = setInterval(() => this.#tick(performance.now() - began), TICK_MS);
  }

  /** In a corner, it lets the pages be used during a long wait. @param {boolean} aside */
  setAside(aside) {
    this.toggleAttribute("data-aside", aside);
  }

  clear() {
    clearInterval(this.#ticker);
    this.#poll.stop();
    this.replaceChildren();
  }

  /** @param {number} waitedMs */
  #tick(waitedMs) {
    if (waitedMs < EXPLAIN_AFTER_MS) return;
    setText(this.#waited, clock(waitedMs));
    if (this.#more.hidden) this.#poll.start();
    this.#more.hidden = false;
  }

  async #readCopies() {
    // The attempt's own request reports whatever is wrong.
    const view = await api.sites().catch(() => null);
    const busy = view?.sites.filter(({ copies }) => copies.starting + copies.in_use > 0) ?? [];
    const lines = busy.map(({ title, copies }) => `Copies of ${title}: ${copiesInWords(copies)}`);
    setText(this.#copies, lines.join("\n"));
  }
}
customElements.define("ty-starting-note", StartingNote);
