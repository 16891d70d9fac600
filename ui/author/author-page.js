import { draftsApi } from "../lib/api/drafts.js";
import { takeLink } from "../lib/api/take.js";
import { messageOf } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { handleKeys, isTyping } from "../lib/keys.js";
import { draftLink } from "../lib/route.js";
import { focusUi, insideWindow } from "../lib/window.js";
import { emptyState, loading } from "../parts/pieces.js";
import { Page } from "../shell/page.js";
import { StagePage } from "../stage/stage-page.js";
import { DraftEditor } from "./draft-editor.js";
import { DraftList } from "./draft-list.js";

/** @import { AppShortcut, DraftOrigin, Stage, Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "../shell/command-dialog.js" */

/** The drafts at `#/author`, and one of them at `#/author/ID`, beside the site during its take. */
export class AuthorPage extends Page {
  #canTake = false;
  /** The draft that is showing, or being read. */
  #id = "";
  /** Another draft's stays while it holds text that could not be sent. @type {Map<string, DraftEditor>} */
  #editors = new Map();
  /** @type {Stage | null} */
  #take = null;
  /** The take whose site has been given the keys. That happens once. */
  #focused = "";
  #shellCovers = false;
  #list = new DraftList();
  #site = new StagePage(null);
  #state = el("div", { class: "author-state" });
  #desk = el("div", { class: "author-desk" }, this.#site, this.#state);

  connectedCallback() {
    this.#site.hidden = true;
    fill(this, this.#list, this.#desk);
    const dialogs = { subtree: true, childList: true, attributeFilter: ["open"] };
    new MutationObserver(() => this.#cover()).observe(this.#desk, dialogs);
    // An editor of the user's own may have changed a file meanwhile.
    addEventListener("focus", () => this.hidden || this.authorChanged());
  }

  /** @param {Status} status */
  statusChanged(status) {
    this.#canTake = status.window && insideWindow;
  }

  /** @param {Stage | null} take Of any draft. */
  set take(take) {
    this.#take = take;
    this.#showSite();
  }

  /** A modal of the shell's is open. @param {boolean} covered */
  set covered(covered) {
    this.#shellCovers = covered;
    this.#cover();
  }

  /** @param {Route} route */
  enter({ id, query }) {
    if (id !== this.#id) this.leave();
    this.#id = id;
    this.#list.hidden = id !== "";
    this.#desk.hidden = id === "";
    this.#showSite();
    if (id) return void this.#openEditor(id, query.get("step"));
    this.#list.readSites().then(() => query.has("new") && this.#list.focusNewTask());
    this.#list.refresh();
    const origin = originIn(query);
    if (!origin) return;
    // So that a reload, or going back, makes no second copy.
    history.replaceState(null, "", "#/author");
    this.#list.open(origin, true);
  }

  leave() {
    for (const dialog of this.querySelectorAll("dialog")) dialog.close();
    this.#list.leave();
    this.#editor?.leave();
    this.#id = "";
    this.#showSite();
  }

  authorChanged() {
    (this.#id ? this.#editor : this.#list)?.refresh();
  }

  refresh() {
    this.authorChanged();
  }

  sitesChanged() {
    this.authorChanged();
    if (!this.#id) this.#list.readSites();
  }

  async flush() {
    await Promise.allSettled([...this.#editors.values()].map((editor) => editor.flush()));
  }

  unsaved() {
    const isUnsent = [...this.#editors.values()].some((editor) => editor.hasUnsentText);
    return isUnsent ? "Some of what you typed on the Author page is not in its draft." : "";
  }

  /** @returns {Command[]} */
  commands() {
    return this.#editor?.commands() ?? [];
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    if (!this.#site.hidden) this.#site.keyPressed(event);
    this.#editor?.keyPressed(event);
    if (!this.#id && !isTyping(event)) handleKeys(event, { N: () => this.#list.focusNewTask() });
  }

  /** @param {AppShortcut} shortcut */
  shortcutPressed(shortcut) {
    this.#site.shortcutPressed(shortcut);
  }

  /** @param {string} [kept] Its editor is only hidden. */
  closeEditors(kept) {
    for (const [id, editor] of this.#editors) {
      editor.hidden = true;
      if (id === kept || editor.hasUnsentText) continue;
      editor.remove();
      this.#editors.delete(id);
    }
  }

  get #editor() {
    return this.#editors.get(this.#id);
  }

  /** @param {string} id @param {string | null} step */
  async #openEditor(id, step) {
    this.closeEditors(id);
    fill(this.#state, loading("Opening the draft…"));
    // A kept editor waits for this too, since no draft opens while a person is measured.
    const view = await draftsApi.get(id).catch((error) => {
      const all = el("a", { class: "button", href: "#/author" }, "All drafts");
      const why = emptyState("warning", "This draft cannot be opened", messageOf(error), all);
      if (id === this.#id) fill(this.#state, why);
    });
    if (!view || id !== this.#id) return;
    const editor = this.#editor ?? this.#desk.appendChild(new DraftEditor(view, this.#canTake));
    this.#editors.set(id, editor);
    fill(this.#state);
    editor.hidden = false;
    editor.enter(step);
  }

  #showSite() {
    const take = this.#take;
    const isOwn = take !== null && !take.ended && takeLink(take) === draftLink(this.#id);
    const wasShown = !this.#site.hidden;
    this.#site.hidden = !isOwn;
    this.#desk.toggleAttribute("data-with-site", isOwn);
    this.#site.stage = isOwn ? take : null;
    if (wasShown && !isOwn) this.#site.leave();
    // The site may come after a long wait, and must not take keys that are meant for a field.
    const isWriting = document.activeElement?.matches("input, textarea") && document.hasFocus();
    if (!isOwn || take.id === this.#focused) return;
    this.#focused = take.id;
    if (!isWriting) this.#site.enter();
  }

  #cover() {
    const hasDialog = this.#desk.querySelector("dialog[open]") !== null;
    const covered = this.#shellCovers || hasDialog;
    if (covered === this.#site.hasAttribute("data-covered")) return;
    this.#site.toggleAttribute("data-covered", covered);
    this.#site.covered = covered;
    if (hasDialog) focusUi();
  }
}
customElements.define("ty-author-page", AuthorPage);

/** @param {URLSearchParams} query @returns {DraftOrigin | undefined} */
function originIn(query) {
  const [task, attempt, path] = ["task", "attempt", "file"].map((key) => query.get(key));
  if (task) return { from: "task", task };
  if (attempt) return { from: "attempt", attempt };
  return path ? { from: "file", path } : undefined;
}
