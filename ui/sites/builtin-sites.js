import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** The sites that need no engine. Each opens in the system's browser, on a scratch copy of the world. */
export class BuiltinSites extends HTMLElement {
  #sites = el("fieldset", { class: "cluster" });
  #progress = el("span");
  #problem = new ProblemNote();

  connectedCallback() {
    const about = el(
      "span",
      { class: "muted" },
      "Open one to look around. No attempt is affected.",
    );
    fill(
      this,
      el(
        "div",
        { class: "card cluster" },
        el("h2", {}, "Built in"),
        this.#sites,
        this.#progress,
        el("span", { class: "spacer" }),
        about,
      ),
      this.#problem,
    );
  }

  load() {
    const read = async () => {
      const buttons = (await api.builtinSites()).map(({ name, address }) =>
        button(name, () => this.#open(name), {
          icon: "globe",
          look: "quiet",
          title: `${address} in attempts`,
        }),
      );
      fill(this.#sites, ...buttons);
    };
    if (!this.#sites.hasChildNodes()) this.#problem.guard(read, () => this.load());
  }

  /** @param {string} name */
  async #open(name) {
    if (this.#progress.hasChildNodes()) return;
    fill(this.#progress, loading("Making the world…"));
    await this.#problem.guard(
      () => api.openBuiltinSite(name),
      () => this.#open(name),
    );
    fill(this.#progress);
  }
}
customElements.define("ty-builtin-sites", BuiltinSites);
