import { el, fill } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { logo } from "../parts/pieces.js";

/** @import { Stage } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

export const SECTIONS = /** @type {const} */ ([
  ["tasks", "Tasks"],
  ["author", "Author"],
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

/** The way between pages, and back to an attempt or a take that is still on stage. */
export class TopBar extends HTMLElement {
  #links = SECTIONS.map(([page, label]) => el("a", { href: `#/${page}` }, icon(page), label));
  #onStage = el("a", { class: "on-stage", href: "#/stage", hidden: true });
  #toTake = el("a", { class: "on-stage", hidden: true }, icon("record"), "Return to the draft");
  #here = "";
  /** @type {string | null} */
  #take = null;

  connectedCallback() {
    const keys = iconButton("help", "Keyboard shortcuts", () => request(this, "keys", null), "?");
    const nav = el("nav", { "aria-label": "Pages" }, ...this.#links);
    const ways = [this.#onStage, this.#toTake];
    fill(this, el("header", {}, logo(), nav, el("span", { class: "spacer" }), ...ways, keys));
  }

  /** @param {Route} route */
  set route({ page, id }) {
    this.#here = `#/${page}/${id}`;
    this.take = this.#take;
    const section = SECTION_OF[page] ?? page;
    this.#links.forEach((link, at) => {
      link.setAttribute("aria-current", SECTIONS[at][0] === section ? "page" : "false");
    });
  }

  /** @param {Stage | null} stage */
  set stage(stage) {
    this.#onStage.hidden = !stage || stage.ended;
    const words = `Return to ${stage?.task}`;
    if (this.#onStage.textContent === words) return;
    fill(this.#onStage, icon("running"), el("span", { class: "clipped" }, words));
  }

  /** @param {string | null} link Where the running take is shown. */
  set take(link) {
    this.#take = link;
    this.#toTake.href = link ?? "";
    this.#toTake.hidden = link === null || link === this.#here;
  }
}
customElements.define("ty-top-bar", TopBar);
