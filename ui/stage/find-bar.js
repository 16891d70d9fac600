import { el, fill } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { handleKeys } from "../lib/keys.js";
import { focusSite } from "../lib/window.js";
import { iconButton, textInput } from "../parts/controls.js";

/** @import { Find, Found } from "../generated/api.js" */

/** Find in page. It shares the toolbar with the address, so the site keeps its size. */
export class FindBar extends HTMLElement {
  #find;
  /** Requests go in order, since each moves on from the one before. */
  #queue = Promise.resolve();
  #count = el("output");
  #input = textInput({
    placeholder: "Find in page",
    "aria-label": "Text to find",
    oninput: () => this.#search(false),
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, {
        Enter: () => this.#search(false),
        "Shift+Enter": () => this.#search(true),
        Escape: () => this.#close(),
      }),
  });

  /** @param {(find: Find) => Promise<Found | undefined>} find Gives nothing if it failed. */
  constructor(find) {
    super();
    this.#find = find;
  }

  connectedCallback() {
    fill(
      this,
      this.#input,
      this.#count,
      iconButton("up", "Previous match", () => this.#search(true), "Shift+Enter"),
      iconButton("down", "Next match", () => this.#search(false), "Enter"),
      iconButton("close", "Close find", () => this.#close(), "Esc"),
    );
  }

  open() {
    this.hidden = false;
    this.#input.focus();
    this.#input.select();
  }

  reset() {
    this.hidden = true;
    this.#input.value = this.#count.value = "";
  }

  #close() {
    this.hidden = true;
    this.#send({ text: "", backwards: false });
    focusSite();
  }

  /** @param {boolean} backwards */
  #search(backwards) {
    this.#send({ text: this.#input.value, backwards });
  }

  /** @param {Find} find */
  #send(find) {
    this.#queue = this.#queue.then(async () => {
      const found = await this.#find(find);
      this.#count.value = found && find.text ? counted(found.matches, "match", "matches") : "";
      this.#count.toggleAttribute("data-none", found?.matches === 0);
    });
  }
}
customElements.define("ty-find-bar", FindBar);
