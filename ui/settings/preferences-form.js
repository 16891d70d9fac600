import { api } from "../lib/api.js";
import { el, fill, form } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { field, submitButton, textInput } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";
import { setting } from "./setting.js";

/** @import { Preferences, Status } from "../generated/api.js" */

/** The settings that the server keeps. Edits stay in the form until they are saved. */
export class PreferencesForm extends HTMLElement {
  #edited = false;
  #person = textInput({ name: "person", required: true, "aria-label": "Your name" });
  #width = el("input", { type: "number", name: "width", required: true, min: 1 });
  #height = el("input", { type: "number", name: "height", required: true, min: 1 });
  #sites = el("div", { class: "site-addresses" });
  #state = el("span", { class: "muted", role: "status" });
  #save = submitButton("Save");
  #problem = new ProblemNote();

  connectedCallback() {
    const size = [field("Width", this.#width), field("Height", this.#height)];
    const parts = [
      setting("person", "Your name", "Your attempts are recorded under it.", this.#person),
      setting(
        "viewport",
        "Viewport",
        "The size that a site sees, in CSS pixels. A smaller window scales it down.",
        el("div", { class: "cluster" }, ...size),
      ),
      setting(
        "sites",
        "Attached sites",
        "The addresses of running sites that WebArena's tasks name. Tasks use them in place of container sites. Attempts share their state, unless `--reset` says how to restore it.",
        this.#sites,
      ),
      el("footer", {}, this.#problem, el("div", { class: "cluster" }, this.#state, this.#save)),
    ];
    const attributes = { class: "card", oninput: () => this.#setEdited(true, "Not saved yet") };
    fill(
      this,
      form(() => this.#submit(), attributes, ...parts),
    );
  }

  /** @param {Status} status */
  set status({ settings, attachable_sites }) {
    if (this.#edited) return;
    this.#person.value = settings.person;
    this.#width.valueAsNumber = settings.viewport.width;
    this.#height.valueAsNumber = settings.viewport.height;
    const addresses = new Map(Object.entries(settings.sites));
    const inputs = new Map([...this.#sites.querySelectorAll("input")].map((i) => [i.name, i]));
    for (const name of new Set([...attachable_sites, ...addresses.keys()])) {
      const input = inputs.get(name) ?? textInput({ name, placeholder: "http://host:port" });
      input.value = addresses.get(name) ?? "";
      if (!inputs.has(name)) this.#sites.append(field(name, input));
    }
  }

  /** @param {boolean} edited @param {string} words */
  #setEdited(edited, words) {
    this.#edited = edited;
    this.toggleAttribute("data-edited", edited);
    this.#state.textContent = words;
  }

  /** @returns {Preferences} */
  #read() {
    const sites = [...this.#sites.querySelectorAll("input")]
      .map((input) => [input.name, input.value.trim()])
      .filter(([, address]) => address);
    return {
      person: this.#person.value.trim(),
      viewport: { width: this.#width.valueAsNumber, height: this.#height.valueAsNumber },
      sites: Object.fromEntries(sites),
    };
  }

  #submit() {
    return this.#problem.guard(async () => {
      const sent = this.#read();
      const status = await api.saveSettings(sent);
      if (JSON.stringify(sent) === JSON.stringify(this.#read())) this.#setEdited(false, "Saved");
      request(this, "status", status);
    });
  }
}
customElements.define("ty-preferences-form", PreferencesForm);
