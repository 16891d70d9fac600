import { sitesApi } from "../lib/api/sites.js";
import { messageOf } from "../lib/api.js";
import { el, fill, form, setText } from "../lib/dom.js";
import { focusSite, focusUi, placeSite } from "../lib/window.js";
import { iconButton, textInput } from "../parts/controls.js";

/** @import { Browse, LoginRecording } from "../generated/api.js" */

/** As on the stage: in fortieths, the usual viewports come to whole pixels. */
const SCALE_STEPS = 40;

/** A browser's few controls for a login, around the area that the window fills with the site. */
export class LoginFrame extends HTMLElement {
  /** @type {LoginRecording | null} */
  #recording = null;
  #placed = "null";
  #back = iconButton("back", "Back", () => this.#browse({ command: "back" }));
  #address = textInput({ class: "address", "aria-label": "Address", onmousedown: focusUi });
  #area = el("div", { class: "site-area" });
  #notice = el("footer", { class: "clipped", role: "status" });
  #frame = el("div", { class: "login-browser" });
  #resizes = new ResizeObserver(() => this.#place());
  /** The site would paint over a dialog. */
  #dialogs = new MutationObserver(() => this.#place());

  connectedCallback() {
    const go = () => this.#browse({ command: "goto", address: this.#address.value });
    const reload = iconButton("reload", "Reload", () => this.#browse({ command: "reload" }));
    const toolbar = el(
      "div",
      { class: "toolbar" },
      this.#back,
      reload,
      form(go, {}, this.#address),
    );
    fill(this.#frame, toolbar, this.#area, this.#notice);
    fill(this, this.#frame);
    this.#resizes.observe(this);
    this.#dialogs.observe(document.body, { subtree: true, attributeFilter: ["open"] });
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    this.#dialogs.disconnect();
  }

  /** @param {LoginRecording | null} recording */
  set recording(recording) {
    const before = this.#recording;
    this.#recording = recording;
    if (recording && recording.url !== before?.url) this.#address.value = recording.url;
    if (recording?.notice !== before?.notice) setText(this.#notice, recording?.notice ?? "");
    this.#back.disabled = !recording?.can_go_back;
    this.#place().then(recording && !before ? focusSite : undefined);
  }

  async #place() {
    const viewport = this.#recording?.viewport;
    let area = null;
    if (viewport && this.clientWidth > 0) {
      const chrome = this.#frame.offsetHeight - this.#area.offsetHeight;
      const room = [this.clientWidth - 2, this.clientHeight - chrome];
      const fits = Math.min(1, room[0] / viewport.width, room[1] / viewport.height);
      const scale = Math.max(0.25, Math.floor(fits * SCALE_STEPS + 1e-9) / SCALE_STEPS);
      const [width, height] = [viewport.width, viewport.height].map((it) => Math.round(it * scale));
      this.style.setProperty("--site-width", `${width}px`);
      this.style.setProperty("--site-height", `${height}px`);
      const { x, y } = this.#area.getBoundingClientRect();
      const isCovered = document.querySelector("dialog[open]") !== null;
      area = isCovered ? null : { x: Math.round(x), y: Math.round(y), width, height };
    }
    if (JSON.stringify(area) === this.#placed) return;
    this.#placed = JSON.stringify(area);
    await placeSite(area);
  }

  /** @param {Browse} command */
  async #browse(command) {
    this.ariaBusy = "true";
    const browsed = await sitesApi.browseLogin(command).catch((it) => ({ error: messageOf(it) }));
    setText(this.#notice, browsed.error ?? "");
    if (!browsed.error) {
      this.#address.value = this.#recording?.url ?? "";
      await focusSite();
    }
    this.ariaBusy = "false";
  }
}
customElements.define("ty-login-frame", LoginFrame);
