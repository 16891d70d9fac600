// Holds the tour's state. It is also the bar above the pages, which makes the offer and guides on
// stage: there the site's view paints over the page, so the guide takes room of its own.

import { tourApi } from "../lib/api/tour.js";
import { el, fill, setText } from "../lib/dom.js";
import { onRequest } from "../lib/requests.js";
import { insideWindow } from "../lib/window.js";
import { button } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { STOPS, stopAfter, stopLink } from "./stops.js";
import { TourPage } from "./tour-page.js";

/** @import { Stage, Tour, TourCommand, TourStop, TourTask } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */
/** @import { Stop } from "./stops.js" */

export class TourGuide extends HTMLElement {
  page = new TourPage();
  /** @type {Tour} */
  #tour = { offered: false, open: false, attempts: {} };
  /** @type {TourTask | undefined} */
  #task;
  /** @type {Stage | null} */
  #stage = null;
  #route = "";
  /** What the bar was last drawn for. */
  #drawn = "";
  #bar = el("div", { class: "tour-bar" });
  #hint = el("p", { role: "status" });
  #problem = new ProblemNote();

  constructor() {
    super();
    onRequest(this.page, "tourStop", (stop) => this.#begin(stop));
  }

  connectedCallback() {
    fill(this, this.#bar, this.#problem);
    this.#draw();
  }

  /** The app opens whatever becomes of this. */
  async load() {
    if (insideWindow) this.#setTour(await tourApi.tour().catch(() => this.#tour));
  }

  /** @param {Stage | null} stage */
  set stage(stage) {
    this.#stage = stage;
    this.#draw();
  }

  /** @param {Route} route */
  set route({ page }) {
    this.#route = page;
    this.#draw();
  }

  /** Where a tour's attempt leads when it ends, instead of to its own page. @param {Route} route */
  linkInsteadOf({ page, id }) {
    const stop = page === "attempts" && this.#tour.open && this.#stopOf(id);
    return stop ? stopLink(stop.id) : null;
  }

  /** @returns {Command[]} */
  commands() {
    if (!insideWindow) return [];
    if (Object.keys(this.#tour.attempts).length === 0) {
      return [["Take the tour", () => this.command("resume")]];
    }
    return [
      ["Resume the tour", () => this.command("resume")],
      ["Take the tour again", () => this.command("restart")],
    ];
  }

  /** @param {TourCommand["command"]} command */
  async command(command) {
    // It moves on first, so that the end of an attempt on stage does not lead elsewhere.
    const stop = this.#guided();
    if (command === "skip" && stop) location.hash = stopLink(stopAfter(stop).id);
    if (command === "leave" && (stop || this.#route === "tour")) location.hash = "#/tasks";
    await this.#problem.guard(async () => {
      this.#setTour(await tourApi.command(command));
      if (command === "resume" || command === "restart") location.hash = "#/tour";
    });
  }

  /** @param {TourStop} stop */
  async #begin(stop) {
    await this.page.whileStarting(async () => {
      const { id } = await tourApi.begin(stop);
      const attempts = { ...this.#tour.attempts, [stop]: id };
      this.#setTour({ offered: false, open: true, attempts });
    });
  }

  /** @param {Tour} tour */
  async #setTour(tour) {
    this.#tour = tour;
    this.page.tour = tour;
    this.#draw();
    if (!tour.open || this.#task) return;
    // The tour's page reports a failure.
    this.#task = await tourApi.task().catch(() => undefined);
    this.#draw();
  }

  /** @param {string | undefined} attempt */
  #stopOf(attempt) {
    return STOPS.find(({ id }) => attempt && this.#tour.attempts[id] === attempt);
  }

  /** The stop whose attempt is in view. */
  #guided() {
    return this.#route === "stage" ? this.#stopOf(this.#stage?.id) : undefined;
  }

  #draw() {
    const stop = this.#guided();
    const offered = this.#tour.offered && this.#route === "tasks";
    const away = this.#tour.open && !["tour", "stage"].includes(this.#route);
    const showing = stop?.id ?? (offered ? "offer" : away ? "away" : "");
    const [words, cue] = (this.#stage && this.#task && stop?.hint(this.#stage, this.#task)) ?? [""];
    setText(this.#hint, words);
    this.dataset.cue = cue ?? "";
    this.#bar.hidden = !showing;
    if (showing === this.#drawn) return;
    this.#drawn = showing;
    this.#problem.clear();
    fill(this.#bar, ...(stop ? this.#guide(stop) : offered ? this.#offer() : this.#wayBack()));
  }

  /** @returns {Child[]} */
  #offer() {
    return [
      el("strong", {}, "New here?"),
      el(
        "p",
        {},
        "Try a task, watch a near miss and take over from an agent. Five minutes, no setup.",
      ),
      button("Take the tour", () => this.command("resume"), { look: "primary" }),
      button("No thanks", () => this.command("leave"), { look: "quiet" }),
    ];
  }

  /** @param {Stop} stop @returns {Child[]} */
  #guide(stop) {
    const place = `${STOPS.indexOf(stop) + 1} of ${STOPS.length + 1}`;
    return [
      el("span", { class: "tour-place" }, place),
      el("strong", {}, stop.name),
      this.#hint,
      button("Skip", () => this.command("skip"), { look: "quiet" }),
      button("Leave the tour", () => this.command("leave"), { look: "quiet" }),
    ];
  }

  /** @returns {Child[]} */
  #wayBack() {
    return [
      el("p", {}, "The tour is waiting where you left it."),
      el("a", { class: "button", href: "#/tour" }, "Back to the tour"),
      button("Leave the tour", () => this.command("leave"), { look: "quiet" }),
    ];
  }
}
customElements.define("ty-tour-guide", TourGuide);
