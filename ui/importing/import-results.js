import { importsApi } from "../lib/api/importing.js";
import { el, fill, form } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { button, submitButton, textInput } from "../parts/controls.js";
import { loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { importsTable, whatWasRead } from "./import-views.js";

/** @import { Imported, ImportEntry } from "../generated/api.js" */

const MAX_MEGABYTES = 64;

/** Imports results, and lists and removes imports. It fires `imported` when either changes them. */
export class ImportResults extends HTMLElement {
  #file = el("input", { type: "file", hidden: true, onchange: () => this.#addFile() });
  #path = textInput({
    name: "path",
    required: true,
    placeholder: "Or the path of a BrowserGym folder",
    "aria-label": "Path of a table or a BrowserGym folder",
  });
  #tied = el("input", { type: "checkbox", name: "tied" });
  #choices = el("fieldset", { class: "cluster" });
  #outcome = el("div", { class: "import-outcome", role: "status" });
  #list = el("div", { class: "import-list" });
  #problem = new ProblemNote();
  #confirm = new ConfirmDialog();

  connectedCallback() {
    const addPath = () => this.#add((tied) => importsApi.addPath(this.#path.value.trim(), tied));
    const tieHelp = "Checks each task's id, and sets the results beside attempts made here.";
    fill(
      this.#choices,
      button("Choose a table…", () => this.#file.click(), { icon: "file" }),
      form(addPath, { class: "cluster" }, this.#path, submitButton("Import", "")),
      el("label", { class: "toggle", title: tieHelp }, this.#tied, "Tasks are of the open suite"),
      this.#file,
    );
    const about =
      "A CSV or JSON Lines table with the columns actor, kind (human or agent), task and passed, and optionally template and seconds.";
    fill(
      this,
      el("link", { rel: "stylesheet", href: "/importing/importing.css" }),
      el("header", {}, el("h2", {}, "Results from elsewhere"), el("p", { class: "muted" }, about)),
      this.#choices,
      this.#problem,
      this.#outcome,
      this.#list,
      this.#confirm,
    );
    this.#load();
  }

  /** @returns {Promise<unknown>} */
  #load() {
    return this.#problem.guard(
      () => this.#showList(),
      () => this.#load(),
    );
  }

  async #showList() {
    const entries = await importsApi.list();
    fill(this.#list, entries.length > 0 && importsTable(entries, (entry) => this.#remove(entry)));
  }

  async #addFile() {
    const file = this.#file.files?.[0];
    if (!file) return;
    await this.#add((tied) => {
      if (file.size <= MAX_MEGABYTES * 2 ** 20) return importsApi.addFile(file, tied);
      throw new Error(`${file.name} is larger than ${MAX_MEGABYTES} MB. Split it.`);
    });
    // So that the same file can be chosen again, once it is mended.
    this.#file.value = "";
  }

  /** @param {(tied: boolean) => Promise<Imported[]>} send */
  async #add(send) {
    const focused = document.activeElement;
    this.#choices.disabled = true;
    fill(this.#outcome, loading("Reading…"));
    /** @type {Imported[]} */
    let read = [];
    await this.#problem.guard(async () => {
      read = await send(this.#tied.checked);
      if (read.some(({ added }) => added)) await this.#changed();
    });
    fill(this.#outcome, ...read.map(whatWasRead));
    this.#choices.disabled = false;
    if (focused instanceof HTMLElement) focused.focus();
  }

  /** @param {ImportEntry} entry */
  async #remove({ id, source, n }) {
    const text = `Reports will no longer count its ${counted(n, "result")}. The original is left as it is.`;
    const title = `Remove ${source}?`;
    if (!(await this.#confirm.ask({ title, text, yes: "Remove", look: "danger" }))) return;
    await this.#problem.guard(async () => {
      await importsApi.remove(id);
      fill(this.#outcome, el("p", {}, `Removed ${source}.`));
      await this.#changed();
      this.#choices.querySelector("button")?.focus();
    });
  }

  #changed() {
    this.dispatchEvent(new CustomEvent("imported", { bubbles: true }));
    return this.#showList();
  }
}
customElements.define("ty-import-results", ImportResults);
