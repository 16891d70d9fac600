import { draftsApi } from "../lib/api/drafts.js";
import { el, fill, form, syncList } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { oneAtATime } from "../lib/pace.js";
import { draftLink } from "../lib/route.js";
import { ConfirmDialog } from "../parts/confirm-dialog.js";
import { field, iconButton, submitButton, textInput } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { loading, openableRow, table, tag } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";
import { hint, siteTitle } from "./pieces.js";
import { SAVINGS } from "./progress.js";
import { SuiteTable } from "./proof/suite-table.js";

/** @import { AuthorSite, DamagedDraft, DraftOrigin, DraftSummary } from "../generated/api.js" */

/** @type {[string, string][]} */
const COLUMNS = [
  ["Draft", ""],
  ["Sites", "draft-narrow"],
  ["File", "draft-narrow"],
  ["Edited", "draft-narrow"],
  ["", "draft-tools"],
];

/** The ways to begin, the work under way, and the suite. */
export class DraftList extends HTMLElement {
  #opening = false;
  #sites = el("div", { class: "cluster new-task" });
  #unready = el("div", { class: "cluster new-task" });
  #file = textInput({ name: "file", required: true, placeholder: "~/tasks/shop/refund.toml" });
  #waiting = el("div");
  #openProblem = new ProblemNote();
  #rows = el("tbody");
  #drafts = el(
    "section",
    { class: "bench-group", hidden: true },
    el("h2", {}, "Drafts"),
    el("div", { class: "sheet" }, table(COLUMNS, this.#rows)),
  );
  #problem = new ProblemNote();
  #suite = new SuiteTable();
  #confirm = new ConfirmDialog();

  constructor() {
    super();
    const openFile = () => this.open({ from: "file", path: this.#file.value.trim() });
    const ownSite = el("a", { href: "#/sites?new" }, "Add your own application");
    const begin = el(
      "section",
      { class: "card author-begin" },
      el(
        "div",
        { class: "bench-group" },
        el("h2", {}, "New task"),
        this.#sites,
        this.#unready,
        ownSite,
      ),
      el(
        "div",
        { class: "bench-group" },
        el("h2", {}, "Open a task"),
        form(
          openFile,
          { class: "path-row" },
          field("Its file", this.#file),
          submitButton("Open", ""),
        ),
        hint("Any task on the Tasks page can be opened as a copy, too."),
      ),
    );
    const about = "Do a task once, pick its checks from what changed, and have it proven.";
    const head = el("header", {}, el("h1", {}, "Author"), el("p", { class: "muted" }, about));
    const parts = [head, begin, this.#waiting, this.#openProblem, this.#problem, this.#drafts];
    this.append(el("div", { class: "stack" }, ...parts, this.#suite), this.#confirm);
  }

  connectedCallback() {
    this.classList.add("scrolling-page");
  }

  refresh() {
    this.#readDrafts();
    this.#suite.refresh();
  }

  readSites = oneAtATime(async () => {
    const read = async () => {
      const { sites } = await draftsApi.choices();
      const draw = (/** @type {AuthorSite} */ site) => this.#siteButton(site);
      for (const [parent, ready] of /** @type {const} */ ([
        [this.#sites, true],
        [this.#unready, false],
      ])) {
        syncList(
          parent,
          sites.filter((site) => site.ready === ready),
          ({ name }) => name,
          draw,
        );
      }
    };
    await read().catch((error) => this.#openProblem.show(error, () => this.readSites()));
  });

  leave() {
    this.#suite.leave();
  }

  focusNewTask() {
    this.#sites.querySelector("button")?.focus();
  }

  /** @param {DraftOrigin} origin @param {boolean} [instead] The draft takes this page's place in the history. */
  async open(origin, instead = false) {
    if (this.#opening) return;
    this.#opening = true;
    fill(this.#waiting, loading("Opening…"));
    const open = async () => {
      const link = draftLink((await draftsApi.begin(origin)).id);
      if (this.offsetParent) location[instead ? "replace" : "assign"](link);
    };
    this.#waiting.scrollIntoView({ block: "nearest" });
    await this.#openProblem.guard(open, () => this.open(origin));
    fill(this.#waiting);
    this.#opening = false;
  }

  #readDrafts = oneAtATime(async () => {
    const read = async () => {
      const { drafts, damaged } = await draftsApi.list();
      // A saved one is its file, which the suite lists.
      const all = [...damaged, ...drafts.filter(({ saving }) => saving !== "saved")];
      syncList(
        this.#rows,
        all,
        ({ id }) => id,
        (draft) => this.#row(draft),
      );
      this.#drafts.hidden = all.length === 0;
    };
    await this.#problem.guard(read, () => this.#readDrafts());
  });

  /** @param {AuthorSite} site */
  #siteButton(site) {
    const { name, ready } = site;
    const attributes = {
      type: "button",
      class: ready ? "button" : "button quiet",
      "data-site": name,
      title: !ready && `${name} is not set up yet`,
      onclick: () => this.open({ from: "blank", sites: [name] }),
    };
    return el("button", attributes, ready && icon("plus"), siteTitle(site));
  }

  /** @param {DraftSummary | DamagedDraft} draft */
  #row(draft) {
    const name = "name" in draft ? draft.name : "the damaged draft";
    const discard = iconButton("remove", `Discard ${name}`, () => this.#discard(draft, name));
    if ("problem" in draft) {
      const words = hint(`This draft cannot be read: ${draft.problem} It is in \`${draft.path}\`.`);
      return el("tr", {}, el("td", { colspan: 4 }, words), el("td", {}, discard));
    }
    const { id, intent, sites, kind, saving, path, edited_at_ms } = draft;
    const opener = el("a", { class: "row-opener", href: draftLink(id) }, intent || "No intent yet");
    const about = el("div", { class: "row-note" }, el("code", {}, name), kind && tag(kind));
    const state = tag(SAVINGS[saving].words);
    state.classList.toggle("caution", saving === "conflict" || saving === "gone");
    return openableRow(
      { "data-draft": id },
      el("td", {}, opener, about),
      el("td", { class: "muted" }, sites.join(", ")),
      el("td", { title: path }, state),
      el("td", { class: "muted" }, moment(edited_at_ms)),
      el("td", {}, discard),
    );
  }

  /** @param {DraftSummary | DamagedDraft} draft @param {string} name */
  async #discard(draft, name) {
    const text = "What it has that is not saved is lost. A file that was saved stays as it is.";
    const question = { title: `Discard ${name}?`, text, yes: "Discard" };
    if (!(await this.#confirm.ask({ ...question, look: "danger" }))) return;
    await this.#openProblem.guard(() => draftsApi.discard(draft.id));
    this.refresh();
  }
}
customElements.define("ty-draft-list", DraftList);
