import { el, fill, setText } from "../lib/dom.js";
import { bytes } from "../lib/format.js";
import { handleKeys } from "../lib/keys.js";
import { onRequest, request } from "../lib/requests.js";
import { insideWindow } from "../lib/window.js";
import { button, copyButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { openableRow, tag } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { JobProgress } from "./job-progress.js";
import { showFacts, showProof } from "./site-details.js";
import { SiteNeeds } from "./site-needs.js";
import { copiesInWords, DOING, STATES } from "./site-words.js";

/** @import { SiteAction, SiteCard, SiteSetup } from "../generated/api.js" */
/** @import { IconName } from "../parts/icons.js" */

/** @typedef {SiteAction | "cancel" | "open" | "logs" | "tasks" | "login"} SiteCommand */

/** @type {[string, string][]} */
export const SITE_COLUMNS = [
  ["Site", ""],
  ["State", "site-state"],
  ["Copies for attempts", "site-copies"],
  ["Memory", "site-memory figure"],
  ["Actions", "site-actions figure"],
];

/**
 * One pack's rows of the table. Its elements live as long as the pack and change in place, so that
 * polling disturbs neither the focus nor a selection.
 */
export class SiteRow {
  /** @type {SiteCard} */
  card;
  /** Failures of requests. The server's account of the site has a note of its own. */
  refusal = new ProblemNote();
  #hasEngine = false;
  /** @type {SiteSetup | undefined} */
  #setup;
  /** Asked for, but not yet seen in a card. @type {SiteAction | undefined} */
  #asked;
  /** What "Try again" repeats. @type {SiteAction | undefined} */
  #lastAction;
  /** @type {string | undefined} */
  #shownCause;

  #title = el("span");
  #opener = el(
    "button",
    { type: "button", class: "row-opener", onclick: () => this.unfold(this.#details.hidden) },
    icon("down"),
    this.#title,
  );
  #attached = tag("attached");
  #online = el(
    "span",
    { class: "tag caution", title: "Its attempts reach other hosts, which its details list." },
    "other hosts",
  );
  #description = el("span", { class: "clipped muted" });
  #state = el("span", { class: "badge" });
  #copies = el("td", { class: "muted" });
  #memory = el("td", { class: "figure muted" });
  #disk = el("span", { class: "muted" });
  #tasks = this.#button("Tasks", "tasks", "tasks", "Open its tasks as the suite");
  #open = insideWindow
    ? this.#button("Open", "open", "globe", "Look at it in your browser")
    : el(
        "a",
        { class: "button quiet", target: "_blank", rel: "noreferrer" },
        icon("globe"),
        "Open",
      );
  #power = button("", () => this.#ask(this.#power, this.#isStanding() ? "down" : "up"));
  #logs = this.#button("Logs", "logs", "file");
  #reset = this.#button("Reset", "reset", "reload", "Replace the running copy with a clean one");
  #check = this.#button("Check", "check", "pass", "Start, log in, read, change and reset a copy");
  #login = this.#button("Record login", "login", "record", "Log in once, in the window");
  #stopIdle = this.#button("Stop idle copies", "down", "stop");
  #remove = this.#button("Remove", "remove", "remove", "Free the disk space that it takes");
  #progress = new JobProgress();
  #problem = new ProblemNote();
  #about = el("p");
  #facts = el("dl", { class: "facts" });
  #needs = new SiteNeeds();
  #proof = el("ol", { class: "site-proof", "aria-label": "The last check" });
  #details = el("div", { class: "site-details" });
  element = el("tbody");

  /** @param {SiteCard} card */
  constructor(card) {
    this.card = card;
    const tags = [this.#attached, this.#online];
    const name = el("div", { class: "site-name" }, this.#opener, ...tags, this.#description);
    const actions = el("div", {}, this.#disk, this.#tasks, this.#open, this.#power);
    const more = [this.#logs, this.#reset, this.#check, this.#login, this.#stopIdle, this.#remove];
    const below = [this.#progress, this.refusal, this.#problem, this.#details];
    fill(
      this.#details,
      this.#about,
      this.#facts,
      this.#needs,
      el("div", { class: "site-tools" }, ...more),
      this.#proof,
    );
    fill(
      this.element,
      openableRow(
        {},
        el("td", {}, name),
        el("td", {}, this.#state),
        this.#copies,
        this.#memory,
        el("td", { class: "site-actions" }, actions),
      ),
      el("tr", { class: "site-below" }, el("td", { colspan: SITE_COLUMNS.length }, ...below)),
    );
    this.element.dataset.site = card.name;
    this.element.addEventListener("keydown", (event) =>
      handleKeys(event, { L: () => this.#logs.click() }),
    );
    onRequest(this.element, "cancel", () => this.#request("cancel"));
    this.unfold(false);
  }

  /** @param {boolean} unfolded */
  unfold(unfolded) {
    this.#details.hidden = !unfolded;
    this.#description.hidden = unfolded;
    this.#opener.setAttribute("aria-expanded", String(unfolded));
  }

  focus() {
    this.#opener.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** Shows the job as begun, ahead of the next card. @param {SiteAction | undefined} action */
  expect(action) {
    this.#asked = action;
    if (action) this.#lastAction = action;
    this.#draw();
  }

  /** @param {SiteCard} card @param {boolean} hasEngine @param {SiteSetup} [setup] */
  show(card, hasEngine, setup) {
    this.card = card;
    this.#setup = setup;
    this.#hasEngine = hasEngine;
    this.#asked = undefined;
    this.#lastAction = card.job?.action ?? (card.problem ? this.#lastAction : undefined);
    this.#draw();
  }

  #draw() {
    const { card } = this;
    const focused = document.activeElement;
    setText(this.#title, card.title);
    setText(this.#description, card.description);
    setText(this.#about, card.description);
    this.#attached.hidden = card.attached === null || this.#runsByItself();
    this.#online.hidden = !this.#setup?.hosts.some(({ access }) => /internet|nearby/.test(access));
    this.#needs.setup = this.#setup;
    setText(this.#copies, copiesInWords(card.copies));
    setText(this.#memory, card.memory_bytes ? bytes(card.memory_bytes) : "");
    this.#progress.job = card.job;
    this.#drawState();
    this.#drawControls();
    this.#drawProblem();
    showFacts(this.#facts, card, this.#setup);
    showProof(this.#proof, card.proof);
    if (this.element.contains(focused) && focused?.closest("[hidden]")) {
      this.#opener.focus({ preventScroll: true });
    }
  }

  #drawState() {
    const action = this.#action();
    const { state } = this.card;
    // Without an engine nothing is known of its snapshots.
    const known = this.#hasEngine ? STATES[state].word : "Unavailable";
    const own = this.card.attached === null ? "Not attached" : "Attached";
    const word = action ? DOING[action] : this.#runsByItself() ? own : known;
    if (this.#state.textContent === word) return;
    this.#state.dataset.siteState = action ? "working" : state;
    fill(this.#state, icon(action ? "history" : STATES[state].icon), word);
  }

  #drawControls() {
    const { state, copies, has_tasks, disk_bytes, address, title } = this.card;
    const standing = this.#isStanding();
    const power = standing ? "Stop" : "Start";
    if (this.#power.textContent !== power) {
      fill(this.#power, icon(standing ? "stop" : "play"), power);
    }
    this.#power.ariaLabel = `${power} ${title}`;
    const isLarge = state === "unprepared" && disk_bytes > 0;
    setText(this.#disk, isLarge ? `Needs ${bytes(disk_bytes)}` : "");
    if (this.#open instanceof HTMLAnchorElement) this.#open.href = address;

    this.#tasks.hidden = !has_tasks;
    this.#open.hidden = state !== "running";
    this.#reset.hidden = !standing;
    this.#stopIdle.hidden = standing || copies.ready + copies.starting === 0;
    // `disabled` would drop the focus of the button that was just pressed.
    const blocked = String(!this.#hasEngine || this.#action() !== undefined);
    for (const control of [this.#power, this.#reset, this.#check, this.#stopIdle, this.#remove]) {
      control.ariaDisabled = blocked;
    }
    this.#logs.ariaDisabled = String(!this.#hasEngine);
    this.#login.hidden = !insideWindow;
    const [isOwn, isBusy] = [this.#runsByItself(), String(this.#action() !== undefined)];
    this.#login.ariaDisabled = this.card.attached === null ? blocked : isBusy;
    if (isOwn) this.#check.ariaDisabled = isBusy;
    for (const control of [this.#power, this.#logs, this.#remove]) control.hidden = isOwn;
  }

  /**
   * A note holds still, or stays dismissed, until there is another cause. That is the first line:
   * the rest is a container's output, to which every probe may add.
   */
  #drawProblem() {
    const { state } = this.card;
    const problem = this.#action() ? null : this.card.problem;
    const cause = problem?.split("\n")[0];
    if (cause === this.#shownCause) return;
    this.#shownCause = cause;
    if (this.#problem.contains(document.activeElement)) this.#opener.focus({ preventScroll: true });
    if (!problem) return this.#problem.clear();
    const failed = this.#lastAction;
    const unhealthy = state === "unhealthy";
    this.#problem.show(
      problem,
      failed && (() => this.#request(failed)),
      unhealthy && !failed && this.#button("Reset", "reset", "reload"),
      unhealthy && this.#button("Logs", "logs", "file"),
      copyButton("Copy details", () => problem),
    );
  }

  #action() {
    return this.#asked ?? this.card.job?.action;
  }

  #runsByItself() {
    return this.#setup?.runs_by_itself ?? false;
  }

  #isStanding() {
    return this.card.state === "running" || this.card.state === "unhealthy";
  }

  /** @param {string} label @param {SiteCommand} command @param {IconName} name @param {string} [title] */
  #button(label, command, name, title) {
    /** @type {HTMLButtonElement} */
    const control = button(label, () => this.#ask(control, command), {
      look: "quiet",
      icon: name,
      title,
    });
    return control;
  }

  /** @param {Element} control @param {SiteCommand} command */
  #ask(control, command) {
    if (control.ariaDisabled !== "true") this.#request(command);
  }

  /** @param {SiteCommand} command */
  #request(command) {
    request(this.element, "site", { name: this.card.name, command });
  }
}
