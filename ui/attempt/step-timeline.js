import { api } from "../lib/api.js";
import { el, fill, syncList } from "../lib/dom.js";
import { counted, duration } from "../lib/format.js";
import { handleKeys } from "../lib/keys.js";
import { keepInRoute } from "../lib/route.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { emptyState, facts, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { stepLine } from "../parts/step-line.js";

/** @import { AttemptDetail, Step, StepView } from "../generated/api.js" */

const VIEWS = { screenshot: "Screenshot", tree: "Tree" };

/** An attempt's steps, and the page as it was after the chosen one. */
export class StepTimeline extends HTMLElement {
  #attempt = "";
  /** @type {StepView[]} */
  #steps = [];
  #chosen = 0;
  #showChecks = false;
  /** What the viewer shows, so that a live update does not load it again. */
  #viewing = "";
  #list = el("div", { class: "step-list", role: "listbox", tabindex: 0, "aria-label": "Steps" });
  #url = el("code", { class: "clipped muted" });
  #view = new ChoiceSwitch("Show", VIEWS, () => this.#showChosen());
  #picture = el("div", { class: "step-picture" });
  #about = el("div", { class: "step-about" });

  constructor() {
    super();
    this.#list.addEventListener("keydown", (event) =>
      handleKeys(event, {
        ArrowDown: () => this.#choose(this.#chosen + 1),
        ArrowUp: () => this.#choose(this.#chosen - 1),
        Home: () => this.#choose(0),
        End: () => this.#choose(this.#steps.length),
      }),
    );
  }

  connectedCallback() {
    const head = el("header", {}, this.#url, this.#view);
    this.classList.add("card");
    fill(
      this,
      el("div", { class: "step-column" }, el("header", {}, el("h2", {}, "Steps")), this.#list),
      el("div", { class: "step-viewer" }, head, this.#picture, this.#about),
    );
  }

  /** @param {AttemptDetail} detail @param {number} firstChosen Where to open another attempt. */
  show({ summary, steps }, firstChosen) {
    if (summary.id !== this.#attempt) {
      this.#attempt = summary.id;
      this.#chosen = firstChosen;
      const onlyTrees = steps.length > 0 && !steps.some((view) => view.has_screenshot);
      this.#view.value = onlyTrees ? "tree" : "screenshot";
    }
    this.#steps = steps;
    this.#showChecks = summary.mode === "practice" || summary.ending !== null;
    this.hidden = steps.length === 0;
    syncList(
      this.#list,
      steps,
      ({ step }) => step.index,
      ({ step }, at) => {
        const onclick = () => this.#choose(at);
        return el("div", { role: "option", id: `step-${at}`, onclick }, stepLine(step));
      },
    );
    this.#showChosen();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    handleKeys(event, {
      ArrowRight: () => this.#choose(this.#chosen + 1),
      ArrowLeft: () => this.#choose(this.#chosen - 1),
      T: () => {
        this.#view.value = this.#view.value === "tree" ? "screenshot" : "tree";
        this.#showChosen();
      },
    });
  }

  /** @param {number} at */
  #choose(at) {
    this.#chosen = at;
    this.#showChosen();
    this.#list.focus({ preventScroll: true });
    this.scrollIntoView({ block: "nearest" });
    keepInRoute({ step: String(this.#chosen) });
  }

  #showChosen() {
    this.#chosen = Math.max(0, Math.min(this.#chosen, this.#steps.length - 1));
    const view = this.#steps[this.#chosen];
    [...this.#list.children].forEach((option, at) => {
      option.setAttribute("aria-selected", String(at === this.#chosen));
    });
    const viewing = JSON.stringify([this.#attempt, view, this.#view.value, this.#showChecks]);
    if (!view || viewing === this.#viewing) return;
    this.#viewing = viewing;
    this.#list.setAttribute("aria-activedescendant", `step-${this.#chosen}`);
    reveal(this.#list, this.#list.children[this.#chosen]);
    this.#url.textContent = this.#url.title = view.step.url;
    fill(this.#about, stepFacts(view.step, this.#showChecks));
    if (this.#view.value === "tree") this.#showTree(view);
    else this.#showScreenshot(view);
  }

  /** @param {StepView} view */
  #showScreenshot({ step, has_screenshot }) {
    const missing = (/** @type {string} */ why) =>
      fill(this.#picture, emptyState("hidden", "No screenshot", why));
    if (!has_screenshot) return missing("None was recorded for this step.");
    // One image serves all steps, so the last picture stays until the next has loaded.
    const image =
      this.#picture.querySelector("img") ??
      el("img", { onerror: () => missing("It could not be loaded.") });
    image.alt = `The page after step ${step.index}`;
    image.src = api.screenshotUrl(this.#attempt, step.index);
    fill(this.#picture, image);
  }

  /** @param {StepView} view */
  async #showTree(view) {
    if (!view.has_tree) {
      return fill(
        this.#picture,
        emptyState("hidden", "No tree", "None was recorded for this step."),
      );
    }
    const problem = new ProblemNote();
    const holder = el("div", { class: "step-tree", tabindex: 0 }, loading("Reading the tree…"));
    fill(this.#picture, holder);
    try {
      fill(holder, el("pre", {}, await api.tree(this.#attempt, view.step.index)));
    } catch (error) {
      problem.show(error, () => this.#showTree(view));
      fill(holder, problem);
    }
  }
}
customElements.define("ty-step-timeline", StepTimeline);

/** @param {Step} step @param {boolean} showChecks False while a measured attempt runs. */
function stepFacts(step, showChecks) {
  const met = step.checks.filter((verdict) => verdict === "pass").length;
  const verbatim = (/** @type {string | null} */ text) =>
    text && el("span", { class: "verbatim" }, text);
  return facts([
    ["Action", step.action && el("code", { class: "verbatim" }, step.action)],
    ["Target", step.target],
    ["At", duration(step.elapsed_ms)],
    ["Took", duration(step.took_ms) + (step.settled ? "" : ", and the page was still changing")],
    ["Checks met", showChecks && step.checks.length > 0 && `${met} of ${step.checks.length}`],
    ["Used", step.tokens !== null && counted(step.tokens, "token")],
    ["Cost", step.cost !== null && `$${step.cost.toFixed(4)}`],
    ["Error", step.error && el("span", { class: "step-error" }, step.error)],
    ["Reasoning", verbatim(step.reasoning)],
  ]);
}

/** Scrolls `list` alone, where `scrollIntoView` would move the page too. @param {Element} list @param {Element} item */
function reveal(list, item) {
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}
