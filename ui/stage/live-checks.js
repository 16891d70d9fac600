import { el, fill, setText, syncList } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

/** @import { LiveCheck } from "../generated/api.js" */

const STATES = { pass: "Met", fail: "Not met", undecided: "At the end" };

export class LiveChecks extends HTMLElement {
  #tally = el("span");
  #list = el("ul", { "aria-live": "polite" });
  #hiddenNote = el(
    "p",
    { class: "muted" },
    icon("hidden"),
    "Hidden until the end: this is measured.",
  );

  connectedCallback() {
    fill(this, el("h2", { class: "caption" }, "Checks", this.#tally), this.#list, this.#hiddenNote);
  }

  /** @param {LiveCheck[] | null} checks Null in measured mode. */
  set checks(checks) {
    const met = checks?.filter((check) => check.verdict === "pass").length;
    setText(this.#tally, checks ? `${met} of ${checks.length} met` : "");
    this.#hiddenNote.hidden = checks !== null;
    syncList(
      this.#list,
      checks ?? [],
      (_, index) => index,
      ({ label, verdict }) => {
        const parts = [icon(verdict), el("span", {}, label), el("b", {}, STATES[verdict])];
        return el("li", { "data-verdict": verdict }, ...parts);
      },
    );
  }
}
customElements.define("ty-live-checks", LiveChecks);
