import { draftsApi } from "../lib/api/drafts.js";
import { el, setText } from "../lib/dom.js";
import { button, copyButton } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { note, redraw } from "./pieces.js";
import { whyOnlyText } from "./progress.js";
import { TypedField } from "./typed-field.js";

/** @import { OpenDraft } from "./open-draft.js" */
/** @import { Workbench } from "./workbench.js" */

const CROSSED =
  "The draft changed while you were typing, by a recorded step or an edit elsewhere. Your text is still here, but it is not in the draft.";

/** The TOML itself. */
export class TextStep extends HTMLElement {
  #draft;
  /** The draft's text that the typing began from. */
  #base = "";
  #box = el("textarea", {
    name: "toml",
    class: "bench-code",
    wrap: "off",
    spellcheck: "false",
    "aria-label": "The task as TOML",
    oninput: () => this.#numberLines(),
    onscroll: () => {
      this.#numbers.scrollTop = this.#box.scrollTop;
    },
  });
  #numbers = el("pre", { "aria-hidden": "true" });
  #why = el("div", { class: "bench-notes" });
  #problem = new ProblemNote();
  #choices = el(
    "div",
    { class: "cluster", hidden: true },
    button("Keep my text", () => this.#keepMine()),
    button("Take the draft's", () => this.#takeTheirs()),
    copyButton("Copy my text", () => this.#box.value),
  );
  #text;

  /** @param {OpenDraft} draft */
  constructor(draft) {
    super();
    this.#draft = draft;
    this.#text = new TypedField(this.#box, (text) => this.#send(text), this.#problem);
    const editor = el("div", { class: "toml-editor" }, this.#numbers, this.#box);
    this.append(this.#why, editor, this.#problem, this.#choices);
  }

  /** @param {Workbench} bench */
  set workbench({ draft }) {
    if (!this.#text.unsent) this.#base = draft.toml;
    this.#text.show(draft.toml);
    this.#numberLines();
    const why = draft.template !== null && whyOnlyText(this.#draft);
    redraw(this.#why, why, () => [why && note("accent", why)]);
  }

  /** @param {number} line From 1. */
  mark(line) {
    const lines = this.#box.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.#box.focus();
    this.#box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    const lineHeight = Number.parseFloat(getComputedStyle(this.#box).lineHeight);
    this.#box.scrollTop = line * lineHeight - this.#box.clientHeight / 2;
  }

  /** @param {string} typed */
  #send(typed) {
    const draft = this.#draft;
    return draft.replace(async () => {
      const now = await draftsApi.get(draft.id);
      this.#choices.hidden = now.toml === this.#base;
      if (!this.#choices.hidden) throw new Error(CROSSED);
      const text = now.toml.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed;
      const view = await draftsApi.setText(draft.id, text, now.revision);
      this.#base = view.toml;
      return view;
    });
  }

  async #keepMine() {
    await this.#problem.guard(() => this.#draft.refresh());
    this.#base = this.#draft.view.toml;
    await this.#text.flush();
  }

  #takeTheirs() {
    this.#choices.hidden = true;
    this.#text.show(this.#draft.view.toml);
    this.#text.revert();
    this.#base = this.#draft.view.toml;
    this.#numberLines();
  }

  #numberLines() {
    const numbers = this.#box.value.split("\n").map((_, at) => at + 1);
    setText(this.#numbers, `${numbers.join("\n")}\n\n`);
  }
}
customElements.define("ty-text-step", TextStep);
