import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { counted, dollars, duration } from "../lib/format.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { emptyState, facts, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { handoffLine, INFERRED } from "./agent-record.js";
import { callList } from "./model-calls.js";
import { requestList } from "./requests.js";
import { changeLine } from "./step-marks.js";

/** @import { StepView } from "../generated/api.js" */
/** @import { MarkedStep, Replay } from "./step-marks.js" */

const VIEWS = { screenshot: "Screenshot", tree: "Tree", requests: "Requests" };

/** One step: the page as it was afterwards, its requests or its model calls, above what is known of it. */
export class StepViewer extends HTMLElement {
  #attempt = "";
  /** @type {MarkedStep | undefined} */
  #step;
  #usualView = "screenshot";
  /** What is shown, so that a live update does not load it again. */
  #viewing = "";
  #url = el("code", { class: "clipped muted" });
  #view = new ChoiceSwitch("Show", VIEWS, () => this.#draw());
  #picture = el("div", { class: "step-picture" });
  #about = el("div", { class: "step-about", tabindex: 0 });

  connectedCallback() {
    fill(this, el("header", {}, this.#url, this.#view), this.#picture, this.#about);
  }

  /** @param {Replay} report */
  open({ summary, steps, agent }) {
    const onlyTrees = steps.length > 0 && !steps.some((view) => view.has_screenshot);
    const mayHaveCalls = summary.ending ? agent.with_calls.length > 0 : agent.profile !== null;
    this.#attempt = summary.id;
    this.#view.options = mayHaveCalls ? { ...VIEWS, calls: "Model" } : VIEWS;
    this.#view.value = this.#usualView = onlyTrees ? "tree" : "screenshot";
  }

  /** @param {MarkedStep | undefined} step */
  set step(step) {
    this.#step = step;
    this.#draw();
  }

  get view() {
    return this.#view.value;
  }

  /** Shows `view`, or leaves it if it `isShown`. @param {"tree" | "requests" | "calls"} view */
  toggle(view, isShown = this.view === view) {
    const other = view === "tree" ? "screenshot" : this.#usualView;
    this.#view.value = isShown ? other : view;
    this.#view.value ||= this.#usualView;
    this.#draw();
  }

  #draw() {
    const [attempt, marked] = [this.#attempt, this.#step];
    const viewing = JSON.stringify([attempt, marked?.step, marked?.handoffs, this.view]);
    if (viewing === this.#viewing) return;
    this.#viewing = viewing;
    this.#url.textContent = this.#url.title = marked?.step.url ?? "";
    fill(this.#about, marked && stepFacts(marked));
    if (!marked) return this.#showNone("step");
    const { index } = marked.step;
    if (this.view === "requests") this.#showRead("requests", () => requestList(attempt, index));
    else if (this.view === "calls") this.#showRead("calls", () => callList(attempt, index));
    else if (this.view === "screenshot") this.#showScreenshot(marked);
    else if (!marked.has_tree) this.#showNone("tree");
    else this.#showRead("tree", async () => el("pre", {}, await api.tree(attempt, index)));
  }

  /** @param {string} what */
  #showNone(what, why = "None was recorded.") {
    fill(this.#picture, emptyState("hidden", `No ${what}`, why));
  }

  /** @param {StepView} view */
  #showScreenshot({ step, has_screenshot }) {
    if (!has_screenshot) return this.#showNone("screenshot");
    // One image serves all steps, so the last picture stays until the next has loaded.
    /** @type {HTMLImageElement} */
    const image =
      this.#picture.querySelector("img") ??
      el("img", {
        onerror: () => image.isConnected && this.#showNone("screenshot", "It could not be loaded."),
      });
    image.alt = `The page after step ${step.index}`;
    image.src = api.screenshotUrl(this.#attempt, step.index);
    fill(this.#picture, image);
  }

  /** @param {"tree" | "requests" | "calls"} what @param {() => Promise<Element>} read */
  async #showRead(what, read) {
    const holder = el("div", { class: `step-${what}`, tabindex: 0 });
    fill(holder, loading(`Reading the ${what}…`));
    fill(this.#picture, holder);
    try {
      fill(holder, await read());
    } catch (error) {
      const problem = new ProblemNote();
      problem.show(error, () => this.#showRead(what, read));
      fill(holder, problem);
    }
  }
}
customElements.define("ty-step-viewer", StepViewer);

/** A measured attempt's steps have no checks while it runs. @param {MarkedStep} marked */
function stepFacts({ step, changes, handoffs, inferred }) {
  const met = step.checks.filter((verdict) => verdict === "pass").length;
  return facts([
    ["Action", step.action && el("code", { class: "verbatim" }, step.action)],
    ["Inferred", inferred && INFERRED],
    ["Target", step.target],
    ["At", duration(step.elapsed_ms)],
    ["Took", duration(step.took_ms) + (step.settled ? "" : ", and the page was still changing")],
    ["Checks met", step.checks.length > 0 && `${met} of ${step.checks.length}`],
    ["Checks changed", changes.length > 0 && el("div", {}, ...changes.map(changeLine))],
    ["Used", step.tokens !== null && counted(step.tokens, "token")],
    ["Cost", step.cost !== null && dollars(step.cost)],
    ["Error", step.error && el("span", { class: "step-error" }, step.error)],
    ["Reasoning", step.reasoning && el("span", { class: "verbatim" }, step.reasoning)],
    ["Afterwards", handoffs.length > 0 && el("div", {}, ...handoffs.map(handoffLine))],
  ]);
}
