// The operator's form that locks the window for a participant.

import { sessionApi } from "../lib/api/session.js";
import { el, fill, form } from "../lib/dom.js";
import { field, submitButton, textInput } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { Page } from "../shell/page.js";
import { passphraseInput, scriptedTag } from "./pieces.js";

/** @import { CodeRole, HandoverForm, OpenCode } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */

/** @type {Record<CodeRole, string>} */
const ROLES = {
  participant: "Participants",
  spare: "Spares, for a seat that was left",
  pilot: "Pilots, who are never counted",
};

export class HandoverPage extends Page {
  #study = "";
  #problem = new ProblemNote();
  #body = el("div");
  #code = textInput({ name: "code", required: true, placeholder: "Such as P01-KXDM" });
  #passphrase = passphraseInput("passphrase");
  #again = passphraseInput("again");
  #templates = el("div", { class: "known-templates" });
  #names = textInput({ name: "names", placeholder: "Separated by commas" });
  #fields = el("fieldset", { class: "stack" });
  #progress = el("span");

  connectedCallback() {
    this.className = "scrolling-page";
    fill(this, el("div", { class: "session-column stack" }, this.#body, this.#problem));
  }

  /** @param {Route} route */
  enter({ id, query }) {
    this.#study = id;
    this.#code.value = query.get("code") ?? "";
    this.#names.value = "";
    this.#load();
  }

  leave() {
    this.#passphrase.value = this.#again.value = "";
  }

  async #load() {
    const study = this.#study;
    fill(this.#body, loading("Opening the study…"));
    const read = async () => {
      const details = await sessionApi.form(study).finally(() => fill(this.#body));
      if (study === this.#study) this.#show(details);
    };
    await this.#problem.guard(read, () => this.#load());
  }

  /** @param {HandoverForm} details */
  #show({ study, name, frozen, scripted, templates, codes }) {
    const tick = (/** @type {string} */ value) =>
      el("label", {}, el("input", { type: "checkbox", value }), el("code", {}, value));
    fill(this.#templates, ...templates.map(tick));
    const note = (/** @type {string} */ text) => el("p", { class: "muted" }, text);
    fill(
      this.#fields,
      field("Participant's code", this.#code),
      this.#codeList(codes),
      el(
        "div",
        { class: "field-pair" },
        field("Choose a passphrase", this.#passphrase),
        field("The same again", this.#again),
      ),
      note("At least 6 characters. You need it to unlock the window, even after a restart."),
      el(
        "details",
        {},
        el("summary", {}, "If this person has met or written some of the tasks"),
        note("Nobody is measured on a template that they know. Each gives way to another."),
        this.#templates,
        field("Other names or codes that they have used on this computer", this.#names),
      ),
      !frozen && note("The protocol is frozen when the first person who is no pilot consents."),
      el("div", { class: "cluster" }, submitButton("Lock the window and begin"), this.#progress),
    );
    fill(
      this.#body,
      el("a", { class: "way-back", href: `#/studies/${study}` }, icon("back"), name),
      el("div", { class: "cluster" }, el("h1", {}, "Start a session"), scripted && scriptedTag()),
      form(() => this.#handOver(study), { class: "card" }, this.#fields),
    );
    (this.#code.value ? this.#passphrase : this.#code).focus();
  }

  /** @param {OpenCode[]} codes */
  #codeList(codes) {
    const chip = (/** @type {OpenCode} */ { code, begun }) => {
      const onclick = () => {
        this.#code.value = code;
        this.#passphrase.focus();
      };
      const label = [el("code", {}, code), begun && "resume"];
      return el("button", { type: "button", class: "button", onclick }, ...label);
    };
    const groups = Object.entries(ROLES).map(([role, title]) => {
      const chips = codes.filter((code) => code.role === role).map(chip);
      const list = el("div", { class: "code-chips" }, ...chips);
      return chips.length > 0 && el("div", {}, el("h2", { class: "caption" }, title), list);
    });
    return el("details", {}, el("summary", {}, "Pick from the open codes"), ...groups);
  }

  /** @param {string} study */
  async #handOver(study) {
    if (this.#passphrase.value !== this.#again.value) {
      return this.#problem.show("The two passphrases differ.");
    }
    const ticked = [...this.#templates.querySelectorAll("input")].filter((box) => box.checked);
    const handover = {
      study,
      code: this.#code.value,
      passphrase: this.#passphrase.value,
      known_templates: ticked.map((box) => box.value),
      earlier_names: this.#names.value.split(",").filter((name) => name.trim()),
    };
    this.#fields.disabled = true;
    fill(this.#progress, loading("Opening the study's tasks…"));
    await this.#problem.guard(async () => {
      await sessionApi.handOver(handover);
      // The other pages hold verdicts, and a new document has none of them.
      location.reload();
    });
    fill(this.#progress);
    this.#fields.disabled = false;
    this.#problem.scrollIntoView({ block: "nearest" });
  }
}
customElements.define("ty-handover-page", HandoverPage);
