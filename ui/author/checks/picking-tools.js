import { takeApi } from "../../lib/api/take.js";
import { el, fill, setText } from "../../lib/dom.js";
import { button } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { note, redraw } from "../pieces.js";
import { showProposals } from "./proposal-list.js";

/** @import { Command } from "../../shell/command-dialog.js" */
/** @import { Workbench } from "../workbench.js" */

/** Makes a check of an element, of selected text or of the address, in the site beside it. */
export class PickingTools extends HTMLElement {
  /** @type {Workbench | undefined} */
  #bench;
  #problem = new ProblemNote();
  #pick = button("Pick an element", () => this.#togglePicking());
  #tools = el(
    "div",
    { class: "picking-buttons" },
    this.#pick,
    button("Use selected text", () => this.#ask(takeApi.useSelection)),
    button("Use this address", () => this.#ask(takeApi.useAddress)),
  );
  #open = button("Open the site to pick", () => this.#openSite(), { icon: "globe" });
  #hint = el("p", { class: "bench-hint", role: "status" });
  #notes = el("div", { class: "bench-notes" });
  #list = el("ul", { class: "bench-list", "aria-label": "Proposed from the page" });
  #dismiss = button("Dismiss", () => this.#ask(takeApi.dismiss), { look: "quiet" });
  #isAccepting = false;

  connectedCallback() {
    this.className = "bench-group";
    const head = el("header", {}, el("h3", {}, "From the page"), this.#dismiss);
    fill(this, head, this.#tools, this.#open, this.#hint, this.#problem, this.#notes, this.#list);
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    const take = bench.take?.running ? bench.take : null;
    const picked = take?.picked ?? [];
    this.#tools.hidden = !take;
    this.#open.hidden = Boolean(take) || !bench.canTake;
    this.#pick.ariaPressed = String(Boolean(take?.picking));
    for (const tool of this.#tools.querySelectorAll("button"))
      tool.disabled = Boolean(take?.playing);
    this.#dismiss.style.visibility = picked.length > 0 ? "" : "hidden";
    setText(this.#hint, hintFor(bench));
    const problem = take?.pick_problem;
    redraw(this.#notes, problem ?? "", () => [problem && note("caution", problem)]);
    showProposals(this.#list, picked, (key) => this.#accept(key));
  }

  /** @returns {Command[]} */
  commands() {
    const buttons = [...this.#tools.querySelectorAll("button")].filter(() => !this.#tools.hidden);
    return buttons.map((tool) => [tool.textContent ?? "", () => tool.click()]);
  }

  /** The solution is played first, so that the site shows what the task leaves. */
  #openSite() {
    const { solution } = /** @type {{solution?: {steps?: unknown[]}}} */ (
      this.#bench?.draft.template ?? {}
    );
    return this.#bench?.beginTake(solution?.steps?.length ? "continue" : "keep");
  }

  #togglePicking() {
    return this.#ask((id) => takeApi.setPicking(id, !this.#bench?.take?.picking));
  }

  /** @param {(id: string) => Promise<unknown>} send */
  #ask(send) {
    return this.#problem.guard(async () => {
      const bench = this.#bench;
      await bench?.change(() => send(bench.draft.id));
    });
  }

  /** @param {string} key */
  async #accept(key) {
    const bench = this.#bench;
    const proposal = bench?.take?.picked.find((it) => it.key === key);
    if (!bench || !proposal || this.#isAccepting) return;
    this.#isAccepting = true;
    await this.#problem.guard(async () => {
      await bench.edit(proposal.edits);
      await bench.change(() => takeApi.dismiss(bench.draft.id));
    });
    this.#isAccepting = false;
  }
}
customElements.define("ty-picking-tools", PickingTools);

/** @param {Workbench} bench */
function hintFor({ take, canTake }) {
  if (!take?.running && !canTake) return "Picking in a page needs the app's window.";
  if (!take?.running)
    return "The solution is played, and then an element, some text or the address can become a check.";
  if (take.picking) return "Click what the page must show. Esc stops.";
  return "Selected text becomes the expected answer.";
}
