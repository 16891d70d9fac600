import { takeApi } from "../lib/api/take.js";
import { el, fill, setText } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { remediesFor } from "../shell/start-remedies.js";
import { hint } from "./pieces.js";

/** @import { TakeView } from "../generated/api.js" */
/** @import { OpenDraft } from "./open-draft.js" */

/** Begins and ends the draft's take, and says on every step what it is doing. */
export class TakeBar extends HTMLElement {
  #draft;
  #beginning = false;
  /** What the running take began with, if it began here. */
  #setting = "";
  #words = el("b", { class: "clipped", role: "status" });
  #stop = button("Stop", () => this.end(), {
    icon: "stop",
    title: "Closes the site. The steps stay.",
  });
  #row = el(
    "div",
    { class: "take-state" },
    el("span", { class: "take-dot" }),
    this.#words,
    this.#stop,
  );
  #outdated = hint("The site was opened before the sites, accounts or start pages changed.");
  #wait = el(
    "p",
    { class: "bench-hint take-wait" },
    "The site may need a clean copy or a login first.",
  );
  #problem = new ProblemNote();

  /** @param {OpenDraft} draft */
  constructor(draft) {
    super();
    this.#draft = draft;
    fill(this, this.#row, this.#wait, this.#outdated, this.#problem);
  }

  /** @param {"replace" | "continue" | "keep"} steps */
  async begin(steps) {
    if (this.#beginning) return;
    const draft = this.#draft;
    this.#beginning = true;
    this.#problem.clear();
    this.draw();
    try {
      await draft.flush();
      const setting = settingOf(draft);
      // Not in the draft's turn, since a clean copy of a site can take minutes.
      await takeApi.begin(draft.id, steps);
      this.#setting = setting;
      await draft.refresh();
    } catch (error) {
      this.#problem.show(error, () => this.begin(steps), ...remediesFor(error));
    }
    this.#beginning = false;
    this.draw();
  }

  end() {
    return this.#problem.guard(() => this.#draft.change(() => takeApi.end(this.#draft.id)));
  }

  draw() {
    const { take } = this.#draft;
    const [state, words] = this.#beginning ? ["waiting", "Opening…"] : stateOf(take);
    this.#row.hidden = !state;
    this.#row.dataset.state = state;
    this.#stop.disabled = this.#beginning;
    this.#wait.hidden = !this.#beginning;
    setText(this.#words, words);
    const isSame = ["", settingOf(this.#draft)].includes(this.#setting);
    this.#outdated.hidden = isSame || this.#beginning || !take?.running;
  }
}
customElements.define("ty-take-bar", TakeBar);

/** @param {TakeView | null} take */
function stateOf(take) {
  if (!take?.running) return ["", ""];
  if (take.playing) return ["waiting", "Playing…"];
  if (take.picking) return ["picking", "Picking"];
  return take.recording ? ["recording", "Recording"] : ["trying", "Trying"];
}

/** @param {OpenDraft} draft */
function settingOf({ template: { sites, login, start } }) {
  return JSON.stringify([sites, login, start]);
}
