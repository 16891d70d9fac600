import { api } from "../lib/api.js";
import { el, fill, form, syncList } from "../lib/dom.js";
import { suiteTitle } from "../lib/format.js";
import { request } from "../lib/requests.js";
import { button, field, submitButton, textInput } from "../parts/controls.js";
import { loading, modal } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { SiteCard, Status } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

const VERIFIED = "webarena-verified";
const HARD = "webarena-verified-hard";

/** Chooses the suite that the task list and the agent API serve. */
export class SuiteDialog extends HTMLElement {
  #seed = textInput({
    name: "seed",
    inputmode: "numeric",
    pattern: "[0-9]+",
    title: "A whole number",
    required: true,
  });
  #path = textInput({ name: "path", required: true, placeholder: "/path/to/tasks.json" });
  #file = el("input", { type: "file", hidden: true, onchange: () => this.#openFile() });
  #webarena = el("div");
  #verified = el("div", { class: "cluster" });
  /** @type {SiteCard[]} */
  #packs = [];
  /** @type {string[]} */
  #sources = [];
  #packSuites = el("div", { class: "cluster suite-packs" });
  #recent = el("div", { class: "cluster" });
  #choices = el("fieldset");
  #progress = el("div");
  #problem = new ProblemNote();
  #dialog = modal("Choose a suite", this.#choices, this.#progress, this.#problem);

  connectedCallback() {
    const openBuiltin = () => this.#openSource("builtin");
    const openPath = () => this.#openSource(this.#path.value.trim());
    fill(
      this.#choices,
      choice(
        "Built-in suite",
        "Tiltyard's own tasks and sites, with nothing to set up. Each seed gives another world, with other answers.",
        form(
          openBuiltin,
          { class: "cluster" },
          field("Seed", this.#seed),
          submitButton("Open", ""),
        ),
      ),
      choice(
        "Real applications",
        "They run in Docker. Their tasks use the seed above.",
        this.#packSuites,
      ),
      choice(
        "WebArena",
        "The official tasks, from WebArena's repository. They need its sites, started or attached.",
        this.#webarena,
      ),
      choice(
        "WebArena-Verified",
        "The same sites, with rewritten tasks that are scored by a JSON response and the requests.",
        this.#verified,
      ),
      choice(
        "Your own",
        "A task file in WebArena's or WebArena-Verified's format, or a folder of templates.",
        button("Open a file…", () => this.#file.click(), { icon: "file" }),
      ),
      form(openPath, { class: "cluster" }, field("Path", this.#path), submitButton("Open", "")),
      this.#recent,
      this.#file,
    );
    fill(this, this.#dialog);
  }

  /** @param {SiteCard[]} packs */
  set packs(packs) {
    this.#packs = packs.filter((pack) => pack.has_tasks);
    this.#showSources();
  }

  /** @param {Status} status */
  open({ suite, sources }) {
    this.#seed.value = suite.seed ?? "0";
    this.#sources = sources;
    fill(this.#webarena, this.#openOrDownload("webarena", api.fetchWebarena));
    fill(
      this.#verified,
      this.#openOrDownload(VERIFIED, api.fetchVerified),
      sources.includes(HARD) && button("Hard subset", () => this.#openSource(HARD)),
    );
    this.#showSources();
    this.#problem.clear();
    this.#dialog.showModal();
  }

  /** @param {string} source @param {() => Promise<Status>} fetchTasks */
  #openOrDownload(source, fetchTasks) {
    const download = () => this.#switch(`Downloading ${suiteTitle(source)}'s tasks…`, fetchTasks);
    return this.#sources.includes(source)
      ? button("Open", () => this.#openSource(source))
      : button("Download", download, { icon: "download" });
  }

  #showSources() {
    syncList(
      this.#packSuites,
      this.#packs.map(({ name, title }) => ({ name, title })),
      ({ name }) => name,
      ({ name, title }) => button(title, () => this.#openSource(name)),
    );
    const offered = ["builtin", "webarena", VERIFIED, HARD, ...this.#packs.map(({ name }) => name)];
    const recent = this.#sources
      .filter((source) => !offered.includes(source))
      .map((source) =>
        button(suiteTitle(source), () => this.#openSource(source), { icon: "file", title: source }),
      );
    fill(this.#recent, recent.length > 0 && el("span", { class: "muted" }, "Recent"), ...recent);
  }

  /** @param {string} source */
  #openSource(source) {
    const seed = this.#seed.value.trim() || "0";
    return this.#switch(`Opening ${suiteTitle(source)}…`, () => api.openSuite({ source, seed }));
  }

  async #openFile() {
    const file = this.#file.files?.[0];
    if (file) await this.#switch(`Reading ${file.name}…`, () => api.openSuiteFile(file));
    // Otherwise choosing the same file again, once it is mended, would not count as a change.
    this.#file.value = "";
  }

  /** @param {string} doing @param {() => Promise<Status>} open */
  async #switch(doing, open) {
    const focused = document.activeElement;
    this.#choices.disabled = true;
    this.#problem.clear();
    fill(this.#progress, loading(doing));
    await this.#problem.guard(async () => {
      const status = await open();
      this.#dialog.close();
      request(this, "status", status);
    });
    fill(this.#progress);
    this.#choices.disabled = false;
    if (this.#dialog.open && focused instanceof HTMLElement) focused.focus();
  }
}
customElements.define("ty-suite-dialog", SuiteDialog);

/** @param {string} title @param {string} text @param {Child} control */
function choice(title, text, control) {
  const words = el("div", {}, el("h3", {}, title), el("p", { class: "muted" }, text));
  return el("section", {}, words, control);
}
