import { el, syncList, withCode } from "../lib/dom.js";
import { icon } from "../parts/icons.js";

/** @import { DraftProblem } from "../generated/api.js" */

/** What a file's reader would say of the draft, with each line and fix. */
export class ProblemList extends HTMLElement {
  #list = el("ul", { "aria-label": "Problems" });
  #goTo;

  /** @param {(line: number) => unknown} goTo */
  constructor(goTo) {
    super();
    this.#goTo = goTo;
    this.append(this.#list);
  }

  /** @param {DraftProblem[]} problems */
  set problems(problems) {
    this.hidden = problems.length === 0;
    syncList(
      this.#list,
      problems,
      (_, at) => at,
      (problem) => this.#row(problem),
    );
  }

  /** @param {DraftProblem} problem */
  #row({ severity, line, field, message, hint }) {
    const place = { type: "button", class: "line-link", onclick: () => line && this.#goTo(line) };
    const words = el("p", {}, field && el("code", {}, field), field && ": ", ...withCode(message));
    return el(
      "li",
      { "data-verdict": severity === "error" ? "fail" : "undecided" },
      icon(severity === "error" ? "fail" : "warning"),
      el("div", {}, words, hint && el("p", { class: "muted" }, ...withCode(hint))),
      line !== null && el("button", place, `Line ${line}`),
    );
  }
}
customElements.define("ty-problem-list", ProblemList);

/** What has yet to be written is no mistake while the author is on the way to it. @param {DraftProblem} problem */
export function isYetToWrite({ message, field }) {
  return message === "is missing" && ["intent", "kind", "check", "reason"].includes(field ?? "");
}
