import { ACCESS, HostOffer } from "../author/hosts/host-offer.js";
import { sitesApi } from "../lib/api/sites.js";
import { el, fill, form, syncList } from "../lib/dom.js";
import { button, submitButton, textInput } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { SiteHost, SiteSetup, SiteVariable } from "../generated/api.js" */

const SOURCES = {
  environment: "Set in the environment",
  this_run: "Set until Tiltyard ends; put it in the environment to keep it",
  missing: "Not set",
};

/** The variables and the other hosts that a pack needs of its user. */
export class SiteNeeds extends HTMLElement {
  #variables = el("ul");
  #hosts = el("ul");
  #variablesPart = el(
    "section",
    {},
    el("h3", {}, "Secrets that it reads from the environment"),
    this.#variables,
  );
  #hostsPart = el("section", {}, el("h3", {}, "Other hosts"), this.#hosts);
  #problem = new ProblemNote();

  connectedCallback() {
    fill(this, this.#variablesPart, this.#hostsPart, this.#problem);
  }

  /** @param {SiteSetup | undefined} setup */
  set setup(setup) {
    const { variables = [], hosts = [] } = setup ?? {};
    this.#variablesPart.hidden = variables.length === 0;
    this.#hostsPart.hidden = hosts.length === 0;
    this.hidden = variables.length + hosts.length === 0;
    if (!setup) return;
    syncList(
      this.#variables,
      variables,
      ({ name }) => name,
      (it) => this.#variable(setup, it),
    );
    syncList(
      this.#hosts,
      hosts,
      ({ origin }) => origin,
      (it) => this.#host(setup, it),
    );
  }

  /** @param {SiteSetup} pack @param {SiteVariable} variable */
  #variable(pack, { name, source }) {
    const label = `Value of ${name}`;
    const value = textInput({ type: "password", required: true, "aria-label": label });
    const set = async () => {
      const setup = await sitesApi.setSecret(pack.name, { variable: name, value: value.value });
      value.value = "";
      this.setup = setup;
    };
    return el(
      "li",
      { "data-source": source },
      el("code", {}, name),
      el("span", { class: "muted spacer" }, SOURCES[source]),
      source !== "environment" &&
        form(() => this.#problem.guard(set), {}, value, submitButton("Set for this run", "")),
    );
  }

  /** @param {SiteSetup} pack @param {SiteHost} host */
  #host(pack, { origin, access }) {
    const remove = async () => {
      this.setup = await sitesApi.chooseHost(pack.name, { origin, access: null, extend: false });
    };
    const control = button("Remove", () => this.#problem.guard(remove), {
      look: "quiet",
      title: "Refuse it, and take it out of the pack",
    });
    control.ariaLabel = `Remove ${origin}`;
    // The page reads the pack again when it is told of the change.
    const name =
      access === "refused" ? new HostOffer(origin, [pack], () => {}) : el("code", {}, origin);
    const state = el("span", { class: "muted spacer" }, ACCESS[access]);
    return el("li", { "data-access": access }, name, state, control);
  }
}
customElements.define("ty-site-needs", SiteNeeds);
