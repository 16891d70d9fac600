import { chooseTheme, chosenTheme, THEMES } from "../lib/choices.js";
import { el, fill } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { insideWindow } from "../lib/window.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { button } from "../parts/controls.js";
import { Page } from "../shell/page.js";
import { AgentAccessNote, copyable } from "./agent-access.js";
import { BriefingSwitch } from "./briefing-switch.js";
import { PreferencesForm } from "./preferences-form.js";
import { ReferenceForm } from "./reference-form.js";
import { setting } from "./setting.js";

/** @import { Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

/** A locked keyring can keep the agent's settings waiting. */
const LOADING_PATIENCE_MS = 3000;

export class SettingsPage extends Page {
  #hasWindow = false;
  #version = el("span", { class: "muted" });
  #preferences = new PreferencesForm();
  #reference = new ReferenceForm();
  #theme = new ChoiceSwitch("Theme", THEMES, chooseTheme);
  #folder = el("div");
  #briefing = new BriefingSwitch();
  #agent = new AgentAccessNote();

  connectedCallback() {
    const restart = () => request(this, "tour", "restart");
    const tour = insideWindow && button("Take the tour", restart, { icon: "play", look: "quiet" });
    const heading = [
      el("h1", {}, "Settings"),
      el("span", { class: "spacer" }),
      tour,
      this.#version,
    ];
    const parts = [
      el("header", { class: "cluster" }, ...heading),
      this.#preferences,
      this.#reference,
      el(
        "div",
        { class: "card" },
        setting("theme", "Theme", "For Tiltyard's own pages.", this.#theme),
        setting("data", "Data", "Every attempt is stored here, on this machine.", this.#folder),
        setting(
          "impossible",
          "Impossible tasks",
          "This applies to runs that begin from now on. Each run records whether its agent was told.",
          this.#briefing,
        ),
        setting(
          "agent",
          "Connect an agent",
          "Any program can attempt these tasks over HTTP. Its token cannot read checks or solutions. The API is described at /openapi.json.",
          this.#agent,
        ),
      ),
    ];
    this.classList.add("scrolling-page");
    fill(this, el("div", { class: "stack" }, ...parts));
  }

  /** @param {Status} status */
  statusChanged(status) {
    this.#hasWindow = status.window;
    this.#version.textContent = `Tiltyard ${status.version}`;
    this.#preferences.status = status;
    fill(this.#folder, copyable("Folder", status.data_folder));
  }

  unsaved() {
    return this.querySelector("[data-edited]") ? "Your changes in Settings are not saved." : "";
  }

  /** @param {Route} route */
  async enter({ id }) {
    this.#theme.value = chosenTheme();
    // It comes last, so it moves nothing.
    this.#agent.load(this.#hasWindow);
    const loads = [this.#briefing.load(), this.#reference.load()];
    // What loads takes room, and would move a control from under the mouse.
    this.style.visibility = "hidden";
    const patience = new Promise((resolve) => setTimeout(resolve, LOADING_PATIENCE_MS));
    await Promise.race([Promise.all(loads), patience]);
    this.style.visibility = "";
    const subject = this.querySelector(`[data-setting="${CSS.escape(id)}"]`);
    this.scrollTop = 0;
    subject?.scrollIntoView();
    subject?.querySelector("input")?.focus();
  }
}
customElements.define("ty-settings-page", SettingsPage);
