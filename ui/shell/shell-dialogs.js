import { fill } from "../lib/dom.js";
import { focusUi } from "../lib/window.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { CommandDialog } from "./command-dialog.js";
import { keysDialog } from "./keys-dialog.js";

/** @import { Question } from "../parts/confirm-dialog.js" */
/** @import { Command } from "./command-dialog.js" */

/** The dialogs that can open above any page, and so above a site. */
export class ShellDialogs extends HTMLElement {
  #keys = keysDialog();
  #commands = new CommandDialog();
  #confirm = new ConfirmDialog();
  #cover;

  /** @param {(covered: boolean) => unknown} cover Hides the site, which would paint over a modal. */
  constructor(cover) {
    super();
    this.#cover = cover;
    const closed = () => cover(this.querySelector("dialog[open]") !== null);
    this.addEventListener("close", closed, { capture: true });
  }

  connectedCallback() {
    fill(this, this.#keys, this.#commands, this.#confirm);
  }

  showKeys() {
    this.#makeWay();
    this.#keys.showModal();
  }

  /** @param {Command[]} commands */
  findCommand(commands) {
    this.#commands.commands = [...commands, ["Show keyboard shortcuts", () => this.showKeys()]];
    this.#makeWay();
    this.#commands.dialog.showModal();
  }

  /** @param {Question} question */
  ask(question) {
    this.#makeWay();
    return this.#confirm.ask(question);
  }

  #makeWay() {
    this.#cover(true);
    focusUi();
  }
}
customElements.define("ty-shell-dialogs", ShellDialogs);
