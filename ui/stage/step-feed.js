import { el, fill, setText, syncList } from "../lib/dom.js";
import { stepLine } from "../parts/step-line.js";

/** @import { Stage } from "../generated/api.js" */

/** The latest steps. It follows the newest, unless the reader has scrolled up. */
export class StepFeed extends HTMLElement {
  #count = el("span");
  /** Noted as the reader scrolls, since the list also loses room to what stands beside it. */
  #following = true;
  #list = el("ol", {
    "aria-label": "Latest steps",
    onscroll: () => {
      const { scrollHeight, scrollTop, clientHeight } = this.#list;
      this.#following = scrollHeight - scrollTop - clientHeight < 24;
    },
  });
  #none = el("p", { class: "muted" });

  connectedCallback() {
    fill(this, el("h2", { class: "caption" }, "Steps", this.#count), this.#none, this.#list);
  }

  /** @param {Stage} stage */
  set stage({ steps, limits, actor, control }) {
    const taken = steps.at(-1)?.index ?? 0;
    const waiting =
      actor.kind === "human"
        ? "What you do in the site is recorded here."
        : "Waiting for the agent's first action.";
    const own = control?.agent_steps ?? taken;
    const count = limits.steps === null ? `${own}` : `${own} of at most ${limits.steps}`;
    const helped = steps.some((step) => step.by !== actor.kind) && taken > own;
    setText(this.#count, helped ? `${count}, and ${taken - own} by you` : count);
    setText(this.#none, taken === 0 ? waiting : "");

    const list = this.#list;
    this.#following ||= taken === 0;
    syncList(
      list,
      steps,
      (step) => step.index,
      (step) =>
        el(
          "li",
          { "data-helped": step.by !== actor.kind },
          stepLine(step),
          step.by !== actor.kind && el("q", {}, "By you"),
          step.reasoning && el("q", {}, step.reasoning),
        ),
    );
    if (this.#following) list.scrollTop = list.scrollHeight;
  }
}
customElements.define("ty-step-feed", StepFeed);
