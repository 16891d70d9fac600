// Holds the status and the stage, follows the event stream, and shows the page that the route names.

import { AttemptPage } from "../attempt/attempt-page.js";
import { AuthorPage } from "../author/author-page.js";
import { HistoryPage } from "../history/history-page.js";
import { controlApi } from "../lib/api/control.js";
import { proofsApi } from "../lib/api/proofs.js";
import { takeLink } from "../lib/api/take.js";
import { api, messageOf, RequestFailed } from "../lib/api.js";
import { chooseTheme, chosenTheme, THEMES } from "../lib/choices.js";
import { el, fill } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime, pause } from "../lib/pace.js";
import { onRequest } from "../lib/requests.js";
import { attemptLink, currentRoute } from "../lib/route.js";
import { focusUi, insideWindow, placeSite } from "../lib/window.js";
import { button } from "../parts/controls.js";
import { emptyState, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { ProgressPage } from "../progress/progress-page.js";
import { PairPage } from "../replay/pair-page.js";
import { ReportPage } from "../report/report-page.js";
import { ReviewPage } from "../review/review-page.js";
import { HandoverPage } from "../session/handover-page.js";
import { Kiosk } from "../session/kiosk.js";
import { SettingsPage } from "../settings/settings-page.js";
import { LoginPage } from "../sites/login-page.js";
import { SitesPage } from "../sites/sites-page.js";
import { StagePage } from "../stage/stage-page.js";
import { StudiesPage } from "../studies/studies-page.js";
import { TasksPage } from "../tasks/tasks-page.js";
import { TourGuide } from "../tour/tour-guide.js";
import { CommandDialog } from "./command-dialog.js";
import { keysDialog } from "./keys-dialog.js";
import { remediesFor } from "./start-remedies.js";
import { StartingNote } from "./starting-note.js";
import { SECTIONS, TopBar } from "./top-bar.js";

/** @import { AppEvent, Stage, Status } from "../generated/api.js" */
/** @import { Command } from "./command-dialog.js" */
/** @import { Page } from "./page.js" */

const NEEDS_THE_APP =
  "Attempting or watching a task needs the app's window. Run `tiltyard` with no arguments to open it.";

/** The server's answer to the operator's requests during a participant's session. */
const LOCKED = 423;
/** @type {Record<number, string>} */
const REFUSALS = { 401: "Sign in with your link", [LOCKED]: "The window is a kiosk" };

/** A run stores many steps a second, and a page need not follow each. */
const REFRESH_GAP_MS = 400;

export class AppShell extends HTMLElement {
  #stagePage = new StagePage();
  #authorPage = new AuthorPage();
  #tour = new TourGuide();
  /** @type {Map<string, Page>} */
  #pages = new Map(
    Object.entries({
      tasks: new TasksPage(),
      stage: this.#stagePage,
      author: this.#authorPage,
      attempts: new AttemptPage(),
      history: new HistoryPage(),
      review: new ReviewPage(),
      studies: new StudiesPage(),
      session: new HandoverPage(),
      progress: new ProgressPage(),
      report: new ReportPage(),
      pair: new PairPage(),
      sites: new SitesPage(),
      login: new LoginPage(),
      settings: new SettingsPage(),
      tour: this.#tour.page,
    }),
  );
  #bar = new TopBar();
  #problem = new ProblemNote();
  #offline = el("p", { class: "offline", role: "status" });
  #starting = new StartingNote();
  #keys = keysDialog();
  #commands = new CommandDialog();
  /** @type {Page | undefined} */
  #page;
  #hasWindow = false;
  /** Undefined until the stream has said. @type {Stage | null | undefined} */
  #stage;
  /** Where the author's running take is shown. To the other pages it is no attempt. @type {string | null} */
  #takeLink = null;
  /** @type {Set<string>} */
  #seenOnStage = new Set();
  #listeners = new AbortController();

  constructor() {
    super();
    onRequest(this, "start", (request) => this.#start(() => api.start(request)));
    onRequest(this, "watch", (request) => this.#start(() => controlApi.watchReference(request)));
    onRequest(this, "blind", (request) => this.#start(() => proofsApi.attemptBlind(request)));
    onRequest(this, "status", (status) => this.#setStatus(status));
    onRequest(this, "tour", (command) => this.#tour.command(command));
    onRequest(this, "keys", () => this.#openModal(this.#keys));
    for (const dialog of [this.#keys, this.#commands.dialog]) {
      dialog.addEventListener("close", () =>
        this.#cover(this.#keys.open || this.#commands.dialog.open),
      );
    }
  }

  connectedCallback() {
    chooseTheme(chosenTheme());
    placeSite(null);
    this.#load();
  }

  disconnectedCallback() {
    this.#listeners.abort();
  }

  async #load() {
    fill(this, loading("Opening Tiltyard…"));
    try {
      const [status] = await Promise.all([api.status(), this.#tour.load()]);
      this.#open(status);
    } catch (error) {
      const status = error instanceof RequestFailed ? error.status : 0;
      if (status === LOCKED && insideWindow) return fill(this, new Kiosk());
      const title = REFUSALS[status] ?? "Tiltyard could not be opened";
      const cause = messageOf(error);
      const retry = button("Try again", () => this.#load());
      fill(this, emptyState("warning", title, cause, retry));
    }
  }

  /** @param {Status} status */
  #open(status) {
    for (const page of this.#pages.values()) page.hidden = true;
    const main = el("main", {}, ...this.#pages.values(), this.#starting);
    const above = [this.#bar, this.#tour, this.#offline, this.#problem];
    fill(this, ...above, main, this.#keys, this.#commands);
    this.#setStatus(status);

    const { signal } = this.#listeners;
    addEventListener("hashchange", () => this.#showRoute(), { signal });
    addEventListener("keydown", (event) => this.#keyPressed(event), { signal });
    this.#showRoute();
    api.listen(
      (event) => this.#receive(event),
      (connected) => this.#connectionChanged(connected),
    );
  }

  /** @param {Status} status */
  #setStatus(status) {
    this.#hasWindow = status.window && insideWindow;
    for (const page of this.#pages.values()) page.statusChanged(status);
  }

  #showRoute() {
    const route = currentRoute();
    const page = this.#pages.get(route.page);
    if (!page) return location.replace("#/tasks");
    if (page === this.#stagePage && this.#stage?.ended) {
      return location.replace(attemptLink(this.#stage.id));
    }
    if (page === this.#stagePage && this.#takeLink) return location.replace(this.#takeLink);
    const inTour = this.#page === this.#stagePage && this.#tour.linkInsteadOf(route);
    if (inTour) return location.replace(inTour);
    if (this.#page && this.#page !== page) {
      this.#page.hidden = true;
      this.#page.leave();
    }
    this.#page = page;
    this.#problem.clear();
    this.#starting.setAside(true);
    this.#bar.hidden = page === this.#stagePage && Boolean(this.#stage);
    this.#bar.route = route;
    this.#tour.route = route;
    page.hidden = false;
    page.enter(route);
  }

  /** @param {AppEvent} event */
  #receive(event) {
    if (event.event === "history") this.#refresh();
    else if (event.event === "sites") this.#page?.sitesChanged();
    else if (event.event === "author") this.#page?.authorChanged();
    else if (!this.#hasWindow) this.#setStage(null);
    else if (event.event === "stage") this.#setStageOrTake(event.stage);
    else if (this.#page === this.#authorPage) this.#authorPage.shortcutPressed(event.shortcut);
    else this.#stagePage.shortcutPressed(event.shortcut);
  }

  #refresh = oneAtATime(async () => {
    this.#page?.refresh();
    await pause(REFRESH_GAP_MS);
  });

  /** @param {boolean} connected */
  #connectionChanged(connected) {
    if (connected && this.#offline.textContent) this.#refresh();
    this.#offline.textContent = connected
      ? ""
      : "The connection to Tiltyard is lost. Trying again…";
  }

  /** @param {Stage | null} stage */
  #setStageOrTake(stage) {
    const link = stage && takeLink(stage);
    this.#takeLink = this.#bar.take = stage?.ended ? null : link;
    this.#authorPage.take = link ? stage : null;
    this.#setStage(link ? null : stage);
    if (this.#takeLink && this.#page === this.#stagePage) this.#showRoute();
  }

  /** @param {Stage | null} stage */
  #setStage(stage) {
    const before = this.#stage;
    const isNew = stage !== null && !this.#seenOnStage.has(stage.id);
    if (stage) this.#seenOnStage.add(stage.id);
    this.#stage = stage;
    this.#bar.stage = stage;
    this.#tour.stage = stage;
    this.#stagePage.stage = stage;
    // A draft shows its expected answer.
    const isMeasured = isNew && stage.mode === "measured" && stage.actor.kind === "human";
    if (isMeasured) this.#authorPage.closeEditors();

    if (currentRoute().page === "stage") {
      const over = stage ? stage.ended && stage : before;
      if (over) location.replace(attemptLink(over.id));
      else if (isNew) this.#showRoute();
    } else if (isNew && !stage.ended && (before !== undefined || !wasReloaded())) {
      for (const dialog of this.querySelectorAll("dialog")) dialog.close();
      location.hash = "#/stage";
    }
  }

  /** @param {() => Promise<Stage>} begin */
  async #start(begin) {
    if (!this.#hasWindow) return this.#problem.show(NEEDS_THE_APP);
    if (this.#starting.showing) return this.#starting.setAside(false);
    this.#problem.clear();
    this.#starting.show();
    try {
      const stage = await begin();
      // The stream is usually first, and then it has the newer state.
      if (!this.#seenOnStage.has(stage.id)) this.#setStage(stage);
      const running = this.#stage?.id === stage.id && !this.#stage.ended;
      if (!running) location.hash = attemptLink(stage.id);
    } catch (error) {
      this.#problem.show(error, () => this.#start(begin), ...remediesFor(error));
    }
    this.#starting.clear();
  }

  /** @param {KeyboardEvent} event */
  #keyPressed(event) {
    if (this.querySelector("dialog[open]")) return;
    handleKeys(event, { "Ctrl+K": () => this.#findCommand() });
    if (!isTyping(event)) handleKeys(event, { "?": () => this.#openModal(this.#keys) });
    this.#page?.keyPressed(event);
  }

  #findCommand() {
    /** @type {(label: string, page: string) => Command} */
    const goTo = (label, page) => [`Go to ${label}`, () => location.assign(`#/${page}`)];
    /** @type {(theme: [string, string]) => Command} */
    const useTheme = ([theme, label]) => [`Theme: ${label}`, () => chooseTheme(theme)];
    this.#commands.commands = [
      ...(this.#page?.commands() ?? []),
      ...(this.#stage && !this.#stage.ended ? [goTo("the attempt on stage", "stage")] : []),
      ...SECTIONS.map(([page, label]) => goTo(label, page)),
      ["Write a new task", () => location.assign("#/author?new")],
      ["Show agreement with the judge", () => location.assign("#/review?view=agreement")],
      ["Choose the agent's model", () => location.assign("#/settings/model")],
      ["Connect an agent", () => location.assign("#/settings/agent")],
      ["Tell agents of impossible tasks", () => location.assign("#/settings/impossible")],
      ["Start or stop a container site", () => location.assign("#/sites")],
      ["Add your own application", () => location.assign("#/sites?new")],
      ["Attach a site", () => location.assign("#/settings/sites")],
      ...this.#tour.commands(),
      ...Object.entries(THEMES).map(useTheme),
      ["Show keyboard shortcuts", () => this.#openModal(this.#keys)],
    ];
    this.#openModal(this.#commands.dialog);
  }

  /** @param {HTMLDialogElement} dialog */
  #openModal(dialog) {
    this.#cover(true);
    focusUi();
    dialog.showModal();
  }

  /** The site would paint over a modal. @param {boolean} covered */
  #cover(covered) {
    this.#stagePage.covered = this.#authorPage.covered = covered;
  }
}
customElements.define("ty-app-shell", AppShell);

/** A reload keeps its route, even while an attempt is on stage. */
function wasReloaded() {
  const [entry] = performance.getEntriesByType("navigation");
  return entry instanceof PerformanceNavigationTiming && entry.type === "reload";
}
