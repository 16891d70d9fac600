// The tour between its attempts: what comes next, how it went, and at last the comparison.

import { tourApi } from "../lib/api/tour.js";
import { api, RequestFailed } from "../lib/api.js";
import { el, fill, syncList } from "../lib/dom.js";
import { oneAtATime } from "../lib/pace.js";
import { request } from "../lib/requests.js";
import { insideWindow } from "../lib/window.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { emptyState, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { comparison } from "./comparison.js";
import { introduction, result } from "./stop-views.js";
import { COMPARE, decided, STOPS, stopLink } from "./stops.js";

/** @import { AttemptReport, Tour, TourStop, TourTask } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

/** @typedef {Partial<Record<TourStop, AttemptReport>>} Reports */

export class TourPage extends Page {
  /** @type {Tour["attempts"]} */
  #attempts = {};
  /** The stop that the route names, if any. */
  #wanted = "";
  /** Where a route with none leads: the stop that was last shown. */
  #latest = "";
  #drawn = "";
  #stops = el("ol");
  #problem = new ProblemNote();
  #view = el("fieldset");

  connectedCallback() {
    this.classList.add("scrolling-page");
    if (!insideWindow) {
      const how = "Run `tiltyard` with no arguments to open it.";
      return fill(this, emptyState("running", "The tour needs the app's window", how));
    }
    const leave = button("Leave the tour", () => request(this, "tour", "leave"), { look: "quiet" });
    const rail = el("aside", { "aria-label": "The tour's stops" }, this.#stops, leave);
    fill(this, el("div", {}, rail, el("div", { class: "stack" }, this.#problem, this.#view)));
  }

  /** @param {Tour} tour */
  set tour({ attempts }) {
    if (Object.keys(attempts).length === 0) this.#latest = "";
    this.#attempts = attempts;
    if (this.isConnected && !this.hidden) this.refresh();
  }

  /** @param {Route} route */
  enter({ id }) {
    this.#wanted = id;
    this.refresh();
  }

  leave() {
    this.#drawn = "";
    fill(this.#view);
  }

  refresh() {
    if (insideWindow) this.#load();
  }

  /** @param {() => Promise<void>} start */
  async whileStarting(start) {
    this.#view.disabled = true;
    await this.#problem.guard(start);
    this.#view.disabled = false;
  }

  #load = oneAtATime(async () => {
    if (!this.#drawn) fill(this.#view, loading("Opening the shop…"));
    try {
      const [task, reports] = await Promise.all([tourApi.task(), reportsOf(this.#attempts)]);
      if (!this.hidden && !this.#view.disabled) this.#draw(task, reports);
    } catch (error) {
      this.leave();
      this.#problem.show(error, () => this.refresh());
    }
  });

  /** @param {TourTask} task @param {Reports} reports */
  #draw(task, reports) {
    const all = [...STOPS, COMPARE];
    const furthest = STOPS.findLast(({ id }) => reports[id]) ?? STOPS[0];
    const { id } = all.find(({ id }) => id === (this.#wanted || this.#latest)) ?? furthest;
    this.#latest = id;
    const marks = all.map((each) => ({
      id: each.id,
      name: each.name,
      isCurrent: each.id === id,
      isDone: Boolean(decided(reports[/** @type {TourStop} */ (each.id)])),
    }));
    syncList(this.#stops, marks, (mark) => mark.id, stopMark);

    // Another stop's attempt may end meanwhile, which must not replace a button in mid-click.
    const stop = STOPS.find((stop) => stop.id === id);
    const shown = stop ? [reports[stop.id]] : Object.values(reports);
    const drawn = JSON.stringify([id, shown.map((report) => report?.summary)]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#problem.clear();
    const report = stop && decided(reports[stop.id]);
    if (!stop) fill(this.#view, comparison(this, task, reports));
    else if (report) fill(this.#view, result(this, stop, task, report));
    else fill(this.#view, introduction(this, stop, task, reports[stop.id]));
    this.querySelector("h1")?.focus();
  }
}
customElements.define("ty-tour-page", TourPage);

/** @param {{id: string, name: string, isCurrent: boolean, isDone: boolean}} stop @param {number} at */
function stopMark({ id, name, isCurrent, isDone }, at) {
  const mark = el("span", { class: "tour-mark" }, isDone ? icon("tick") : String(at + 1));
  const state = { href: stopLink(id), "aria-current": isCurrent && "step" };
  return el("li", {}, el("a", state, mark, name));
}

/** An attempt that has since been deleted is left out. @param {Tour["attempts"]} attempts */
async function reportsOf(attempts) {
  /** @type {Reports} */
  const reports = {};
  for (const { id } of STOPS) {
    const attempt = attempts[id];
    try {
      if (attempt) reports[id] = await api.attempt(attempt);
    } catch (error) {
      if (!(error instanceof RequestFailed && error.status === 404)) throw error;
    }
  }
  return reports;
}
