import { proofsApi } from "../../lib/api/proofs.js";
import { el, fill, syncList } from "../../lib/dom.js";
import { counted, moment } from "../../lib/format.js";
import { oneAtATime } from "../../lib/pace.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, note, redraw } from "../pieces.js";
import { ProblemList } from "../problem-list.js";
import { STEPS, stepsYetToWrite } from "../progress.js";
import { ProofProgressBar } from "./proof-progress.js";
import { ReplayDialog } from "./replay-dialog.js";
import { taskTrials } from "./trials.js";

/** @import { DraftEdit, DraftProof } from "../../generated/api.js" */
/** @import { Command } from "../../shell/command-dialog.js" */
/** @import { Workbench } from "../workbench.js" */
/** @import { TrialActions } from "./trials.js" */

const ABOUT =
  "Its solution must pass, with no side effect. Doing nothing, stopping short and guessing must fail. This is what `tiltyard tasks validate` does.";

/** Proves the draft, and lists what each trial found. */
export class ProofSection extends HTMLElement {
  /** @type {Workbench | undefined} */
  #bench;
  /** @type {DraftProof | undefined} */
  #proof;
  #prove = button("Prove it", () => this.#begin(), { look: "primary", icon: "play" });
  #mistakes = new ProblemList((line) => this.#bench?.show("text", line));
  #toSteps = el("div", { class: "cluster" });
  #blocked = el(
    "div",
    { class: "bench-group" },
    el("h3", {}, "Mend these first"),
    this.#mistakes,
    this.#toSteps,
  );
  #problem = new ProblemNote();
  #readProblem = new ProblemNote();
  #status = el("div", { role: "status" });
  #progress = new ProofProgressBar(() => this.#send(proofsApi.cancel));
  #tasks = el("div", { class: "task-proofs" });
  #replay = new ReplayDialog();
  /** @type {TrialActions} */
  #actions = {
    replay: (task, trial) => this.#bench && this.#replay.open(this.#bench.draft.id, task, trial),
    goToStep: (step) => this.#bench?.show("solution", step),
    allow: (effects) => this.#problem.guard(() => this.#allow(effects)),
  };

  constructor() {
    super();
    this.#prove.name = "prove";
    const head = el("div", { class: "proof-head" }, hint(ABOUT), this.#prove);
    const notes = [this.#blocked, this.#problem, this.#readProblem, this.#status, this.#progress];
    this.append(head, ...notes, this.#tasks, this.#replay);
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    this.#draw();
    this.#read();
  }

  leave() {
    this.#replay.close();
  }

  /** @returns {Command[]} */
  commands() {
    return [["Prove the draft", () => this.#begin()]];
  }

  #read = oneAtATime(async () => {
    const read = async () => {
      this.#proof = this.#bench && (await proofsApi.proof(this.#bench.draft.id));
      this.#draw();
    };
    await this.#readProblem.guard(read, () => this.#read());
  });

  #begin() {
    if (this.#prove.ariaDisabled !== "true") this.#send(proofsApi.prove);
  }

  /** It follows the edits that are on their way. @param {(id: string) => Promise<unknown>} request */
  async #send(request) {
    const bench = this.#bench;
    if (!bench) return;
    await this.#problem.guard(() => bench.change(() => request(bench.draft.id)));
    this.#read();
  }

  /** @param {string[]} effects */
  async #allow(effects) {
    /** @type {DraftEdit[]} */
    const asks = effects.map((value) => ({ op: "push", path: ["asks"], value }));
    await this.#bench?.edit(asks);
    await this.#send(proofsApi.prove);
  }

  #draw() {
    const errors = this.#bench?.draft.problems.filter(({ severity }) => severity === "error") ?? [];
    const proof = this.#proof;
    const state = proof?.state ?? "none";
    const tasks = proof?.tasks ?? [];
    this.#mistakes.problems = errors;
    const steps = stepsYetToWrite(errors);
    redraw(this.#toSteps, steps, () =>
      steps.map((step) =>
        button(STEPS[step].title, () => this.#bench?.show(step), { icon: "back" }),
      ),
    );
    this.#blocked.hidden = errors.length === 0;
    this.dataset.state = state;
    this.#prove.ariaDisabled = String(errors.length > 0 || state === "running");
    this.#prove.classList.toggle("primary", state !== "proven");
    const words = state === "none" || state === "running" ? "Prove it" : "Prove it again";
    if (this.#prove.textContent !== words) fill(this.#prove, icon("play"), words);
    this.#progress.show(proof?.progress ?? null);
    const shown = proof && { ...proof, progress: null };
    redraw(this.#status, shown, () => [shown && headline(shown)]);

    const firstAmiss = tasks.find(({ finding }) => finding !== "right") ?? tasks[0];
    syncList(
      this.#tasks,
      tasks,
      ({ id }) => id,
      (task) => taskTrials(task, task === firstAmiss, this.#actions),
    );
  }
}
customElements.define("ty-proof-section", ProofSection);

/** @param {DraftProof} proof */
function headline({ state, cause, tasks, ended_at_ms }) {
  const trials = tasks.flatMap((task) => task.trials);
  const wrong = trials.filter(({ finding }) => finding === "wrong").length;
  const of = tasks.length > 1 ? `, over ${counted(tasks.length, "task")},` : "";
  const all = `${counted(trials.length, "trial")}${of}`;
  const earlier = `on ${moment(ended_at_ms ?? 0)}`;
  const again = hint("Prove it again to see its trials and replays.");
  switch (state) {
    case "running":
      return el("span", { class: "unseen" }, "Proving…");
    case "proven":
      return trials.length > 0
        ? note("pass", `Proven. All ${all} went as they should.`)
        : note("pass", `Proven ${earlier}.`, again);
    case "failed":
      return trials.length > 0
        ? note("fail", `Not proven. ${wrong} of ${all} went wrong.`)
        : note("fail", `Not proven ${earlier}: ${cause}`, again);
    case "unknown":
      return note(
        "caution",
        `Could not be proven: ${cause}`,
        hint("This says nothing about the task."),
      );
    case "stale":
      return note("caution", `Out of date. ${cause}`);
    default:
      return cause && note("accent", cause);
  }
}
