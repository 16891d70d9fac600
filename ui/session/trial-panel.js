import { el, fill, form, setText } from "../lib/dom.js";
import { onRequest, request } from "../lib/requests.js";
import { button, field, iconButton, submitButton } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { AnswerForm } from "../stage/answer-form.js";
import { AttemptTimer } from "../stage/attempt-timer.js";
import { LiveChecks } from "../stage/live-checks.js";
import { MOST_CHARACTERS, placeInWords, sessionTags } from "./pieces.js";

/** @import { KioskScreen, KioskView, Stage } from "../generated/api.js" */

/** Beside the site in the kiosk: the task, and the ways to end it. Only practice shows checks. */
export class TrialPanel extends HTMLElement {
  problem = new ProblemNote();
  #attempt = "";
  #place = el("h2");
  #timer = new AttemptTimer();
  #task = el("section", { class: "stage-task" });
  #checks = new LiveChecks();
  #answer = new AnswerForm();
  #toBroken = button("Something is broken", () => this.#askWhatBroke(true), { look: "quiet" });
  #others = el(
    "div",
    { class: "other-ways" },
    button("Take a break", () => request(this, "kiosk", { command: "break" }), {
      look: "quiet",
      icon: "pause",
    }),
    this.#toBroken,
  );
  #what = el("textarea", { name: "what", rows: 3, maxlength: MOST_CHARACTERS });
  #broken = form(
    () => request(this, "kiosk", { command: "broken", what: this.#what.value }),
    { class: "broken" },
    el("p", {}, "This ends the task. Use it only if the site or this app has failed."),
    field("What is broken?", this.#what),
    el(
      "div",
      { class: "endings" },
      submitButton("Report it and end the task"),
      button("Back", () => this.#askWhatBroke(false)),
    ),
  );
  #endings = el("fieldset", {}, this.#answer, this.#others, this.#broken);
  #progress = el("div", { class: "finishing" });

  constructor() {
    super();
    onRequest(this, "finish", (finish) => request(this, "kiosk", { command: "finish", finish }));
  }

  connectedCallback() {
    const help = iconButton("help", "Instructions", () => request(this, "keys", null), "?");
    fill(
      this,
      el("header", {}, this.#place, el("span", { class: "spacer" }), this.#timer, help),
      el("div", { class: "panel-body" }, this.#task, this.#checks),
      el("footer", {}, this.problem, this.#endings, this.#progress),
    );
  }

  /**
   * After a break it is the same attempt, and what was typed stays.
   * @param {KioskView} view @param {Extract<KioskScreen, {screen: "task"}>} screen
   */
  begin(view, { place, stage, wants_response }) {
    if (stage.id === this.#attempt) return;
    this.#attempt = stage.id;
    setText(this.#place, placeInWords(place));
    fill(this.#task, el("p", { class: "intent" }, stage.intent), ...sessionTags(view));
    this.problem.clear();
    this.#what.value = "";
    this.#showBroken(false);
    this.#answer.begin(stage.id, stage.draft, wants_response);
  }

  /** @param {Stage | null} stage Null when none is running. */
  set stage(stage) {
    if (!stage) {
      this.#timer.stop();
      return;
    }
    this.#timer.run(stage.elapsed_ms, stage.limits.seconds);
    this.#checks.hidden = stage.checks === null;
    this.#checks.checks = stage.checks;
  }

  /** @param {boolean} busy */
  set busy(busy) {
    this.#endings.disabled = busy;
    fill(this.#progress, busy && loading("Saving…"));
  }

  /** @param {boolean} asking */
  #askWhatBroke(asking) {
    this.#showBroken(asking);
    (asking ? this.#what : this.#toBroken).focus();
  }

  /** @param {boolean} shown */
  #showBroken(shown) {
    this.#broken.hidden = !shown;
    this.#answer.hidden = this.#others.hidden = shown;
  }
}
customElements.define("ty-trial-panel", TrialPanel);
