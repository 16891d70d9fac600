import { el, fill } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { logo } from "../parts/pieces.js";

/** @import { Stage } from "../generated/api.js" */

export const SECTIONS = /** @type {const} */ ([
  ["tasks", "Tasks"],
  ["studies", "Studies"],
  ["history", "History"],
  ["review", "Review"],
  ["report", "Report"],
  ["sites", "Sites"],
  ["settings", "Settings"],
]);

/** For the pages that have no link of their own. @type {Record<string, string>} */
const SECTION_OF = {
  attempts: "history",
  pair: "history",
  progress: "studies",
  session: "studies",
};

/** The way between pages, and back to an attempt that is still on stage. */
export class TopBar extends HTMLElement {
  #links = SECTIONS.map(([page, label]) => el("a", { href: `#/${page}` }, icon(page), label));
  #onStage = el("a", { class: "on-stage", href: "#/stage", hidden: true });

  connectedCallback() {
    const keys = iconButton("help", "Keyboard shortcuts", () => request(this, "keys", null), "?");
    const nav = el("nav", { "aria-label": "Pages" }, ...this.#links);
    fill(this, el("header", {}, logo(), nav, el("span", { class: "spacer" }), this.#onStage, keys));
  }

  /** @param {string} page */
  set page(page) {
    const section = SECTION_OF[page] ?? page;
    this.#links.forEach((link, at) => {
      link.setAttribute("aria-current", SECTIONS[at][0] === section ? "page" : "false");
    });
  }

  /** @param {Stage | null} stage */
  set stage(stage) {
    this.#onStage.hidden = !stage || stage.ended;
    const words = `Return to ${stage?.task}`;
    if (this.#onStage.textContent !== words) fill(this.#onStage, icon("running"), words);
  }
}
customElements.define("ty-top-bar", TopBar);
