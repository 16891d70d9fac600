import { api } from "../lib/api.js";
import { chooseReviewer, chosenReviewer } from "../lib/choices.js";
import { el, fill, syncList } from "../lib/dom.js";
import { counted, suiteAndSeed } from "../lib/format.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime, pause } from "../lib/pace.js";
import { keepInRoute, queryOf } from "../lib/route.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { button, textInput } from "../parts/controls.js";
import { emptyState, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { agreementView } from "./agreement.js";
import { QueueFilter } from "./queue-filter.js";
import { RulingDesk } from "./ruling-desk.js";
import { Sitting } from "./sitting.js";

/** @import { ReviewQueue, ReviewSuite, Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */

const VIEWS = { "": "Cases", agreement: "Agreement" };
const SAMPLE_STEP = 50;
const BATCH = 200;

/** The queue of attempts in doubt, blind to the actor, and how far the judge agrees with reviewers. */
export class ReviewPage extends Page {
  #person = "";
  #suite = "";
  #sample = SAMPLE_STEP;
  #sitting = new Sitting("");
  /** The reviewer and the filter that the sitting is for. */
  #sittingFor = "";
  /** @type {ReviewQueue | undefined} */
  #queue;
  #views = new ChoiceSwitch("Show", VIEWS, () => this.#choose());
  #suites = el("select", {
    "aria-label": "Suite",
    hidden: true,
    onchange: () => this.#chooseSuite(),
  });
  #reviewer = textInput({ name: "reviewer", maxlength: 100, onchange: () => this.#rename() });
  #filter = new QueueFilter(() => this.#choose());
  #problem = new ProblemNote();
  #desk = new RulingDesk((sitting) => this.#emptyState(sitting));
  #agreement = el("div", { class: "stack agreement-view", tabindex: 0 }, loading("Counting…"));

  constructor() {
    super();
    const leave = () => this.#focusView();
    this.#reviewer.addEventListener("keydown", (event) =>
      handleKeys(event, { Enter: leave, Escape: leave }),
    );
    // After a click on a filter, the arrow keys should move through cases and not through filters.
    for (const control of [this.#filter, this.#views]) {
      control.addEventListener("pointerup", () => setTimeout(leave));
    }
  }

  connectedCallback() {
    const name = el("label", { class: "reviewer-name" }, "Reviewer", this.#reviewer);
    const right = [el("span", { class: "spacer" }), this.#suites, name];
    const head = el("header", { class: "cluster" }, el("h1", {}, "Review"), this.#views, ...right);
    this.classList.add("list-page");
    fill(this, head, this.#filter, this.#problem, this.#desk, this.#agreement);
  }

  /** @param {Status} status */
  statusChanged({ settings }) {
    this.#person = settings.person;
    this.#reviewer.value = chosenReviewer(this.#person);
  }

  /** @param {Route} route */
  enter({ query }) {
    const given = (/** @type {string} */ name) => query.get(name) ?? "";
    this.#views.value = given("view") === "agreement" ? "agreement" : "";
    this.#filter.value = { reason: given("reason"), unsettled: given("unsettled") };
    this.#suite = given("suite");
    this.#sample = Math.max(Number.parseInt(given("sample"), 10) || 0, SAMPLE_STEP);
    this.#choose();
    this.#focusView();
  }

  /** A case shows the expected answer, which must not still be there in a measured attempt. */
  leave() {
    this.#desk.clear(true);
  }

  refresh() {
    this.#follow();
  }

  /** A run stores steps all the time, and counting a large queue must not keep the server busy. */
  #follow = oneAtATime(async () => {
    const began = performance.now();
    await this.#load();
    await pause((performance.now() - began) * 4);
  });

  /** @returns {Command[]} */
  commands() {
    return this.#views.value ? [] : this.#desk.commands;
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!isTyping(event)) handleKeys(event, { A: () => event.repeat || this.#switchView() });
    if (!this.#views.value) this.#desk.keyPressed(event);
  }

  #focusView() {
    (this.#views.value ? this.#agreement : this.#desk).focus();
  }

  #switchView() {
    this.#views.value = this.#views.value ? "" : "agreement";
    this.#choose();
    this.#focusView();
  }

  #rename() {
    const name = this.#reviewer.value.trim();
    chooseReviewer(name === this.#person ? "" : name);
    this.#reviewer.value = chosenReviewer(this.#person);
    this.#choose();
  }

  #chooseSuite() {
    this.#suite = this.#suites.value;
    this.#choose();
  }

  #choose() {
    const [view, reviewer] = [this.#views.value, chosenReviewer(this.#person)];
    const filter = { ...this.#filter.value, suite: this.#suite };
    const sittingFor = JSON.stringify([reviewer, filter]);
    if (sittingFor !== this.#sittingFor) {
      [this.#sitting, this.#sittingFor] = [new Sitting(reviewer), sittingFor];
      this.#desk.clear(true);
    }
    this.#filter.hidden = this.#desk.hidden = view !== "";
    this.#agreement.hidden = view === "";
    const sample = this.#sample > SAMPLE_STEP ? String(this.#sample) : "";
    keepInRoute({ view, ...filter, sample });
    this.#load();
  }

  #load = oneAtATime(async () => {
    const [sitting, suite] = [this.#sitting, this.#suite];
    const read = async () => {
      if (this.hidden) return;
      // Cases that were passed over stay in the server's list, and must not fill the batch.
      const limit = String(BATCH + sitting.skipped + sitting.ruled);
      const size = { sample: String(this.#sample), limit };
      const wanted = { reviewer: sitting.reviewer, ...this.#filter.value, suite, ...size };
      const queue = await api.reviewQueue(queryOf(wanted));
      if (sitting !== this.#sitting || this.hidden) return;
      this.#filter.queue = this.#queue = queue;
      this.#drawSuites(queue.suites);
      sitting.follow(queue.cases);
      this.#desk.follow(sitting);
      if (!this.#views.value) return;
      const report = await api.agreement(queryOf({ suite }));
      const begin = button("Review cases", () => this.#switchView(), { look: "primary" });
      fill(this.#agreement, ...agreementView(report, begin));
    };
    await this.#problem.guard(read, () => this.#load());
    if (this.#problem.hasChildNodes())
      for (const it of this.querySelectorAll(".loading")) it.remove();
  });

  /** @param {ReviewSuite[]} suites */
  #drawSuites(suites) {
    const named = suites.map(({ name, seed, hash }) => [
      hash,
      `${suiteAndSeed(name, seed)} (${hash.slice(0, 6)})`,
    ]);
    syncList(
      this.#suites,
      [...new Map([["", "All suites"], .../** @type {[string, string][]} */ (named)])],
      ([value]) => value,
      ([value, label]) => el("option", { value }, label),
    );
    this.#suites.value = this.#suite;
    this.#suites.hidden = suites.length < 2 && !this.#suite;
  }

  /** @param {Sitting} sitting */
  #emptyState({ ruled }) {
    const { reason, unsettled } = this.#filter.value;
    const clear = () => {
      this.#filter.value = { reason: "", unsettled: "" };
      this.#suite = "";
      this.#choose();
    };
    const enlarge = () => {
      this.#sample += SAMPLE_STEP;
      this.#choose();
    };
    const canEnlarge = Boolean(this.#queue?.beyond_sample) && ["", "sample"].includes(reason);
    const isFiltered = Boolean(reason || unsettled || this.#suite);
    const hasRuled = ruled > 0 || Boolean(this.#queue?.counts.ruled);
    const actions = el(
      "div",
      { class: "cluster" },
      isFiltered && button("Clear the filters", clear),
      canEnlarge && button("Sample more of the judge's verdicts", enlarge),
      hasRuled && button("See the agreement", () => this.#switchView(), { look: "primary" }),
      !isFiltered && !hasRuled && el("a", { class: "button", href: "#/history" }, "Go to History"),
    );
    if (ruled > 0) {
      return emptyState(
        "pass",
        "No case is left",
        `You ruled on ${counted(ruled, "case")}.`,
        actions,
      );
    }
    const text =
      "Answers that the rules cannot decide, or disagree on, wait here for a person's ruling, with a sample of those that the judge decided.";
    return emptyState(
      "review",
      isFiltered ? "No case matches" : "Nothing to review",
      text,
      actions,
    );
  }
}
customElements.define("ty-review-page", ReviewPage);
