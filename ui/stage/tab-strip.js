import { el, fill, syncList } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";

/** @import { Tab } from "../generated/api.js" */

export class TabStrip extends HTMLElement {
  #list = el("ul", { "aria-label": "Tabs" });

  connectedCallback() {
    const open = () => request(this, "browse", { command: "new_tab" });
    fill(this, this.#list, iconButton("plus", "New tab", open, "Ctrl+T"));
  }

  /** @param {Tab[]} tabs */
  set tabs(tabs) {
    syncList(
      this.#list,
      tabs.map((tab) => ({ ...tab, closable: tabs.length > 1 })),
      (_, index) => index,
      (tab, index) => this.#drawTab(tab, index),
    );
  }

  /** @param {Tab & {closable: boolean}} tab @param {number} index */
  #drawTab({ title, url, active, closable }, index) {
    const name = title || addressOf(url) || "New tab";
    const onclick = () => active || request(this, "browse", { command: "focus_tab", index });
    const close = () => request(this, "browse", { command: "close_tab", index });
    const words = el("span", { class: "clipped" }, name);
    return el(
      "li",
      {
        "aria-current": String(active),
        onauxclick: (/** @type {MouseEvent} */ event) => event.button === 1 && closable && close(),
      },
      el("button", { type: "button", class: "tab", title: name, onclick }, icon("globe"), words),
      closable && iconButton("close", "Close tab", close, "Ctrl+W"),
    );
  }
}
customElements.define("ty-tab-strip", TabStrip);

/** An empty tab has no address to show. @param {string} url */
export function addressOf(url) {
  return url === "about:blank" ? "" : url;
}
