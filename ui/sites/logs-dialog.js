import { api } from "../lib/api.js";
import { el, fill, setText } from "../lib/dom.js";
import { withoutEscapes } from "../lib/format.js";
import { Poll } from "../lib/pace.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { copyButton } from "../parts/controls.js";
import { modal, setModalTitle } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { SiteCard, SiteLog } from "../generated/api.js" */

const LINES = 500;
const POLL_GAP_MS = 1500;

/** The latest output of a site's containers, one at a time. */
export class LogsDialog extends HTMLElement {
  #name = "";
  /** By copy and container. @type {Map<string, string> | undefined} */
  #logs;
  #containers = new ChoiceSwitch("Container", {}, () => this.#showChosen());
  #pace = el("span", { class: "muted", role: "status" });
  #copy = copyButton("Copy", () => this.#text.textContent ?? "");
  #problem = new ProblemNote();
  #text = el("pre", { tabindex: 0, role: "log", "aria-live": "off" });
  #dialog = modal(
    "Logs",
    el("div", { class: "log-tools" }, this.#containers, this.#pace, this.#copy),
    this.#problem,
    this.#text,
  );
  #poll = new Poll(() => this.#read(), POLL_GAP_MS);

  constructor() {
    super();
    this.#dialog.addEventListener("close", () => this.#dialog.open || this.#poll.stop());
  }

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {SiteCard} card */
  open({ name, title }) {
    this.#name = name;
    this.#logs = undefined;
    this.#containers.options = {};
    this.#problem.clear();
    setText(this.#pace, "");
    setModalTitle(this.#dialog, `Logs of ${title}`);
    this.#showChosen();
    this.#dialog.showModal();
    this.#text.focus();
    this.#poll.start();
  }

  async #read() {
    const name = this.#name;
    try {
      const logs = await api.siteLogs(name, LINES);
      if (name !== this.#name) return;
      this.#problem.clear();
      this.#receive(logs);
    } catch (error) {
      if (name === this.#name && !this.#problem.hasChildNodes()) this.#problem.show(error);
    }
  }

  /** @param {SiteLog[]} logs */
  #receive(logs) {
    const paused = this.#isBeingRead();
    const live = logs.length > 0 ? `Following the last ${LINES} lines` : "";
    setText(this.#pace, paused ? "Paused while you scroll back or select" : live);
    if (paused) return;
    this.#logs = new Map(logs.map((log) => [`${log.container} · ${log.copy}`, log.text]));
    const labels = [...this.#logs.keys()];
    this.#containers.options = Object.fromEntries(labels.map((label) => [label, label]));
    if (!this.#containers.value) this.#containers.value = labels[0];
    this.#showChosen();
  }

  /** New lines push old ones out at the top, which would move the text under a reader. */
  #isBeingRead() {
    const text = this.#text;
    const selection = getSelection();
    const selected = selection && !selection.isCollapsed && text.contains(selection.anchorNode);
    return selected || text.scrollHeight - text.scrollTop - text.clientHeight > 24;
  }

  #showChosen() {
    const text = this.#logs?.get(this.#containers.value);
    const none = this.#logs ? "None of this site's containers is running." : "Reading the logs…";
    this.#text.dataset.empty = text === undefined ? none : "This container has written nothing.";
    this.#containers.hidden = text === undefined;
    this.#copy.hidden = !text;
    setText(this.#text, withoutEscapes(text ?? ""));
    this.#text.scrollTop = this.#text.scrollHeight;
  }
}
customElements.define("ty-logs-dialog", LogsDialog);
