// Opens the app, shows the page that the route names, and passes events and keys on to it.

import { AuthorPage } from "../author/author-page.js";
import { controlApi } from "../lib/api/control.js";
import { proofsApi } from "../lib/api/proofs.js";
import { api, messageOf, RequestFailed } from "../lib/api.js";
import { chooseTheme, chosenTheme } from "../lib/choices.js";
import { el, fill } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime, pause } from "../lib/pace.js";
import { onRequest } from "../lib/requests.js";
import { currentRoute } from "../lib/route.js";
import { insideWindow, placeSite } from "../lib/window.js";
import { button } from "../parts/controls.js";
import { emptyState, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Kiosk } from "../session/kiosk.js";
import { StagePage } from "../stage/stage-page.js";
import { TourGuide } from "../tour/tour-guide.js";
import { guardClosing } from "./closing.js";
import { placeCommands, themeCommands } from "./commands.js";
import { allPages } from "./pages.js";
import { ShellDialogs } from "./shell-dialogs.js";
import { StageFollower } from "./stage-follower.js";
import { remediesFor } from "./start-remedies.js";
import { StartingNote } from "./starting-note.js";
import { TopBar } from "./top-bar.js";

/** @import { AppEvent, Stage, Status } from "../generated/api.js" */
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
  #pages = allPages({ stage: this.#stagePage, author: this.#authorPage, tour: this.#tour.page });
  #bar = new TopBar();
  #problem = new ProblemNote();
  #offline = el("p", { class: "offline", role: "status" });
  #starting = new StartingNote();
  #dialogs = new ShellDialogs((covered) => {
    this.#stagePage.covered = this.#authorPage.covered = covered;
  });
  #follower = new StageFollower(
    { bar: this.#bar, tour: this.#tour, stagePage: this.#stagePage, authorPage: this.#authorPage },
    () => this.#showRoute(),
  );
  /** @type {Page | undefined} */
  #page;
  #hasWindow = false;
  #listeners = new AbortController();

  constructor() {
    super();
    onRequest(this, "start", (request) => this.#start(() => api.start(request)));
    onRequest(this, "watch", (request) => this.#start(() => controlApi.watchReference(request)));
    onRequest(this, "blind", (request) => this.#start(() => proofsApi.attemptBlind(request)));
    onRequest(this, "status", (status) => this.#setStatus(status));
    onRequest(this, "tour", (command) => this.#tour.command(command));
    onRequest(this, "keys", () => this.#dialogs.showKeys());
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
    fill(this, ...above, main, this.#dialogs);
    this.#setStatus(status);

    const { signal } = this.#listeners;
    addEventListener("hashchange", () => this.#showRoute(), { signal });
    addEventListener("keydown", (event) => this.#keyPressed(event), { signal });
    guardClosing([...this.#pages.values()], this.#dialogs, signal);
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

  /** @returns {void} */
  #showRoute() {
    const route = currentRoute();
    const page = this.#pages.get(route.page);
    if (!page) return location.replace("#/tasks");
    const elsewhere = page === this.#stagePage && this.#follower.linkInstead;
    if (elsewhere) return location.replace(elsewhere);
    const inTour = this.#page === this.#stagePage && this.#tour.linkInsteadOf(route);
    if (inTour) return location.replace(inTour);
    if (this.#page && this.#page !== page) {
      this.#page.hidden = true;
      this.#page.leave();
    }
    this.#page = page;
    this.#problem.clear();
    this.#starting.setAside(true);
    this.#bar.hidden = page === this.#stagePage && Boolean(this.#follower.stage);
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
    else if (!this.#hasWindow) this.#follower.follow(null);
    else if (event.event === "stage") this.#follower.follow(event.stage);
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

  /** @param {() => Promise<Stage>} begin */
  async #start(begin) {
    if (!this.#hasWindow) return this.#problem.show(NEEDS_THE_APP);
    if (this.#starting.showing) return this.#starting.setAside(false);
    this.#problem.clear();
    this.#starting.show();
    try {
      this.#follower.started(await begin());
    } catch (error) {
      this.#problem.show(error, () => this.#start(begin), ...remediesFor(error));
    }
    this.#starting.clear();
  }

  /** @param {KeyboardEvent} event */
  #keyPressed(event) {
    if (this.querySelector("dialog[open]")) return;
    handleKeys(event, { "Ctrl+K": () => this.#findCommand() });
    if (!isTyping(event)) handleKeys(event, { "?": () => this.#dialogs.showKeys() });
    this.#page?.keyPressed(event);
  }

  #findCommand() {
    this.#dialogs.findCommand([
      ...(this.#page?.commands() ?? []),
      ...placeCommands(this.#follower.isBusy),
      ...this.#tour.commands(),
      ...themeCommands(),
    ]);
  }
}
customElements.define("ty-app-shell", AppShell);
