import { el, setText } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { button } from "../../parts/controls.js";

/** @import { ProofProgress } from "../../generated/api.js" */

/** How far a proof has come. */
export class ProofProgressBar extends HTMLElement {
  #doing = el("span", { class: "clipped" });
  #bar = el("progress", { "aria-label": "Progress" });
  #count = el("span", { class: "figure muted" });

  /** @param {() => unknown} onCancel */
  constructor(onCancel) {
    super();
    const cancel = button("Cancel", onCancel, { look: "quiet", icon: "close" });
    this.append(el("span", { class: "spinner" }), this.#doing, this.#bar, this.#count, cancel);
    this.hidden = true;
  }

  /** @param {ProofProgress | null} progress @param {string} [why] */
  show(progress, why) {
    this.hidden = !progress;
    if (!progress) return;
    const { doing, share, tasks, tasks_done } = progress;
    setText(this.#doing, why ? `${why} ${doing}` : doing);
    this.#doing.title = doing;
    this.#bar.value = share;
    setText(this.#count, tasks > 1 ? `${tasks_done} of ${counted(tasks, "task")}` : "");
  }
}
customElements.define("ty-proof-progress", ProofProgressBar);
