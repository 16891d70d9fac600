// All that the window shows during a participant's session. The server decides which screen.

import { sessionApi } from "../lib/api/session.js";
import { api } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { oneAtATime } from "../lib/pace.js";
import { onRequest } from "../lib/requests.js";
import { focusUi } from "../lib/window.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { button } from "../parts/controls.js";
import { loading, modal } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { keyList } from "../shell/keys-dialog.js";
import { StagePage } from "../stage/stage-page.js";
import { AttentionRelay } from "./attention.js";
import { sessionTags } from "./pieces.js";
import { instructions, screenOf } from "./screens.js";
import { TrialPanel } from "./trial-panel.js";
import { UnlockDialog } from "./unlock-dialog.js";

/** @import { AppEvent, KioskCommand, KioskView } from "../generated/api.js" */

/** @type {import("../parts/confirm-dialog.js").Question} */
const WITHDRAWAL = {
  title: "Withdraw from the study?",
  text: "Everything that was recorded of you is erased for good. You need give no reason.",
  yes: "Withdraw and erase",
  look: "danger",
};

/** @type {Partial<Record<KioskCommand["command"], string>>} */
const WAITS = { start: "Preparing the site. The clock has not started.", withdraw: "Erasing…" };

export class Kiosk extends HTMLElement {
  /** @type {KioskView | undefined} */
  #view;
  /** What the card was drawn from. While that stays, so does what was typed in it. */
  #drawn = "";
  #busy = false;
  /** Requests for a view go one after another, so that an older never replaces a newer. */
  #turn = Promise.resolve();
  #attention = new AttentionRelay();
  #panel = new TrialPanel();
  #stage = new StagePage(this.#panel);
  #title = el("div", { class: "cluster" });
  #withdraw = button("Withdraw", () => this.#askToWithdraw(), { look: "quiet" });
  #toOperator = button("Operator", () => this.#askForPassphrase(), { look: "quiet", icon: "lock" });
  #bar = el("header", {}, this.#title, this.#withdraw, this.#toOperator);
  #offline = el("p", { class: "offline", role: "status" });
  #card = el("fieldset");
  #problem = new ProblemNote();
  #waiting = el("div");
  #between = el(
    "div",
    { class: "scrolling-page" },
    el("div", { class: "session-column stack" }, this.#card, this.#problem, this.#waiting),
  );
  #helpText = el("div", { class: "stack" });
  #help = modal("Instructions", this.#helpText);
  #confirm = new ConfirmDialog();
  #unlock = new UnlockDialog();

  constructor() {
    super();
    onRequest(this, "kiosk", (command) => this.#command(command));
    onRequest(this, "keys", () => this.#showHelp());
    this.#help.addEventListener("close", () => {
      this.#stage.covered = false;
      if (this.#inTask) this.#stage.enter();
    });
  }

  /** It stays for the document's life: leaving the kiosk loads a new one. */
  connectedCallback() {
    this.#stage.hidden = this.#withdraw.hidden = true;
    const main = el("main", {}, this.#between, this.#stage);
    fill(this, this.#bar, this.#offline, main, this.#help, this.#confirm, this.#unlock);
    addEventListener("keydown", (event) => this.#keyPressed(event));
    // The stream begins with the stage, which brings the first view.
    api.listen(
      (event) => this.#receive(event),
      (connected) => {
        this.#offline.textContent = connected ? "" : "Tiltyard does not answer. Trying again…";
      },
    );
  }

  get #inTask() {
    return this.#view?.screen.screen === "task";
  }

  /** @param {AppEvent} event */
  #receive(event) {
    if (event.event === "shortcut") this.#stage.shortcutPressed(event.shortcut);
    if (event.event !== "stage") return;
    const screen = this.#view?.screen;
    const isShown = screen?.screen === "task" && screen.stage.id === event.stage?.id;
    if (isShown) this.#stage.stage = event.stage;
    else this.#refresh();
  }

  #refresh = oneAtATime(async () => {
    const problem = this.#inTask ? this.#panel.problem : this.#problem;
    const retry = () => {
      problem.clear();
      this.#refresh();
    };
    await this.#showReply(sessionApi.view).catch((error) => problem.show(error, retry));
  });

  /** @param {KioskCommand} command */
  async #command(command) {
    if (this.#busy) return;
    this.#setBusy(true);
    const words = WAITS[command.command];
    fill(this.#waiting, words && loading(words));
    this.#problem.clear();
    this.#panel.problem.clear();
    const wasInTask = this.#inTask;
    try {
      await this.#showReply(() => sessionApi.command(command));
    } catch (error) {
      await this.#showReply(sessionApi.view).catch(() => {});
      // If the time ran out just then, the next screen says all there is to say.
      if (this.#inTask) this.#panel.problem.show(error);
      else if (!wasInTask) this.#problem.show(error);
    }
    fill(this.#waiting);
    this.#setBusy(false);
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#busy = this.#card.disabled = this.#withdraw.disabled = this.#panel.busy = busy;
  }

  /** @param {() => Promise<KioskView>} ask */
  #showReply(ask) {
    const shown = this.#turn.then(ask).then((view) => this.#show(view));
    this.#turn = shown.catch(() => {});
    return shown;
  }

  /** @param {KioskView} view */
  #show(view) {
    const { screen } = view;
    const wasInTask = this.#inTask;
    this.#view = view;
    const task = screen.screen === "task" ? screen : null;
    const code = view.code && el("code", { class: "muted" }, view.code);
    fill(this.#title, el("b", { class: "clipped" }, view.name), code, ...sessionTags(view));
    this.#withdraw.hidden = screen.screen === "consent" || screen.screen === "closed";
    this.#bar.hidden = this.#between.hidden = this.#attention.inTask = task !== null;
    this.#stage.hidden = !task;
    if (task) this.#panel.begin(view, task);
    this.#stage.stage = task?.stage ?? null;
    if (task && !wasInTask) {
      for (const dialog of this.querySelectorAll("dialog")) dialog.close();
      this.#stage.enter();
    } else if (wasInTask && !task) {
      this.#help.close();
      this.#stage.leave();
    }

    const drawn = JSON.stringify(task ? null : screen);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    fill(this.#card, screenOf(view));
    // Not a button, so that a key meant for the screen before presses nothing.
    this.#card.querySelector("h1")?.focus();
  }

  /** @param {KeyboardEvent} event */
  #keyPressed(event) {
    if (!this.#inTask || this.querySelector("dialog[open]")) return;
    if (!isTyping(event)) handleKeys(event, { "?": () => this.#showHelp() });
    this.#stage.keyPressed(event);
  }

  #showHelp() {
    if (!this.#view) return;
    const keys = el("div", { class: "key-groups" }, keyList("On stage"));
    const clock = el("p", { class: "muted" }, "The clock is running.");
    fill(this.#helpText, clock, ...instructions(this.#view), keys);
    this.#stage.covered = true;
    focusUi();
    this.#help.showModal();
  }

  async #askToWithdraw() {
    if (await this.#confirm.ask(WITHDRAWAL)) this.#command({ command: "withdraw" });
  }

  #askForPassphrase() {
    this.#unlock.open(this.#view?.study ?? "", this.#view?.screen.screen === "break");
  }
}
customElements.define("ty-kiosk", Kiosk);
