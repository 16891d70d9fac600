// Lays the stage out, and keeps the window's site webview over the frame's site area.

import { el, fill } from "../lib/dom.js";
import { focusSite, focusUi, placeSite } from "../lib/window.js";
import { emptyState } from "../parts/pieces.js";
import { Page } from "../shell/page.js";
import { BrowserFrame } from "./browser-frame.js";
import { personHolds } from "./holder.js";
import { StagePanel } from "./stage-panel.js";

/** @import { AppShortcut, Stage } from "../generated/api.js" */
/** @import { Rect } from "../lib/window.js" */

/** @typedef {HTMLElement & {stage: Stage | null, keyPressed?(event: KeyboardEvent): void}} Panel */

/** In fortieths, the usual viewports come to whole pixels, so zooming leaves their size exact. */
const SCALE_STEPS = 40;
const SMALLEST_SCALE = 0.25;
const PANEL_WIDTH = { least: 296, most: 400 };
/** Around the frame and the panel, and between them. */
const GAP = 10;

export class StagePage extends Page {
  /** @type {Stage | null} */
  #stage = null;
  #covered = false;
  /** What the window was last told, and for which attempt. */
  #placed = JSON.stringify([null, null]);
  #frame = new BrowserFrame();
  #panel;
  #layout = el("div", { class: "stage", hidden: true }, this.#frame);
  #nothing = emptyState(
    "running",
    "Nothing is on stage",
    "The site shows here while you attempt a task or watch an agent.",
    el("a", { class: "button primary", href: "#/tasks" }, "Pick a task"),
  );
  #resizes = new ResizeObserver(() => this.#place());

  /** @param {Panel | null} [panel] What stands beside the site. */
  constructor(panel = new StagePanel()) {
    super();
    this.#panel = panel;
    if (panel) this.#layout.append(panel);
  }

  connectedCallback() {
    this.#nothing.hidden = true;
    this.style.setProperty("--stage-gap", `${GAP}px`);
    fill(this, this.#layout, this.#nothing);
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
  }

  /** @param {Stage | null} stage */
  set stage(stage) {
    const running = stage && !stage.ended ? stage : null;
    this.#stage = running;
    this.#layout.hidden = !running;
    this.#nothing.hidden = stage !== null;
    if (this.#panel) this.#panel.stage = running;
    if (running) this.#frame.stage = running;
    this.#place();
  }

  /** A modal is open, which the site would paint over. @param {boolean} covered */
  set covered(covered) {
    this.#covered = covered;
    this.#place();
  }

  async enter() {
    await this.#place();
    if (this.#stage && personHolds(this.#stage) && !this.#stage.browser.dialog) focusSite();
  }

  leave() {
    this.#place();
    focusUi();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!this.#stage) return;
    this.#frame.keyPressed(event);
    this.#panel?.keyPressed?.(event);
  }

  /** @param {AppShortcut} shortcut */
  shortcutPressed(shortcut) {
    if (shortcut === "find") this.#frame.openFind();
    else this.#frame.editAddress();
  }

  async #place() {
    const stage = this.hidden ? null : this.#stage;
    const fitted = stage && this.#fit(stage);
    const area = this.#covered || stage?.browser.dialog ? null : fitted;
    const placed = JSON.stringify([stage?.id, area]);
    if (placed === this.#placed) return;
    this.#placed = placed;
    await placeSite(area);
  }

  /** Gives the site the largest scale that leaves room for the panel. @param {Stage} stage @returns {Rect} */
  #fit({ viewport }) {
    const frame = this.#frame;
    const [gaps, leastPanel] = this.#panel ? [3 * GAP, PANEL_WIDTH.least] : [2 * GAP, 0];
    const roomWidth = this.clientWidth - gaps - (frame.offsetWidth - frame.siteArea.offsetWidth);
    const roomHeight =
      this.clientHeight - 2 * GAP - (frame.offsetHeight - frame.siteArea.offsetHeight);
    const fits = Math.min(
      1,
      (roomWidth - leastPanel) / viewport.width,
      roomHeight / viewport.height,
    );
    const scale = Math.max(SMALLEST_SCALE, Math.floor(fits * SCALE_STEPS + 1e-9) / SCALE_STEPS);
    const width = Math.round(viewport.width * scale);
    const height = Math.round(viewport.height * scale);
    const panelWidth = Math.max(PANEL_WIDTH.least, Math.min(PANEL_WIDTH.most, roomWidth - width));

    frame.scale = scale;
    this.style.setProperty("--site-width", `${width}px`);
    this.style.setProperty("--site-height", `${height}px`);
    this.style.setProperty("--panel-width", `${panelWidth}px`);
    const { x, y } = frame.siteArea.getBoundingClientRect();
    return { x: Math.round(x), y: Math.round(y), width, height };
  }
}
customElements.define("ty-stage-page", StagePage);
