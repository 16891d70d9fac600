import { messageOf, RequestFailed } from "../lib/api.js";
import { el, fill, withCode } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { button, copyButton, iconButton } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Child } from "../lib/dom.js" */

/** An error, shown where it happened. It takes no room while there is none. */
export class ProblemNote extends HTMLElement {
  connectedCallback() {
    this.setAttribute("role", "alert");
  }

  /** @param {unknown} error @param {() => unknown} [retry] @param {Child[]} remedies */
  show(error, retry, ...remedies) {
    const isNew = !this.hasChildNodes();
    const message = messageOf(error);
    const detail = error instanceof RequestFailed && error.detail;
    const actions = [
      retry && button("Try again", retry, { icon: "reload", look: "quiet" }),
      ...remedies,
      detail && copyButton("Copy details", () => `${message}\n${detail}`),
    ];
    fill(
      this,
      icon("warning"),
      el("div", {}, el("p", {}, ...withCode(capitalised(message))), ...actions),
      iconButton("close", "Dismiss", () => this.clear()),
    );
    // In a small window, the foot of a dialog is out of sight.
    if (isNew && this.closest("dialog")) this.scrollIntoView({ block: "nearest" });
  }

  clear() {
    this.replaceChildren();
  }

  /**
   * Runs `work`, and shows its failure or else clears the last one.
   * @param {() => Promise<unknown>} work @param {() => unknown} [retry]
   */
  async guard(work, retry) {
    try {
      await work();
      this.clear();
    } catch (error) {
      this.show(error, retry);
    }
  }
}
customElements.define("ty-problem-note", ProblemNote);
