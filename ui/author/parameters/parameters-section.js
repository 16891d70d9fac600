import { parametersApi } from "../../lib/api/parameters.js";
import { el, fill, syncList, withCode } from "../../lib/dom.js";
import { button } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { note } from "../pieces.js";
import { DataDialog } from "./data-dialog.js";
import { DrawCardElement } from "./draw-card.js";
import { InstancePreviews } from "./instance-previews.js";
import { IntentMarker } from "./intent-marker.js";

/** @import { ParametersView, Proposal } from "../../generated/api.js" */
/** @import { Command } from "../../shell/command-dialog.js" */
/** @import { Workbench } from "../workbench.js" */
/** @import { Desk } from "./desk.js" */

/** Makes a one-off task a template: its parameters, where their values come from, and a preview. */
export class ParametersSection extends HTMLElement {
  /** @type {Workbench | undefined} */
  #bench;
  /** @type {ParametersView} */
  #view = {
    words: [],
    candidates: [],
    draws: [],
    fixed: [],
    warnings: [],
    proposals: [],
    sites: [],
  };
  /** The revision that was last asked for. */
  #asked = -1;
  #loading = Promise.resolve();
  #isApplying = false;
  /** @type {Desk} */
  #desk = {
    bench: () => /** @type {Workbench} */ (this.#bench),
    view: () => this.#view,
    send: async (change) => {
      const bench = this.#desk.bench();
      await bench.change(() => parametersApi.change(bench.draft.id, change));
      await this.#loading;
    },
    browse: (start) => this.#data.show(start),
  };
  #problem = new ProblemNote();
  #marker = new IntentMarker(this.#desk);
  #cards = el("div", { class: "bench-notes" });
  #warnings = el("div", { class: "bench-notes", role: "status" });
  #proposals = el("ul", { class: "bench-list", "aria-label": "Proposed changes" });
  #previews = new InstancePreviews(this.#desk);
  #data = new DataDialog(this.#desk);
  #browse = button("Browse the data", () => this.#data.show(), { icon: "sites", look: "quiet" });

  constructor() {
    super();
    this.#browse.hidden = this.#previews.hidden = true;
  }

  connectedCallback() {
    if (this.firstChild) return;
    const header = el("header", {}, el("h3", {}, "Intent"), this.#browse);
    const intent = el("section", { class: "bench-group" }, header, this.#marker);
    const advice = [this.#warnings, this.#proposals];
    fill(this, this.#problem, intent, this.#cards, ...advice, this.#previews, this.#data);
  }

  /** @param {Workbench} bench */
  set workbench(bench) {
    this.#bench = bench;
    if (bench.draft.revision !== this.#asked) this.#load();
  }

  /** @returns {Command[]} */
  commands() {
    return this.#browse.hidden ? [] : [["Browse the data", () => this.#data.show()]];
  }

  #load() {
    const { id, revision } = this.#desk.bench().draft;
    this.#asked = revision;
    const load = async () => {
      if (revision !== this.#asked) return;
      this.#view = await parametersApi.get(id);
      this.#draw();
    };
    this.#loading = this.#loading.then(() => this.#problem.guard(load, () => this.#load()));
  }

  #draw() {
    const { draws, warnings, proposals, sites } = this.#view;
    this.#marker.update();
    this.#browse.hidden = sites.length === 0;
    // By position, so that a card under the pointer stays through a change of its names.
    while (this.#cards.children.length > draws.length) this.#cards.lastChild?.remove();
    draws.forEach((draw, at) => {
      const card =
        this.#cards.children[at] ?? this.#cards.appendChild(new DrawCardElement(this.#desk));
      /** @type {DrawCardElement} */ (card).update(draw);
    });
    syncList(
      this.#warnings,
      warnings,
      ({ words }) => words,
      ({ is_grave, words }) => note(is_grave ? "fail" : "caution", words),
    );
    syncList(
      this.#proposals,
      proposals,
      ({ key }) => key,
      (proposal) => this.#proposal(proposal),
    );
    this.#previews.hidden = draws.length === 0;
    if (draws.length > 0) this.#previews.update();
  }

  /** @param {Proposal} proposal */
  #proposal({ words, detail, recommended, edits }) {
    const accept = async () => {
      // Edits name places in the draft as it was, which accepting any proposal may move.
      if (this.#isApplying) return;
      this.#isApplying = control.disabled = true;
      await this.#problem.guard(() => this.#desk.bench().edit(edits));
      await this.#loading;
      this.#isApplying = control.disabled = false;
    };
    const control = button("Apply", accept, { look: recommended ? "primary" : undefined });
    control.ariaLabel = `Apply: ${words.replaceAll("`", "")}`;
    const more = el("p", { class: "bench-hint" }, ...withCode(detail ?? ""));
    const text = el("div", { class: "grow" }, el("p", {}, ...withCode(words)), more);
    return el("li", { class: "bench-row" }, text, control);
  }
}
customElements.define("ty-parameters-section", ParametersSection);
