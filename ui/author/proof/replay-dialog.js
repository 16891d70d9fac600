import { checksCard } from "../../attempt/outcome.js";
import { StepTimeline } from "../../attempt/step-timeline.js";
import { proofsApi } from "../../lib/api/proofs.js";
import { el, fill } from "../../lib/dom.js";
import { facts, loading, modal, setModalTitle } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { outcomeOf } from "./trials.js";

/** @import { ProofTrial, TaskProof } from "../../generated/api.js" */

/** @type {Partial<Record<ProofTrial["kind"], string>>} */
const ENDS = {
  nothing: "It takes no step, and gives no answer.",
  intent: "It takes no step, and gives this answer.",
  cannot_be_done: "It takes no step, and gives this answer.",
  candidates: "It takes the solution's steps, and gives this answer instead.",
  cut: "It takes the solution's steps up to here, and gives the solution's answer.",
  sibling: "It takes the other task's steps, and is judged by this task's checks.",
};

/** One trial's steps, with its answer and its checks. */
export class ReplayDialog extends HTMLElement {
  /** @type {ProofTrial | undefined} */
  #trial;
  #about = el("div");
  #state = el("div");
  #problem = new ProblemNote();
  #timeline = new StepTimeline(() => {}, null);
  #checks = el("div");
  #dialog = modal(
    "Replay",
    el(
      "div",
      { class: "stack" },
      this.#about,
      this.#problem,
      this.#state,
      this.#timeline,
      this.#checks,
    ),
  );

  constructor() {
    super();
    this.append(this.#dialog);
    this.#dialog.addEventListener("keydown", (event) => {
      if (!(event.target instanceof HTMLInputElement)) this.#timeline.keyPressed(event);
    });
  }

  close() {
    this.#dialog.close();
  }

  /** @param {string} draft @param {TaskProof} task @param {ProofTrial} trial */
  open(draft, task, trial) {
    const { title, kind, answer, checks } = trial;
    this.#trial = trial;
    setModalTitle(this.#dialog, `Replay: ${title.replaceAll("`", "")}`);
    fill(
      this.#about,
      facts([
        ["Task", task.intent],
        ["Trial", el("div", {}, ENDS[kind], outcomeOf(trial))],
        ["Answer given", answer && el("span", { class: "verbatim" }, answer)],
      ]),
    );
    fill(this.#checks, checks.length > 0 && checksCard(checks));
    this.#timeline.hidden = true;
    this.#dialog.showModal();
    this.#read(draft, trial);
  }

  /** @param {string} draft @param {ProofTrial} trial */
  async #read(draft, trial) {
    const read = async () => {
      if (!trial.footage) return;
      const { attempt, steps: count, has_own_checks } = trial.footage;
      const replay = await proofsApi.replay(draft, attempt);
      if (trial !== this.#trial) return;
      const steps = replay.steps.slice(0, count);
      if (!has_own_checks) for (const { step } of steps) step.checks = [];
      this.#timeline.show({ ...replay, steps }, [], Infinity);
    };
    fill(this.#state, loading("Reading the replay…"));
    await this.#problem.guard(read, () => this.#read(draft, trial));
    if (trial === this.#trial) fill(this.#state);
  }
}
customElements.define("ty-proof-replay", ReplayDialog);
