import { byline, endingInWords, uncountedTags } from "../attempt/participation.js";
import { replayApi } from "../lib/api/replay.js";
import { el, fill } from "../lib/dom.js";
import { counted, duration, moment } from "../lib/format.js";
import { handleKeys } from "../lib/keys.js";
import { pairLink } from "../lib/route.js";
import { emptyState, loading, modal, verdictBadge } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { HistoryEntry } from "../generated/api.js" */

/** Offers the other attempts at an attempt's task, to set beside it. */
export class PairChooser extends HTMLElement {
  #others = el("div", { class: "pair-choices" });
  #problem = new ProblemNote();
  #dialog = modal("Compare with another attempt at this task", this.#problem, this.#others);

  constructor() {
    super();
    const move = (/** @type {number} */ by) => {
      const links = [...this.#others.querySelectorAll("a")];
      links[links.findIndex((link) => link.matches(":focus")) + by]?.focus();
    };
    this.addEventListener("keydown", (event) =>
      handleKeys(event, { ArrowDown: () => move(1), ArrowUp: () => move(-1) }),
    );
  }

  connectedCallback() {
    fill(this, this.#dialog);
  }

  /** @param {string} attempt */
  async open(attempt) {
    fill(this.#others, loading("Looking for other attempts…"));
    if (!this.#dialog.open) this.#dialog.showModal();
    const read = async () => {
      const others = await replayApi.beside(attempt);
      const why = "Nobody else has attempted this task on this suite and seed.";
      const none = others.length === 0 && emptyState("history", "No other attempt", why);
      fill(this.#others, none, ...others.map((other) => this.#choice(attempt, other)));
      this.#others.querySelector("a")?.focus();
    };
    await this.#problem.guard(read, () => this.open(attempt));
    this.#others.querySelector(".loading")?.remove();
  }

  close() {
    this.#dialog.close();
  }

  /** @param {string} attempt @param {HistoryEntry} other */
  #choice(attempt, other) {
    const { participation: part, steps, elapsed_ms } = other;
    const brief = [endingInWords(other, part), counted(steps, "step"), duration(elapsed_ms)];
    return el(
      "a",
      { href: pairLink(attempt, other.id), onclick: () => this.close() },
      el("span", {}, verdictBadge(other.verdict)),
      el("span", { class: "cluster" }, byline(other, part, other), ...uncountedTags(part)),
      el("span", { class: "muted" }, moment(other.started_at_ms)),
      el("span", { class: "row-note" }, brief.filter(Boolean).join(" · ")),
    );
  }
}
customElements.define("ty-pair-chooser", PairChooser);
