import { replayApi } from "../lib/api/replay.js";
import { api } from "../lib/api.js";
import { chosenMode } from "../lib/choices.js";
import { el, fill } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { request } from "../lib/requests.js";
import { pageLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { PairChooser } from "../replay/pair-chooser.js";
import { Page } from "../shell/page.js";
import { conductCard } from "./conduct.js";
import { NotesCard } from "./notes-card.js";
import { checksCard, conditionsCard, verdictCard } from "./outcome.js";
import { participationCard } from "./participation.js";
import { StepTimeline } from "./step-timeline.js";
import { VerdictRecordCard } from "./verdict-record.js";

/** @import { AttemptReport, Mode, Notebook, Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */

/** One attempt: its verdict and the evidence for it. A running one is followed until it ends. */
export class AttemptPage extends Page {
  #id = "";
  #firstStep = 0;
  /** @type {AttemptReport | undefined} */
  #detail;
  #problem = new ProblemNote();
  #outcome = el("div", { class: "stack" });
  #record = new VerdictRecordCard();
  /** Counts the changes made here, so that an older reading of the notes does not undo one. */
  #noteChanges = 0;
  /** @type {NotesCard} */
  #notes = new NotesCard({
    changed: (notebook) => {
      this.#noteChanges++;
      this.#drawReplay(notebook);
    },
    goTo: (step) => this.#timeline.goTo(step),
  });
  #timeline = new StepTimeline((step) => {
    this.#notes.step = step;
  });
  #chooser = new PairChooser();
  #conditions = el("div");

  connectedCallback() {
    const parts = [this.#problem, this.#outcome, this.#record, this.#timeline, this.#notes];
    this.classList.add("scrolling-page");
    fill(this, el("div", { class: "stack" }, ...parts, this.#conditions), this.#chooser);
  }

  /** @param {Status} status */
  statusChanged({ settings }) {
    this.#record.person = this.#notes.person = settings.person;
  }

  /** @param {Route} route */
  enter({ id, query }) {
    this.#id = id;
    this.#firstStep = Number.parseInt(query.get("step") ?? "", 10);
    this.#detail = undefined;
    this.#timeline.hidden = this.#record.hidden = this.#notes.hidden = true;
    this.#problem.clear();
    fill(this.#outcome, loading("Reading the attempt…"));
    fill(this.#conditions);
    this.refresh();
  }

  leave() {
    this.#chooser.close();
  }

  /** @returns {Command[]} */
  commands() {
    return [["Compare with another attempt", () => this.#compare()]];
  }

  /** A judge, a rescoring or a reviewer can add to an attempt that has ended. */
  refresh() {
    this.#load();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    const choosing = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
    if (!this.#detail || choosing || isTyping(event)) return;
    if (!this.#timeline.hidden) this.#timeline.keyPressed(event);
    if (!this.#notes.hidden) this.#notes.keyPressed(event);
    handleKeys(event, { C: () => this.#compare() });
  }

  #compare() {
    this.#chooser.open(this.#id);
  }

  #load = oneAtATime(async () => {
    const id = this.#id;
    const read = async () => {
      const noteChanges = this.#noteChanges;
      const [detail, record, notebook] = await Promise.all([
        api.attempt(id),
        api.verdicts(id),
        replayApi.notes(id),
      ]);
      if (id !== this.#id) return;
      if (noteChanges !== this.#noteChanges) return this.refresh();
      const firstStep = Number.isNaN(this.#firstStep) ? Infinity : this.#firstStep;
      const openAt = this.#detail ? undefined : firstStep;
      this.#draw(detail);
      this.#record.show(id, record);
      this.#drawReplay(notebook, openAt);
    };
    await this.#problem.guard(read, () => this.refresh());
    if (!this.#detail && id === this.#id) fill(this.#outcome);
  });

  /** @param {AttemptReport} detail */
  #draw(detail) {
    const before = this.#detail;
    if (JSON.stringify(before) === JSON.stringify(detail)) return;
    this.#detail = detail;
    const checks = detail.score?.checks ?? [];
    const compare = button("Compare", () => this.#compare(), { title: "With another attempt (C)" });
    const verdict = verdictCard(detail, [correction(detail), compare, ...this.#actions(detail)]);
    const study = participationCard(detail.participation);
    fill(
      this.#outcome,
      verdict,
      study,
      checks.length > 0 && checksCard(checks),
      conductCard(detail),
    );
    if (before) return;
    fill(this.#conditions, conditionsCard(detail));
    verdict.querySelector("h1")?.focus();
  }

  /** @param {Notebook} notebook @param {number} [openAt] */
  #drawReplay(notebook, openAt) {
    if (!this.#detail) return;
    this.#notes.show(this.#id, notebook);
    this.#timeline.show(this.#detail, notebook.notes, openAt);
  }

  /** @param {AttemptReport} detail */
  #actions({ summary, can_retry, chain, participation }) {
    const { task, actor, run, mode: itsMode, ending, verdict } = summary;
    if (!can_retry || !ending) return [];
    const byPerson = actor.kind === "human" && !participation;
    const mode = byPerson ? itsMode : chosenMode();
    const again = () => request(this, "start", { task, mode, agent: null });
    const next = () => this.#problem.guard(() => this.#startAfter(task, mode));
    const watched = !run && actor.kind === "agent" && actor.name === "solution";
    const following =
      (byPerson || watched) && verdict !== "undecided" && chain?.tasks[chain.position + 1];
    const goOn =
      following &&
      button(
        watched ? "Watch the next in the chain" : "Next in the chain",
        () => request(this, "start", { task: following, mode, agent: watched ? "solution" : null }),
        { icon: "forward", look: "primary" },
      );
    return [
      button(byPerson ? "Try again" : "Try it yourself", again, { icon: "reload" }),
      goOn || button("Next task", next, { icon: "forward", look: "primary" }),
    ];
  }

  /** @param {string} task @param {Mode} mode */
  async #startAfter(task, mode) {
    const tasks = await api.tasks();
    const at = tasks.findIndex(({ id }) => id === task);
    const others = [...tasks.slice(at + 1), ...tasks.slice(0, Math.max(at, 0))];
    const next = others.find(
      ({ missing_sites, do_first }) => missing_sites.length === 0 && !do_first,
    );
    if (!next) throw new Error("No other task of this suite has its sites set up.");
    request(this, "start", { task: next.id, mode, agent: null });
  }
}
customElements.define("ty-attempt-page", AttemptPage);

/** A failure may be the task's fault. @param {AttemptReport} detail */
function correction({ summary: { id, verdict } }) {
  const href = pageLink("author", { attempt: id });
  const title = "Opens a copy of it on the Author page. This attempt's verdict stays.";
  return verdict === "fail" && el("a", { class: "button quiet", href, title }, "Correct this task");
}
