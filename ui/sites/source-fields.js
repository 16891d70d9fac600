import { el, fill, setText } from "../lib/dom.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { field, textInput } from "../parts/controls.js";

/** @import { SiteDraftRequest, SiteSource } from "../generated/api.js" */

const SOURCES = {
  compose: {
    label: "Path of the file, or of its folder",
    example: "~/projects/notes/compose.yaml",
    about:
      "Every attempt gets a clean copy of all its services. Passwords in its .env stay out of the pack.",
    look: "Start it once, to read its first page. This may pull and build images.",
  },
  image: {
    label: "Image",
    example: "notes:1.4",
    about: "Every attempt gets a clean container of its own.",
    look: "Start it once, to read its first page. This may pull the image.",
  },
  url: {
    label: "Address",
    example: "http://localhost:3000",
    about:
      "Tiltyard does not start or reset it, so attempts see and keep each other's changes. Use a test instance: agents can do there all that its account can.",
    look: "Visit it, to read its first page.",
  },
};

/** What a pack is drafted from. */
export class SourceFields extends HTMLElement {
  #kind = new ChoiceSwitch(
    "What you have",
    { compose: "A Compose file", image: "An image", url: "A running application" },
    () => this.#arrange(),
  );
  #about = el("p", { class: "muted" });
  #source = textInput({ name: "source", required: true, oninput: () => this.#suggestName() });
  #sourceField = field("", this.#source);
  #name = textInput({ name: "name", required: true, maxlength: 40, placeholder: "notes" });
  #suggested = "";
  #service = textInput({ name: "service", placeholder: "Guessed" });
  #profiles = textInput({ name: "profiles", placeholder: "None" });
  #port = textInput({ name: "port", type: "number", min: 1, max: 65535, placeholder: "Guessed" });
  #ofCompose = [field("Service of the site", this.#service), field("Profiles", this.#profiles)];
  #portField = field("Port in its container", this.#port);
  #look = el("input", { type: "checkbox", name: "look", checked: true });
  #lookWords = el("span");

  connectedCallback() {
    fill(
      this,
      this.#kind,
      this.#about,
      el("div", { class: "source-row" }, this.#sourceField, field("Name in tasks", this.#name)),
      el("div", { class: "source-choices" }, ...this.#ofCompose, this.#portField),
      el("label", { class: "source-look" }, this.#look, this.#lookWords),
    );
    this.#kind.value ||= "compose";
    this.#arrange();
  }

  focus() {
    this.#source.focus();
  }

  clear() {
    for (const input of [this.#source, this.#name, this.#service, this.#profiles, this.#port]) {
      input.value = "";
    }
  }

  /** @returns {SiteDraftRequest} */
  get request() {
    const from = this.#from();
    const typed = this.#source.value.trim();
    const profiles = this.#profiles.value.split(/[\s,]+/).filter(Boolean);
    /** @type {Record<SiteSource["from"], SiteSource>} */
    const sources = {
      compose: { from: "compose", path: typed, profiles },
      image: { from: "image", image: typed },
      url: { from: "url", url: typed },
    };
    return {
      name: this.#name.value.trim(),
      source: sources[from],
      service: (from === "compose" && this.#service.value.trim()) || null,
      port: (from !== "url" && Number(this.#port.value)) || null,
      look: this.#look.checked,
    };
  }

  #from() {
    return /** @type {SiteSource["from"]} */ (this.#kind.value);
  }

  #arrange() {
    const from = this.#from();
    const { label, example, about, look } = SOURCES[from];
    this.#sourceField.firstElementChild?.replaceChildren(label);
    this.#source.placeholder = example;
    setText(this.#about, about);
    setText(this.#lookWords, look);
    for (const choice of this.#ofCompose) choice.hidden = from !== "compose";
    this.#portField.hidden = from === "url";
    this.#suggestName();
  }

  /** The project's folder, the image or the host, until the user gives a name. */
  #suggestName() {
    if (this.#name.value && this.#name.value !== this.#suggested) return;
    const typed = this.#source.value.trim().toLowerCase();
    const stem = {
      compose: /([^/]+)\/?$/.exec(typed.replace(/[^/]*\.ya?ml["']?$/, "")),
      image: /([^/:@]+)(?:[:@][^/]*)?$/.exec(typed),
      url: /^(?:\w+:\/\/)?(?:www\.)?(?!localhost|https?\b)([a-z][\w-]*)(?![^/]*@)/.exec(typed),
    }[this.#from()]?.[1];
    this.#suggested = (stem?.slice(0, 40).match(/[a-z0-9]+/g) ?? []).join("-");
    this.#name.value = this.#suggested;
  }
}
customElements.define("ty-source-fields", SourceFields);
