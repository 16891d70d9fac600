import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { MODES } from "../lib/format.js";
import { onRequest, request } from "../lib/requests.js";
import { attemptLink, currentRoute } from "../lib/route.js";
import { iconButton } from "../parts/controls.js";
import { chainTag, loading, logo, sharedStateTag, tag } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { AnswerForm } from "./answer-form.js";
import { AttemptTimer } from "./attempt-timer.js";
import { LiveChecks } from "./live-checks.js";
import { NextAction } from "./next-action.js";
import { SharedControl } from "./shared-control.js";
import { StepFeed } from "./step-feed.js";

/** @import { Finish, Stage } from "../generated/api.js" */

/** Beside the site: what to do, how it is going, and how to end. */
export class StagePanel extends HTMLElement {
  #attempt = "";
  #timer = new AttemptTimer();
  #task = el("section", { class: "stage-task" });
  #checks = new LiveChecks();
  #steps = new StepFeed();
  #answer = new AnswerForm();
  #next = new NextAction();
  #control = new SharedControl();
  #yourself = el("details", { class: "finish-yourself" }, el("summary", {}, "Finish it yourself"));
  #endings = el("fieldset", {}, this.#control, this.#yourself);
  #progress = el("div", { class: "finishing" });
  #problem = new ProblemNote();

  constructor() {
    super();
    onRequest(this, "finish", (finish) => this.#finish(finish));
  }

  connectedCallback() {
    const keys = iconButton("help", "Keyboard shortcuts", () => request(this, "keys", null), "?");
    fill(
      this,
      el("header", {}, logo(), el("span", { class: "spacer" }), this.#timer, keys),
      el("div", { class: "panel-body" }, this.#task, this.#checks, this.#next, this.#steps),
      el("footer", {}, this.#problem, this.#endings, this.#progress),
    );
  }

  /** @param {Stage | null} stage Null when none is running. */
  set stage(stage) {
    if (!stage) {
      this.#timer.stop();
      return;
    }
    if (stage.id !== this.#attempt) this.#begin(stage);
    this.#timer.run(stage.elapsed_ms, stage.limits.seconds, stage.control?.clock_runs);
    this.#next.control = stage.control;
    this.#control.stage = stage;
    this.#yourself.hidden = stage.control?.state !== "person";
    this.#yourself.open &&= !this.#yourself.hidden;
    this.#checks.checks = stage.checks;
    this.#steps.stage = stage;
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    this.#control.keyPressed(event);
  }

  /** @param {Stage} stage */
  #begin(stage) {
    const { id, task, intent, mode, actor } = stage;
    this.#attempt = id;
    this.#problem.clear();
    const name = el("code", { class: "clipped", title: task }, task);
    fill(
      this.#task,
      el("h2", { class: "caption" }, name, tag(MODES[mode])),
      el("p", { class: "intent" }, intent),
    );
    this.#answer.hidden = true;
    (actor.kind === "human" ? this.#endings : this.#yourself).append(this.#answer);
    this.#complete(stage);
  }

  /** The attempt's own page knows its marks, and what form its answer takes. @param {Stage} stage */
  async #complete(stage) {
    const show = async () => {
      const detail = await api.attempt(stage.id);
      if (stage.id !== this.#attempt) return;
      const marks = [chainTag(detail.chain), detail.summary.shared_state && sharedStateTag()];
      for (const mark of marks) if (mark) this.#task.append(mark);
      const wantsResponse = "wants_response" in detail && detail.wants_response === true;
      this.#answer.begin(stage.id, stage.draft, wantsResponse);
      this.#answer.hidden = false;
    };
    await this.#problem.guard(show, () => this.#complete(stage));
  }

  /** @param {Finish} finish */
  async #finish(finish) {
    if (this.#endings.disabled) return;
    const attempt = this.#attempt;
    this.#endings.disabled = true;
    fill(this.#progress, loading("Checking…"));
    await this.#problem.guard(async () => {
      await api.finish(attempt, finish);
      const stillHere = this.#attempt === attempt && currentRoute().page === "stage";
      if (stillHere) location.replace(attemptLink(attempt));
    });
    fill(this.#progress);
    this.#endings.disabled = false;
  }
}
customElements.define("ty-stage-panel", StagePanel);
