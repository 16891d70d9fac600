import { takeApi } from "../lib/api/take.js";
import { el, setText } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { hint, note, redraw } from "./pieces.js";
import { StepRows } from "./steps/step-rows.js";
import { stepsOf } from "./steps/step-tree.js";

/** @import { Proposal, TakeView } from "../generated/api.js" */
/** @import { OpenDraft } from "./open-draft.js" */
/** @import { Workbench } from "./workbench.js" */

const NEEDS_THE_WINDOW =
  "Doing the task needs the app's window: run `tiltyard` with no arguments, and this draft is there too. Here you can write steps by hand.";

/** Doing the task, and the steps that come of it. */
export class SolutionStep extends HTMLElement {
  #draft;
  /** @type {Workbench | undefined} */
  #bench;
  /** The step that a click in the site would aim. @type {number | undefined} */
  #aiming;
  #aimedStep = "";
  #intent = el("p", { class: "intent" });
  #ways = el("div", { class: "take-ways" });
  #notes = el("div", { class: "bench-notes" });
  #problem = new ProblemNote();
  #rows;

  /** @param {OpenDraft} draft */
  constructor(draft) {
    super();
    this.#draft = draft;
    this.#rows = new StepRows(draft, (index) => {
      this.#aiming = index;
      this.#aimedStep = JSON.stringify(stepsOf(draft.template)[index]);
      this.#draw();
    });
    this.append(this.#intent, this.#ways, this.#rows, this.#notes, this.#problem);
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    const step = JSON.stringify(stepsOf(this.#draft.template)[this.#aiming ?? -1]);
    const isOver = step !== this.#aimedStep || !bench.take?.running;
    if (this.#aiming !== undefined && isOver) this.#stopAiming();
    else this.#draw();
  }

  /** @param {number} index */
  mark(index) {
    this.#rows.mark(index);
  }

  leave() {
    if (this.#aiming !== undefined) this.#stopAiming();
  }

  #draw() {
    if (!this.#bench) return;
    const { draft, take, canTake } = this.#bench;
    const hasSteps = stepsOf(this.#draft.template).length > 0;
    setText(this.#intent, draft.intent ?? "");
    const isRecording = Boolean(take?.running && take.recording);
    redraw(this.#ways, [canTake, hasSteps || isRecording], () =>
      canTake ? this.#waysToDoIt(hasSteps || isRecording) : [note("accent", NEEDS_THE_WINDOW)],
    );
    this.#rows.draw();
    const { stuck, gaps, restore, ending, picked, pick_problem, picking } = take ?? {};
    const aiming = this.#aiming !== undefined && [this.#aiming, picked, pick_problem, picking];
    redraw(this.#notes, [stuck, gaps, restore?.length, ending, aiming], () =>
      take ? this.#notesOn(take) : [],
    );
  }

  /** @param {boolean} isBegun */
  #waysToDoIt(isBegun) {
    /** @type {(words: string, steps: "replace" | "continue" | "keep", title: string) => HTMLElement} */
    const way = (words, steps, title) => {
      const icon = /** @type {const} */ ({ replace: "record", continue: "step", keep: "play" })[
        steps
      ];
      return button(words, () => this.#bench?.beginTake(steps), { icon, title });
    };
    const ways = [
      way(isBegun ? "Record again" : "Record", "replace", "From the start, on a fresh site"),
      isBegun && way("Continue", "continue", "Plays these steps, then records on from their end"),
      way("Try", "keep", "Opens a fresh site, and records nothing"),
    ];
    return [
      el("div", { class: "cluster" }, ...ways),
      hint("What you do becomes the steps. Click one to edit it."),
    ];
  }

  /** @param {TakeView} take */
  #notesOn(take) {
    const { stuck, gaps, restore, ending } = take;
    const bringBack = () =>
      this.#problem.guard(async () => {
        const edits = this.#draft.take?.restore ?? [];
        await this.#draft.change(() => takeApi.end(this.#draft.id));
        await this.#draft.edit(edits);
      });
    return [
      this.#aiming !== undefined && this.#aimNote(take, this.#aiming),
      ending && note("fail", `The site was closed: ${ending}`),
      stuck && note("caution", stuck, hint("What you do now goes in before that step.")),
      ...gaps.map(({ step, words }) => step === null && note("caution", words)),
      restore.length > 0 &&
        button("Bring back the earlier steps", bringBack, { look: "quiet", icon: "undo" }),
    ];
  }

  /** @param {TakeView} take @param {number} index */
  #aimNote({ picked, pick_problem }, index) {
    const accept = (/** @type {Proposal} */ { edits }) =>
      this.#problem.guard(() => this.#draft.edit(edits).then(() => this.leave()));
    const offers = picked.map((offer) =>
      el(
        "div",
        { class: "bench-row" },
        el("span", { class: "grow" }, offer.words),
        button("Use it", () => accept(offer)),
      ),
    );
    const cancel = button("Cancel", () => this.#stopAiming(), { look: "quiet" });
    const ask = pick_problem ?? `In the site, click what step ${index + 1} should act on.`;
    return note("accent", ask, ...offers, cancel);
  }

  #stopAiming() {
    this.#aiming = undefined;
    this.#draw();
    if (!this.#draft.take?.running) return;
    this.#problem.guard(() => this.#draft.change(() => takeApi.dismiss(this.#draft.id)));
  }
}
customElements.define("ty-solution-step", SolutionStep);
