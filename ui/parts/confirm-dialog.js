import { el, fill, withCode } from "../lib/dom.js";
import { button } from "./controls.js";
import { modal, setModalTitle } from "./pieces.js";

/** @typedef {{title: string, text: string, yes: string, look: "primary" | "danger"}} Question */

/** Asks before something costly. Enter and Esc both decline. */
export class ConfirmDialog extends HTMLElement {
  #text = el("p");
  #answers = el("div", { class: "cluster" });
  #dialog = modal("", this.#text, this.#answers);

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {Question} question @returns {Promise<boolean>} */
  ask({ title, text, yes, look }) {
    const dialog = this.#dialog;
    const decline = button("Cancel", () => dialog.close());
    const accept = button(yes, () => dialog.close("yes"), { look });
    setModalTitle(dialog, title);
    fill(this.#text, ...withCode(text));
    fill(this.#answers, decline, accept);
    dialog.returnValue = "";
    dialog.showModal();
    decline.focus();
    return new Promise((resolve) => {
      dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
    });
  }
}
customElements.define("ty-confirm-dialog", ConfirmDialog);
