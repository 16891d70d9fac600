import { el, fill, setText, syncList } from "../../lib/dom.js";
import { handleKeys } from "../../lib/keys.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, redraw } from "../pieces.js";

/** @import { IntentWord, MarkCandidate } from "../../generated/api.js" */
/** @import { Desk } from "./desk.js" */

const HELP = "Click the first and last word that should vary.";

/** The intent as words, of which a run can be chosen and made a parameter. */
export class IntentMarker extends HTMLElement {
  #desk;
  /** @type {IntentWord[]} */
  #words = [];
  /** Where the chosen run began, and its other end, which has the focus. */
  #anchor = -1;
  #head = 0;
  #isDragging = false;
  #isMarking = false;
  #list = el("div", {
    class: "intent intent-words",
    role: "listbox",
    "aria-label": "Words of the intent",
    "aria-multiselectable": "true",
    "aria-orientation": "horizontal",
  });
  #mark = button("Make it a parameter", () => this.#markChosen(), { look: "primary" });
  #help = hint(HELP);
  #candidates = el("div", {
    class: "cluster candidates",
    role: "group",
    "aria-label": "Likely parameters",
  });
  #problem = new ProblemNote();

  /** @param {Desk} desk */
  constructor(desk) {
    super();
    this.#desk = desk;
    this.#help.classList.add("grow");
    this.#mark.disabled = true;
    const action = el("div", { class: "bench-row" }, this.#help, this.#mark);
    fill(this, this.#list, action, this.#candidates, this.#problem);
    this.#list.addEventListener("mousedown", (event) => this.#press(event));
    this.#list.addEventListener("mouseover", (event) => {
      this.#isDragging &&= event.buttons === 1;
      const at = this.#placeOf(event.target);
      if (this.#isDragging && at >= 0) this.#choose(this.#anchor, at);
    });
    this.#list.addEventListener("keydown", (event) => this.#key(event));
  }

  update() {
    const { words, candidates } = this.#desk.view();
    redraw(this.#list, words, () => {
      const hadFocus = this.#list.contains(document.activeElement);
      const [before, first] = [this.#words, this.#run()[0]];
      this.#head = Math.min(
        first ?? (before.length ? this.#head : 0),
        Math.max(words.length - 1, 0),
      );
      [this.#words, this.#anchor] = [words, -1];
      if (hadFocus) queueMicrotask(() => this.#options()[this.#head]?.focus());
      if (words.length === 0) return [el("span", { class: "muted" }, "Write the intent first.")];
      return words.flatMap((word) => [
        word.gap && el("span", { class: "gap" }, word.gap),
        option(word),
      ]);
    });
    this.#paint();
    syncList(
      this.#candidates,
      candidates,
      ({ at }) => at,
      (candidate) => this.#candidate(candidate),
    );
  }

  /** @param {MarkCandidate} candidate */
  #candidate({ words, at, why }) {
    const label = `Make “${words}” a parameter`;
    const attributes = { type: "button", class: "button", "aria-label": label, title: label };
    const text = [el("span", { class: "clipped" }, words), el("span", { class: "muted" }, why)];
    return el(
      "button",
      { ...attributes, onclick: () => this.#send(words, at) },
      icon("plus"),
      ...text,
    );
  }

  #options() {
    return [
      .../** @type {NodeListOf<HTMLElement>} */ (this.#list.querySelectorAll("[role=option]")),
    ];
  }

  /** @param {EventTarget | null} target */
  #placeOf(target) {
    return this.#options().findIndex((option) => option.contains(/** @type {Node} */ (target)));
  }

  /** The places of the chosen words. */
  #run() {
    if (this.#anchor < 0) return [];
    const first = Math.min(this.#anchor, this.#head);
    return Array.from({ length: Math.abs(this.#anchor - this.#head) + 1 }, (_, at) => first + at);
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const at = this.#placeOf(event.target);
    if (event.button !== 0 || at < 0) return;
    event.preventDefault();
    this.#isDragging = true;
    this.#pick(at, event.shiftKey);
  }

  /** A second word ends the run that the first began. @param {number} at @param {boolean} extend */
  #pick(at, extend) {
    const run = this.#run();
    if (run.length === 1 && run[0] === at) this.#choose(-1, at);
    else this.#choose(run.length === 1 || (extend && run.length > 0) ? this.#anchor : at, at);
  }

  /** A run cannot hold a parameter, so it begins anew beyond one. @param {number} anchor @param {number} head */
  #choose(anchor, head) {
    [this.#anchor, this.#head] = [anchor, head];
    if (this.#run().some((at) => this.#words[at].slot)) {
      this.#anchor = this.#words[head].slot ? -1 : head;
    }
    this.#paint();
    this.#options()[head]?.focus();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const last = this.#words.length - 1;
    const within = (/** @type {number} */ at) => Math.max(0, Math.min(at, last));
    const go = (/** @type {number} */ at) => () => this.#choose(within(at), within(at));
    const extend = (/** @type {number} */ at) => () =>
      this.#choose(this.#anchor < 0 ? this.#head : this.#anchor, within(at));
    handleKeys(event, {
      ArrowLeft: go(this.#head - 1),
      ArrowRight: go(this.#head + 1),
      Home: go(0),
      End: go(last),
      "Shift+ArrowLeft": extend(this.#head - 1),
      "Shift+ArrowRight": extend(this.#head + 1),
      "Shift+Home": extend(0),
      "Shift+End": extend(last),
      " ": () => this.#pick(this.#head, false),
      Enter: () => {
        if (this.#anchor < 0) this.#choose(this.#head, this.#head);
        this.#markChosen();
      },
      ...(this.#anchor >= 0 && { Escape: () => this.#choose(-1, this.#head) }),
    });
  }

  #chosenText() {
    const words = this.#run().map((at) => this.#words[at]);
    return words.map(({ gap, text }, at) => (at ? gap : "") + text).join("");
  }

  #paint() {
    const run = this.#run();
    this.#options().forEach((option, at) => {
      option.setAttribute("aria-selected", String(run.includes(at)));
      option.tabIndex = at === this.#head ? 0 : -1;
    });
    this.#mark.disabled = run.length === 0;
    setText(this.#help, this.#words.length ? HELP : "");
  }

  #markChosen() {
    const [first] = this.#run();
    if (first !== undefined) this.#send(this.#chosenText(), this.#words[first].at);
  }

  /** @param {string} words @param {number} at */
  async #send(words, at) {
    if (this.#isMarking) return;
    this.#isMarking = true;
    await this.#problem.guard(() => this.#desk.send({ op: "mark", words, at }));
    this.#isMarking = false;
    // The button that was pressed is now disabled or gone.
    if ([document.body, this.#mark].includes(/** @type {HTMLElement} */ (document.activeElement))) {
      this.#options()[this.#head]?.focus();
    }
  }
}
customElements.define("ty-intent-marker", IntentMarker);

/** @param {IntentWord} word */
function option({ text, slot }) {
  if (!slot) return el("span", { role: "option" }, text);
  const attributes = { role: "option", class: "slot", "aria-disabled": "true" };
  return el(
    "span",
    { ...attributes, "aria-label": `${text}, the parameter ${slot}` },
    text,
    el("code", {}, slot),
  );
}
