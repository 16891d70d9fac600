import { byline, endingInWords, uncountedTags } from "../attempt/participation.js";
import { StepList } from "../attempt/step-list.js";
import { isNotable, markedLine, markSteps } from "../attempt/step-marks.js";
import { StepViewer } from "../attempt/step-viewer.js";
import { replayApi } from "../lib/api/replay.js";
import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { counted, duration } from "../lib/format.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { attemptLink, pairLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { loading, verdictBadge } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";

/** @import { MarkedStep } from "../attempt/step-marks.js" */
/** @import { AttemptNote, AttemptReport, Likeness, Pairing } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

/** @typedef {{report: AttemptReport, notes: AttemptNote[]}} Side */
/** @typedef {{steps: (MarkedStep | undefined)[], likeness: Likeness}} Row */

/** @type {Record<Likeness, [sign: string, meaning: string]>} */
const LIKENESS = {
  same_action: ["=", "The same action"],
  same_page: ["≈", "On a page that both went through"],
  apart: ["≠", "On different pages"],
};

/** Two attempts at one task side by side, with their steps lined up. */
export class PairPage extends Page {
  #ids = ["", ""];
  /** Until the pair has been drawn, the row that the address names. @type {number | undefined} */
  #openAt;
  #drawn = "";
  /** @type {Row[]} */
  #rows = [];
  #problem = new ProblemNote();
  #head = el("header", { class: "cluster" });
  #sides = [0, 1].map(() => ({ head: el("header"), viewer: new StepViewer() }));
  #list = new StepList("row", () => this.#showChosen());
  #body = el("div", { class: "card pair-body" });

  connectedCallback() {
    const sides = this.#sides.map(({ head, viewer }) => el("section", {}, head, viewer));
    fill(this.#body, ...sides, this.#list);
    this.classList.add("list-page");
    fill(this, this.#problem, this.#head, this.#body);
  }

  /** @param {Route} route */
  enter({ id, query }) {
    const [a, b = ""] = id.split("/");
    this.#ids = [a, b];
    this.#openAt = Number.parseInt(query.get("row") ?? "", 10);
    this.#drawn = "";
    this.#body.hidden = true;
    this.#problem.clear();
    fill(this.#head, loading("Reading the attempts…"));
    this.refresh();
  }

  refresh() {
    this.#load();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    const choosing = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
    if (this.#body.hidden || choosing || isTyping(event)) return;
    handleKeys(event, {
      ArrowRight: () => this.#list.choose(this.#list.chosen + 1),
      ArrowLeft: () => this.#list.choose(this.#list.chosen - 1),
      J: () => this.#list.chooseNext(this.#rows.map(isWorthAStop)),
      T: () => this.#toggle("tree"),
      R: () => this.#toggle("requests"),
      M: () => this.#toggle("calls"),
      S: () => this.#swap(),
    });
  }

  #load = oneAtATime(async () => {
    const ids = this.#ids;
    const read = async () => {
      if (!ids[0] || !ids[1])
        throw new Error("This page needs two attempts. Open one, and press Compare.");
      // First, so that a running attempt has every step that the rows name.
      const pairing = await replayApi.pairing(ids[0], ids[1]);
      const sides = await Promise.all(ids.map(readSide));
      if (ids === this.#ids) this.#draw(pairing, sides);
    };
    await this.#problem.guard(read, () => this.refresh());
    if (ids === this.#ids) this.#head.querySelector(".loading")?.remove();
  });

  /** @param {Pairing} pairing @param {Side[]} sides */
  #draw(pairing, sides) {
    const drawn = JSON.stringify([pairing, sides]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const [first, second] = sides.map(({ report, notes }) => markSteps(report, notes));
    const numbered = (/** @type {MarkedStep[]} */ steps, /** @type {number | null} */ index) =>
      steps.find(({ step }) => step.index === index);
    this.#rows = pairing.rows.map(({ a, b, likeness }) => {
      return { steps: [numbered(first, a), numbered(second, b)], likeness };
    });
    const openAt = Number.isNaN(this.#openAt) ? (pairing.parts_at ?? 0) : this.#openAt;
    this.#openAt = undefined;
    this.#drawHead(pairing, sides[0].report);
    sides.forEach((side, at) => {
      const { head, viewer } = this.#sides[at];
      fill(head, ...sideHead(side));
      if (openAt !== undefined) viewer.open(side.report);
    });
    this.#body.hidden = false;
    this.#list.show(this.#rows, rowLine, openAt);
    this.#showChosen();
    if (openAt !== undefined) this.#list.focus();
  }

  /** @param {Pairing} pairing @param {AttemptReport} report */
  #drawHead({ parts_at }, { summary }) {
    const parting =
      parts_at === null
        ? el("span", { class: "muted" }, "Both go through the same pages")
        : button("Where the paths part", () => this.#list.choose(parts_at));
    const intent = el("h1", { class: "intent verbatim" }, summary.intent);
    fill(
      this.#head,
      intent,
      parting,
      button("Swap sides", () => this.#swap(), { title: "S" }),
    );
  }

  /** A side that has no step in this row stays on its step before, dimmed. */
  #showChosen() {
    const until = this.#rows.slice(0, this.#list.chosen + 1);
    this.#sides.forEach(({ viewer }, at) => {
      viewer.step = until.findLast(({ steps }) => steps[at])?.steps[at];
      viewer.toggleAttribute("data-waiting", !until.at(-1)?.steps[at]);
    });
  }

  /** @param {"tree" | "requests" | "calls"} view */
  #toggle(view) {
    const isShown = this.#sides[view === "calls" ? "some" : "every"](
      ({ viewer }) => viewer.view === view,
    );
    for (const { viewer } of this.#sides) viewer.toggle(view, isShown);
  }

  #swap() {
    location.replace(pairLink(this.#ids[1], this.#ids[0]));
  }
}
customElements.define("ty-pair-page", PairPage);

/** @param {string} id @returns {Promise<Side>} */
async function readSide(id) {
  const [report, { notes }] = await Promise.all([api.attempt(id), replayApi.notes(id)]);
  return { report, notes };
}

/** @param {Side} side */
function sideHead({ report: { summary, participation: part, answer, marks }, notes }) {
  const brief = [
    endingInWords(summary, part),
    counted(summary.steps, "step"),
    duration(summary.elapsed_ms),
    summary.mode === "practice" && "practice",
    answer && `answered “${answer}”`,
  ];
  const words = brief.filter(Boolean).join(" · ");
  const tags = new Set(notes.flatMap(({ step, tag }) => (step === null && tag) || []));
  return [
    verdictBadge(summary.verdict),
    byline(summary, part, marks),
    ...uncountedTags(part),
    ...[...tags].map((tag) => el("span", { class: "tag accent" }, tag)),
    el("span", { class: "muted clipped spacer", title: words }, words),
    el("a", { href: attemptLink(summary.id) }, "Open"),
  ];
}

/** @param {Row} row */
function rowLine({ steps, likeness }) {
  const [left, right] = steps.map((step) => (step ? markedLine(step) : el("span")));
  const [sign, title] = LIKENESS[likeness];
  const mark = el("span", { class: "likeness", role: "img", "aria-label": title, title }, sign);
  return el("div", { class: "pair-row", "data-likeness": likeness }, left, mark, right);
}

/** Where the paths part, or either step is notable. @param {Row} row @param {number} at @param {Row[]} rows */
function isWorthAStop({ steps, likeness }, at, rows) {
  const parts = likeness === "apart" && rows[at - 1]?.likeness !== "apart";
  return parts || steps.some((step) => step && isNotable(step));
}
