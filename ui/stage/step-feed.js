import { el, fill, setText, syncList } from "../lib/dom.js";
import { stepLine } from "../parts/step-line.js";

/** @import { Stage } from "../generated/api.js" */

/** The latest steps. It follows the newest, unless the reader has scrolled up. */
export class StepFeed extends HTMLElement {
  #count = el("span");
  #list = el("ol", { "aria-label": "Latest steps" });
  #none = el("p", { class: "muted" });

  connectedCallback() {
    fill(this, el("h2", { class: "caption" }, "Steps", this.#count), this.#none, this.#list);
  }

  /** @param {Stage} stage */
  set stage({ steps, limits, actor }) {
    const taken = steps.at(-1)?.index ?? 0;
    const waiting =
      actor.kind === "human"
        ? "What you do in the site is recorded here."
        : "Waiting for the agent's first action.";
    setText(
      this.#count,
      limits.steps === null ? `${taken}` : `${taken} of at most ${limits.steps}`,
    );
    setText(this.#none, taken === 0 ? waiting : "");

    const list = this.#list;
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < 24;
    syncList(
      list,
      steps,
      (step) => step.index,
      (step) => el("li", {}, stepLine(step), step.reasoning && el("q", {}, step.reasoning)),
    );
    if (following) list.scrollTop = list.scrollHeight;
  }
}
customElements.define("ty-step-feed", StepFeed);
