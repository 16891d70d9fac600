import { checksApi } from "../../lib/api/checks.js";
import { draftsApi } from "../../lib/api/drafts.js";
import { el, fill, setText } from "../../lib/dom.js";
import { oneAtATime } from "../../lib/pace.js";
import { button } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { hint, note, redraw } from "../pieces.js";
import { showProposals } from "./proposal-list.js";

/** @import { Proposal, RowProposals } from "../../generated/api.js" */
/** @import { Workbench } from "../workbench.js" */

/** The checks that are proposed from what the take changed. */
export class ChangeProposals extends HTMLElement {
  /** @type {Workbench | undefined} */
  #bench;
  /** @type {RowProposals | undefined} */
  #found;
  #isAccepting = false;
  #problem = new ProblemNote();
  #readProblem = new ProblemNote();
  #acceptAll = button("Add recommended", () => this.#accept((it) => it.recommended), {
    look: "primary",
  });
  #best = el("ul", { class: "bench-list", "aria-label": "Recommended checks" });
  #rest = el("ul", { class: "bench-list", "aria-label": "Other proposals" });
  #restName = el("summary");
  #more = el("details", {}, this.#restName, this.#rest);
  #notes = el("div", { class: "bench-notes" });

  read = oneAtATime(() =>
    this.#readProblem.guard(
      async () => {
        if (!this.#bench) return;
        this.#found = await checksApi.proposals(this.#bench.draft.id);
        this.#draw();
      },
      () => this.read(),
    ),
  );

  connectedCallback() {
    this.className = "bench-group";
    const head = el("header", {}, el("h3", {}, "From what changed"), this.#acceptAll);
    fill(this, head, this.#readProblem, this.#problem, this.#best, this.#notes, this.#more);
    this.#draw();
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    if (bench.take?.attempt !== this.#bench?.take?.attempt) this.#found = undefined;
    this.#bench = bench;
    this.#draw();
    this.read();
  }

  #draw() {
    const { proposals = [], notes = [] } = this.#found ?? {};
    const best = proposals.filter((it) => it.recommended);
    const rest = proposals.filter((it) => !it.recommended);
    const accept = (/** @type {string} */ key) => this.#accept((it) => it.key === key);
    showProposals(this.#best, best, accept);
    showProposals(this.#rest, rest, accept);
    this.#acceptAll.style.visibility = best.length > 0 ? "" : "hidden";
    this.#more.hidden = rest.length === 0;
    setText(this.#restName, `Other proposals (${rest.length})`);
    const words = best.length > 0 || notes.length > 0 ? "" : this.#idleWords();
    redraw(this.#notes, [notes, words], () => [
      ...notes.map((text) => note("caution", text)),
      words && hint(words),
    ]);
  }

  #idleWords() {
    if (!this.#bench?.take)
      return "Do the task, and checks are proposed from the data that it changes.";
    if (!this.#found) return "Looking at what changed…";
    return this.#found.has_changes ? "Nothing more to recommend." : "No data has changed.";
  }

  /**
   * They are asked for again, since their edits are worked out against the draft as it is.
   * @param {(proposal: Proposal) => boolean} isChosen
   */
  async #accept(isChosen) {
    const bench = this.#bench;
    const keys = this.#found?.proposals.filter(isChosen).map(({ key }) => key) ?? [];
    if (!bench || this.#isAccepting) return;
    this.#isAccepting = true;
    const send = async () => {
      const { proposals } = await checksApi.proposals(bench.draft.id);
      const chosen = proposals.filter(({ key }) => keys.includes(key));
      if (chosen.length < keys.length) throw new Error("The site has changed since. Look again.");
      const edits = chosen.flatMap((proposal) => proposal.edits);
      await draftsApi.edit(bench.draft.id, edits);
      if (this.#found) this.#found.proposals = proposals.filter((it) => !chosen.includes(it));
    };
    await this.#problem.guard(() => bench.change(send));
    this.#isAccepting = false;
    this.read();
  }
}
customElements.define("ty-change-proposals", ChangeProposals);
