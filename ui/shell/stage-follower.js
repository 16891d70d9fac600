import { takeLink } from "../lib/api/take.js";
import { attemptLink, currentRoute } from "../lib/route.js";

/** @import { AuthorPage } from "../author/author-page.js" */
/** @import { Stage } from "../generated/api.js" */
/** @import { StagePage } from "../stage/stage-page.js" */
/** @import { TourGuide } from "../tour/tour-guide.js" */
/** @import { TopBar } from "./top-bar.js" */

/** Tells all who show it what is on stage, and leads there and away as attempts begin and end. */
export class StageFollower {
  /** Undefined until the stream has said. @type {Stage | null | undefined} */
  stage;
  /** Where the author's running take is shown. To the other pages it is no attempt. @type {string | null} */
  #takeLink = null;
  /** @type {Set<string>} */
  #seen = new Set();
  #viewers;
  #showRoute;

  /**
   * @param {{bar: TopBar, tour: TourGuide, stagePage: StagePage, authorPage: AuthorPage}} viewers
   * @param {() => unknown} showRoute
   */
  constructor(viewers, showRoute) {
    this.#viewers = viewers;
    this.#showRoute = showRoute;
  }

  get isBusy() {
    return this.stage?.ended === false;
  }

  /** Where the stage's route leads while what it would show is elsewhere. */
  get linkInstead() {
    return this.stage?.ended ? attemptLink(this.stage.id) : this.#takeLink;
  }

  /** @param {Stage | null} stage An attempt or a take, from the event stream. */
  follow(stage) {
    const { bar, authorPage } = this.#viewers;
    const link = stage && takeLink(stage);
    this.#takeLink = bar.take = stage?.ended ? null : link;
    authorPage.take = link ? stage : null;
    this.#set(link ? null : stage);
    if (this.#takeLink && currentRoute().page === "stage") this.#showRoute();
  }

  /** @param {Stage} stage The reply to a request to start it. */
  started(stage) {
    // The stream is usually first, and then it has the newer state.
    if (!this.#seen.has(stage.id)) this.#set(stage);
    if (this.stage?.id !== stage.id || this.stage.ended) location.hash = attemptLink(stage.id);
  }

  /** @param {Stage | null} stage */
  #set(stage) {
    const { bar, tour, stagePage, authorPage } = this.#viewers;
    const before = this.stage;
    const isNew = stage !== null && !this.#seen.has(stage.id);
    if (stage) this.#seen.add(stage.id);
    this.stage = bar.stage = tour.stage = stagePage.stage = stage;
    // A draft shows its expected answer.
    const isMeasured = isNew && stage.mode === "measured" && stage.actor.kind === "human";
    if (isMeasured) authorPage.closeEditors();

    if (currentRoute().page === "stage") {
      const over = stage ? stage.ended && stage : before;
      if (over) location.replace(attemptLink(over.id));
      else if (isNew) this.#showRoute();
    } else if (isNew && !stage.ended && (before !== undefined || !wasReloaded())) {
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      location.hash = "#/stage";
    }
  }
}

/** A reload keeps its route, even while an attempt is on stage. */
function wasReloaded() {
  const [entry] = performance.getEntriesByType("navigation");
  return entry instanceof PerformanceNavigationTiming && entry.type === "reload";
}
