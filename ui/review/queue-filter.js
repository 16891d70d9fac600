import { el, fill } from "../lib/dom.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";

/** @import { ReviewQueue, ReviewReason } from "../generated/api.js" */

/** @type {Record<ReviewReason | "", string>} */
const REASONS = {
  "": "All waiting",
  undecided: "Undecided",
  rules_differ: "Rules differ",
  judge_split: "Judge split",
  reviewers_differ: "Reviewers differ",
  sample: "Judge sample",
  ruled: "Your rulings",
};

/** Picks cases by the reason why they are queued, and counts them. */
export class QueueFilter extends HTMLElement {
  #reasons;
  #unsettled;

  /** @param {() => unknown} onchange */
  constructor(onchange) {
    super();
    this.#reasons = new ChoiceSwitch("Reason", REASONS, onchange);
    this.#unsettled = el("input", { type: "checkbox", role: "switch", onchange });
  }

  connectedCallback() {
    const toggle = el(
      "label",
      { class: "toggle" },
      this.#unsettled,
      "Hide those settled by others",
    );
    this.classList.add("cluster");
    fill(this, this.#reasons, toggle);
  }

  get value() {
    return { reason: this.#reasons.value, unsettled: this.#unsettled.checked ? "true" : "" };
  }

  set value({ reason, unsettled }) {
    this.#reasons.value = Object.hasOwn(REASONS, reason) ? reason : "";
    this.#unsettled.checked = unsettled === "true";
  }

  /** @param {ReviewQueue} queue */
  set queue({ waiting, counts }) {
    this.#reasons.counts = { ...counts, "": waiting };
  }
}
customElements.define("ty-queue-filter", QueueFilter);
