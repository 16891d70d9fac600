import { el, fill, form } from "../lib/dom.js";
import { handleKeys } from "../lib/keys.js";
import { request } from "../lib/requests.js";
import { focusUi } from "../lib/window.js";
import { button, submitButton, textInput } from "../parts/controls.js";

/** @import { DialogView } from "../generated/api.js" */

/** The site's alert, confirm or prompt, drawn in the site's place. */
export class SiteDialog extends HTMLElement {
  #shown = "null";

  /** @param {DialogView | null} dialog @param {boolean} canAnswer */
  show(dialog, canAnswer) {
    const shown = JSON.stringify([dialog, canAnswer]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (!dialog) return fill(this);

    const isPrompt = dialog.default_text !== null;
    const reply = textInput({ "aria-label": "Your reply", value: dialog.default_text });
    const answer = (/** @type {boolean} */ accept) => {
      const text = accept && isPrompt ? reply.value : null;
      request(this, "browse", { command: "answer_dialog", accept, text });
    };
    const accept = submitButton("OK");
    const dismiss = dialog.can_dismiss && button("Cancel", () => answer(false));
    const attributes = {
      class: "card",
      role: "alertdialog",
      "aria-label": "The site says",
      onkeydown: (/** @type {KeyboardEvent} */ event) =>
        handleKeys(event, { Escape: () => answer(!dialog.can_dismiss) }),
    };
    const parts = [
      el("h2", {}, "The site says"),
      el("p", {}, dialog.message),
      isPrompt && reply,
      el("div", { class: "cluster" }, dismiss, accept),
    ];
    fill(
      this,
      form(() => answer(true), attributes, ...parts),
    );
    if (!canAnswer) return;
    focusUi();
    (isPrompt ? reply : accept).focus();
    reply.select();
  }
}
customElements.define("ty-site-dialog", SiteDialog);
