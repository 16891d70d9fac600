import { el, fill, setText } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { HeldKeys, handleKeys, isTyping } from "../lib/keys.js";
import { button, iconButton, noteInput } from "../parts/controls.js";
import { emptyState, loading, VERDICTS } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { caseCard } from "./case-card.js";

/** @import { ReviewCase, Verdict } from "../generated/api.js" */
/** @import { Command } from "../shell/command-dialog.js" */
/** @import { Sitting } from "./sitting.js" */

/** Nobody reads a case sooner, so a double click cannot rule on the next one too. */
const GLANCE_MS = 250;

/** One case at a time, and the controls that rule on it. */
export class RulingDesk extends HTMLElement {
  /** @type {Sitting | undefined} */
  #sitting;
  /** @type {ReviewCase | undefined} */
  #shown;
  #canRule = false;
  #glance = 0;
  #work = Promise.resolve();
  /** What was typed, by reviewer and case. @type {Map<string, string>} */
  #notes = new Map();
  #held = new HeldKeys();
  #whenEmpty;
  #problem = new ProblemNote();
  #sheet = el("div", { class: "sheet", tabindex: 0, "aria-label": "The case" });
  #note = noteInput();
  #latest = el("span", { class: "muted clipped", role: "status" });
  /** @satisfies {Record<string, Command>} */
  #actions = {
    P: ["Pass this case", () => this.#rule("pass")],
    F: ["Fail this case", () => this.#rule("fail")],
    S: ["Skip this case", () => this.#act((sitting) => sitting.skip())],
    N: ["Write a note on this case", () => this.#note.focus()],
    U: ["Undo the last ruling", () => this.#act((sitting) => this.#takeBack(sitting))],
    ArrowLeft: ["Previous case", () => this.#act((sitting) => sitting.move(-1))],
    ArrowRight: ["Next case", () => this.#act((sitting) => sitting.move(1))],
  };
  #undo = this.#keyButton("Undo", "U", { look: "quiet" });
  #skip = this.#keyButton("Skip", "S");
  #rulers = [
    this.#keyButton("Fail", "F", { icon: "fail" }),
    this.#keyButton("Pass", "P", { icon: "pass" }),
  ];
  #bar = el("footer", {});

  /** @param {(sitting: Sitting) => Element} whenEmpty What to show when no case is left. */
  constructor(whenEmpty) {
    super();
    this.#whenEmpty = whenEmpty;
    this.#note.addEventListener("input", () => {
      if (this.#shown) this.#notes.set(this.#noteKey(this.#shown), this.#note.value);
    });
    this.#note.addEventListener("keydown", (event) =>
      handleKeys(event, { Enter: () => this.focus(), Escape: () => this.focus() }),
    );
    this.#rulers[0].dataset.verdict = "fail";
    this.#rulers[1].dataset.verdict = "pass";
  }

  connectedCallback() {
    const { ArrowLeft, ArrowRight } = this.#actions;
    fill(
      this.#bar,
      iconButton("back", ...ArrowLeft, "←"),
      iconButton("forward", ...ArrowRight, "→"),
      this.#undo,
      this.#latest,
      el("label", { class: "note-box" }, this.#note, el("kbd", {}, "N")),
      this.#skip,
      ...this.#rulers,
    );
    fill(this, this.#problem, this.#sheet, this.#bar);
  }

  get commands() {
    return Object.values(this.#actions);
  }

  focus() {
    this.#sheet.focus({ preventScroll: true });
  }

  /** Until there is a sitting to show. @param {boolean} isLoading */
  clear(isLoading) {
    this.#sitting = undefined;
    this.#problem.clear();
    this.#show(undefined, isLoading ? loading("Reading the queue…") : null);
    this.#bar.hidden = true;
  }

  /** Leaves alone a case that is being read. @param {Sitting} sitting */
  follow(sitting) {
    this.#sitting = sitting;
    this.#work = this.#work.then(async () => {
      if (sitting.current !== this.#shown?.id) await this.#showCurrent(sitting);
    });
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    const isHeld = this.#held.repeats(event);
    // Enter, held on a button, clicks it again and again.
    if (isHeld && event.key === "Enter") event.preventDefault();
    const choosing = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
    if (isTyping(event) || choosing) return;
    const keys = Object.entries({ ...this.#actions, "Ctrl+Z": this.#actions.U });
    const once = keys.map(([key, [, run]]) => [key, () => isHeld || run()]);
    handleKeys(event, Object.fromEntries(once));
  }

  /** @param {string} label @param {"P" | "F" | "S" | "U"} key @param {Parameters<typeof button>[2]} [options] */
  #keyButton(label, key, options) {
    const control = button(label, this.#actions[key][1], options);
    control.append(el("kbd", {}, key));
    return control;
  }

  /** @param {Verdict} verdict */
  #rule(verdict) {
    const [shown, note] = [this.#shown, this.#note.value];
    if (shown && this.#canRule) this.#act((sitting) => sitting.rule(shown, verdict, note));
  }

  /** @param {Sitting} sitting */
  async #takeBack(sitting) {
    const undone = await sitting.undo();
    if (undone) this.#notes.set(this.#noteKey(undone.of), undone.note);
  }

  /** Actions run in order, each on what the one before left. @param {(sitting: Sitting) => unknown} action */
  #act(action) {
    const sitting = this.#sitting;
    if (!sitting) return;
    this.#allowRuling(false);
    this.#work = this.#work.then(async () => {
      await this.#problem.guard(
        async () => action(sitting),
        () => this.#act(action),
      );
      await this.#showCurrent(sitting);
      if (this.offsetParent) this.focus();
    });
  }

  /** @param {Sitting} sitting */
  async #showCurrent(sitting) {
    if (sitting !== this.#sitting) return;
    const { current, latest } = sitting;
    this.#allowRuling(false);
    this.#undo.disabled = !latest;
    this.#skip.disabled = !current;
    setText(this.#latest, latest ? `${VERDICTS[latest.verdict]}: ${latest.of.intent}` : "");
    this.#bar.hidden = !current && !latest && !sitting.skipped;
    if (!current) return this.#show(undefined, this.#ending(sitting));
    try {
      const found = await sitting.read(current);
      if (sitting === this.#sitting) this.#show(found, caseCard(found));
    } catch (error) {
      const problem = new ProblemNote();
      problem.show(error, () => this.#act(() => {}));
      if (sitting === this.#sitting) this.#show(undefined, problem);
    }
  }

  /** @param {Sitting} sitting */
  #ending(sitting) {
    if (!sitting.skipped) return this.#whenEmpty(sitting);
    const resume = () => this.#act((sitting) => sitting.returnToSkipped());
    const text = `You skipped ${counted(sitting.skipped, "case")}, and no other is left.`;
    const back = button("Go back to them", resume, { look: "primary" });
    return emptyState("review", "Only skipped cases are left", text, back);
  }

  /** @param {ReviewCase | undefined} shown @param {Element | null} content */
  #show(shown, content) {
    this.#shown = shown;
    fill(this.#sheet, content);
    this.#sheet.scrollTop = 0;
    const typed = shown && this.#notes.get(this.#noteKey(shown));
    this.#note.value = typed ?? shown?.disclosed?.own.note ?? "";
    for (const control of [this.#note, ...this.#rulers]) control.disabled = !shown;
    this.#allowRuling(false);
    if (shown) this.#glance = setTimeout(() => this.#allowRuling(true), GLANCE_MS);
  }

  /** @param {ReviewCase} of */
  #noteKey({ id }) {
    return `${id} ${this.#sitting?.reviewer}`;
  }

  /** @param {boolean} allowed */
  #allowRuling(allowed) {
    clearTimeout(this.#glance);
    this.#canRule = allowed;
    for (const control of this.#rulers) control.ariaDisabled = String(!allowed);
  }
}
customElements.define("ty-ruling-desk", RulingDesk);
