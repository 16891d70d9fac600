import { el, fill } from "../lib/dom.js";

/** @import { SharedControl } from "../generated/api.js" */

/** What a watched agent is about to do, and why. The window highlights the target in the site. */
export class NextAction extends HTMLElement {
  #shown = "";

  /** @param {SharedControl | null} control */
  set control(control) {
    this.hidden = control?.state !== "running" && control?.state !== "paused";
    const next = control?.next;
    const shown = JSON.stringify(next);
    // Drawing it again would lose the reader's place in a long reasoning.
    if (shown === this.#shown) return;
    this.#shown = shown;
    const parts = next
      ? [
          next.action === null ? el("b", {}, "It cannot go on") : el("code", {}, next.action),
          next.target && el("span", { class: "muted" }, next.target),
          next.reasoning && el("q", {}, next.reasoning),
        ]
      : [el("span", { class: "muted" }, "The agent is choosing…")];
    fill(
      this,
      el("h2", { class: "caption" }, "Next"),
      el("div", { "data-chosen": Boolean(next), tabindex: 0 }, ...parts),
    );
  }
}
customElements.define("ty-next-action", NextAction);
