import { controlApi } from "../lib/api/control.js";
import { el, fill, form, setText } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { request } from "../lib/requests.js";
import { focusSite, focusUi } from "../lib/window.js";
import { button, submitButton, textInput } from "../parts/controls.js";
import { actorLabel, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { ControlState, Stage, Steer } from "../generated/api.js" */
/** @import { IconName } from "../parts/icons.js" */

/** @type {Record<ControlState, string>} */
const HEADINGS = {
  running: "Watching",
  paused: "Paused",
  asking: "Asks for help",
  person: "You have taken over from",
};
const WARNINGS = {
  unassisted: "Pausing or taking over marks it assisted, which keeps it out of the agent's rates.",
  asking: "Helping marks it assisted, which keeps it out of the agent's rates. Declining does not.",
  assisted:
    "Assisted, so it is kept out of the agent's rates, and reports count it apart from them.",
};
const MAX_NOTE_CHARS = 2000;

/** The controls of a watched agent: pause, step, take over, hand back, and answer its question. */
export class SharedControl extends HTMLElement {
  #attempt = "";
  /** @type {ControlState | undefined} */
  #state;
  #heading = el("h2", { class: "caption", role: "status" });
  #actor = el("div");
  #question = el("q", { role: "alert", tabindex: 0 });
  #warning = el("p");
  #waiting = el("div", { class: "waiting" });
  #problem = new ProblemNote();
  #stop = button("Stop", () => request(this, "finish", { how: "abandon" }), {
    icon: "stop",
    look: "quiet",
    title: "End the attempt as undecided",
  });
  #pause = this.#button("pause", "Pause", "Hold the next action back (P)", "pause");
  #resume = this.#button("resume", "Resume", "Let the agent go on (P)", "play");
  #step = this.#button("step", "Step", "Take one action, then pause (S)", "step");
  #takeOver = this.#button("take_over", "Take over", "Use the site yourself (Ctrl+H)", "human");
  #decline = this.#button("decline", "Decline", "The agent goes on by itself");
  #note = textInput({
    name: "note",
    maxlength: MAX_NOTE_CHARS,
    "aria-label": "Note for the agent",
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, { Escape: () => this.#leaveNote() }),
  });
  #send = submitButton("");
  #noting = form(() => this.#sendNote(), {}, this.#note, this.#send);
  #buttons = el(
    "div",
    { class: "steering" },
    ...[this.#pause, this.#resume, this.#step, this.#takeOver, this.#decline],
  );
  /** The window sends this when the key is pressed inside the site. */
  #onHandsKey = () => this.#changeHands();

  connectedCallback() {
    const who = el("div", {}, this.#heading, this.#actor);
    const head = el("div", { class: "watching" }, who, this.#stop);
    const controls = [this.#question, this.#noting, this.#buttons];
    fill(this, this.#problem, head, ...controls, this.#warning, this.#waiting);
    addEventListener("ty-change-hands", this.#onHandsKey);
  }

  disconnectedCallback() {
    removeEventListener("ty-change-hands", this.#onHandsKey);
  }

  /** @param {Stage} stage */
  set stage({ id, actor, control }) {
    this.hidden = !control;
    const isNew = id !== this.#attempt;
    const before = isNew ? undefined : this.#state;
    this.#attempt = id;
    this.#state = control?.state;
    if (!control) return;
    const { state, assisted, question, scripted } = control;
    if (isNew) {
      this.#note.value = "";
      this.#problem.clear();
      fill(this.#actor, actorLabel(actor, scripted));
    }
    const warning = assisted ? "assisted" : state === "asking" ? "asking" : "unassisted";
    this.toggleAttribute("data-assisted", assisted);
    setText(this.#warning, WARNINGS[warning]);
    setText(this.#question, question ?? "");
    if (state !== before) this.#show(state);
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!this.#state || event.repeat) return;
    handleKeys(event, { "Ctrl+H": () => this.#changeHands() });
    if (isTyping(event) || this.#step.hidden) return;
    handleKeys(event, {
      P: () => this.#steer({ command: this.#state === "paused" ? "resume" : "pause" }),
      S: () => this.#steer({ command: "step" }),
    });
  }

  /** @param {ControlState} state */
  #show(state) {
    const isPersons = state === "person";
    const toggleHadFocus = this.#pause.matches(":focus") || this.#resume.matches(":focus");
    this.dataset.state = state;
    setText(this.#heading, HEADINGS[state]);
    this.#pause.hidden = state !== "running";
    this.#resume.hidden = state !== "paused";
    this.#step.hidden = isPersons || state === "asking";
    this.#question.hidden = this.#decline.hidden = state !== "asking";
    this.#noting.hidden = !this.#step.hidden;
    this.#buttons.hidden = this.#stop.hidden = isPersons;
    this.#note.placeholder = isPersons ? "A note, if you like" : "Your answer";
    this.#note.required = !isPersons;
    this.#send.textContent = isPersons ? "Hand back" : "Answer";
    this.#send.title = isPersons ? "Ctrl+H, then Enter" : "";
    this.#send.dataset.steer = isPersons ? "hand_back" : "answer";
    if (state === "asking") this.#note.focus();
    else if (this.#noting.hidden) this.#note.blur();
    if (toggleHadFocus) (state === "paused" ? this.#resume : this.#pause).focus();
  }

  /**
   * @param {Exclude<Steer, {note: unknown}>["command"]} command
   * @param {string} label @param {string} title @param {IconName} [icon]
   */
  #button(command, label, title, icon) {
    const control = button(label, () => this.#steer({ command }), { icon, title });
    control.dataset.steer = command;
    return control;
  }

  #changeHands() {
    if (this.#state !== "person") return this.#steer({ command: "take_over" });
    focusUi();
    this.#note.focus();
  }

  #leaveNote() {
    this.#note.blur();
    if (this.#state === "person") focusSite();
  }

  async #sendNote() {
    const note = this.#note.value.trim();
    const command = this.#state === "person" ? "hand_back" : "answer";
    await this.#steer({ command, note }, () => {
      this.#note.value = "";
    });
  }

  /** @param {Steer} command @param {() => void} [done] */
  async #steer(command, done) {
    fill(this.#waiting, loading("Waiting for the action under way…"));
    await this.#problem.guard(() => controlApi.steer(this.#attempt, command).then(done));
    fill(this.#waiting);
  }
}
customElements.define("ty-shared-control", SharedControl);
