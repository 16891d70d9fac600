import { replayApi } from "../lib/api/replay.js";
import { chosenReviewer } from "../lib/choices.js";
import { el, fill, form, setText, syncList } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { handleKeys } from "../lib/keys.js";
import { ChoiceSwitch } from "../parts/choice-switch.js";
import { button, submitButton, textInput } from "../parts/controls.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { AttemptNote, Notebook } from "../generated/api.js" */

const PLACES = { step: "On this step", attempt: "On the whole attempt" };
/** One for each digit key. The tag field suggests the rest. */
const MOST_BUTTONS = 9;

/** Notes and failure tags on an attempt or on its chosen step. */
export class NotesCard extends HTMLElement {
  /** The author, unless the Review page has been given another name. */
  person = "";
  #attempt = "";
  /** @type {number | null} */
  #step = null;
  /** @type {Notebook} */
  #notebook = { notes: [], tags: [], is_open: false };
  /** Changes go one at a time, so that a key pressed twice tags and then takes back. */
  #saved = Promise.resolve();
  #place = new ChoiceSwitch("Where the note goes", PLACES, () => this.#draw());
  #tags = el("div", { class: "cluster tag-buttons", role: "group", "aria-label": "Failure tags" });
  #known = el("datalist", { id: "known-tags" });
  #text = textInput({
    name: "text",
    placeholder: "A note",
    "aria-label": "Note",
    spellcheck: "true",
  });
  #tag = textInput({
    name: "tag",
    placeholder: "Your own tag",
    "aria-label": "Tag",
    list: "known-tags",
  });
  #as = el("span", { class: "muted clipped" });
  #notes = el("ul", { class: "notes" });
  #problem = new ProblemNote();
  #listeners;

  /** @param {{changed: (notebook: Notebook) => unknown, goTo: (step: number) => unknown}} listeners */
  constructor(listeners) {
    super();
    this.#listeners = listeners;
  }

  connectedCallback() {
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, { Escape: () => this.#leaveFields() });
    const fields = [this.#text, this.#tag, this.#known, submitButton("Add", ""), this.#as];
    this.classList.add("card");
    fill(
      this,
      el("header", { class: "cluster" }, el("h2", {}, "Notes"), this.#place, this.#tags),
      form(() => this.#addWritten(), { class: "cluster", onkeydown }, ...fields),
      this.#problem,
      this.#notes,
    );
  }

  /** @param {string} attempt @param {Notebook} notebook */
  show(attempt, notebook) {
    if (attempt !== this.#attempt) {
      this.#text.value = this.#tag.value = "";
      this.#place.value = "step";
      this.#problem.clear();
    }
    this.#attempt = attempt;
    this.#notebook = notebook;
    this.hidden = !notebook.is_open;
    this.#draw();
  }

  /** @param {number | null} step Null if the attempt has none. */
  set step(step) {
    this.#step = step;
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  keyPressed(event) {
    const tags = this.#notebook.tags.slice(0, MOST_BUTTONS);
    handleKeys(event, {
      ...Object.fromEntries(tags.map((tag, at) => [at + 1, () => this.#toggle(tag)])),
      N: () => this.#text.focus(),
      W: () => {
        this.#place.value = this.#place.value === "step" ? "attempt" : "step";
        this.#draw();
      },
    });
  }

  /** Where a new note goes, and whose it is. */
  #target() {
    const step = this.#place.value === "step" ? this.#step : null;
    return { step, author: chosenReviewer(this.person) };
  }

  /** @param {string} tag @param {{step: number | null, author: string}} target */
  #own(tag, { step, author }) {
    const isOwn = (/** @type {AttemptNote} */ note) =>
      note.tag === tag && note.step === step && note.author === author;
    // One with words is taken back only by its own button, so that no stray key loses them.
    return this.#notebook.notes.find((note) => isOwn(note) && !note.text);
  }

  #draw() {
    const { notes, tags } = this.#notebook;
    const target = this.#target();
    const buttons = tags.slice(0, MOST_BUTTONS).map((tag, at) => {
      return { tag, key: String(at + 1), pressed: Boolean(this.#own(tag, target)) };
    });
    const tagButton = (/** @type {(typeof buttons)[number]} */ { tag, key, pressed }) => {
      const onclick = () => this.#toggle(tag);
      const attributes = { type: "button", class: "button", "aria-pressed": `${pressed}`, onclick };
      return el("span", {}, el("button", attributes, el("kbd", {}, key), tag));
    };
    setText(this.#as, `as ${target.author}`);
    syncList(this.#tags, buttons, ({ tag }) => tag, tagButton);
    syncList(this.#known, tags, String, (value) => el("option", { value }));
    syncList(
      this.#notes,
      notes,
      ({ id }) => id,
      (note) => this.#noteLine(note),
    );
  }

  /** @param {AttemptNote} note */
  #noteLine({ id, step, author, tag, text, given_at_ms }) {
    const takeBack = () => this.#save((attempt) => replayApi.takeBackNote(attempt, id));
    return el(
      "li",
      {},
      step === null
        ? el("span", { class: "muted" }, "Whole attempt")
        : el(
            "button",
            { type: "button", onclick: () => this.#listeners.goTo(step) },
            `Step ${step}`,
          ),
      el("p", {}, tag && el("span", { class: "tag accent" }, tag), tag && " ", text),
      el("span", { class: "muted clipped" }, `${author}, ${moment(given_at_ms)}`),
      button("Take back", takeBack, { look: "quiet" }),
    );
  }

  /** @param {string} tag */
  #toggle(tag) {
    const target = this.#target();
    this.#save((attempt) => {
      const own = this.#own(tag, target);
      if (own) return replayApi.takeBackNote(attempt, own.id);
      return replayApi.addNote(attempt, { ...target, tag, text: null });
    });
  }

  #addWritten() {
    const note = { ...this.#target(), tag: this.#tag.value, text: this.#text.value };
    this.#save(async (attempt) => {
      const notebook = await replayApi.addNote(attempt, note);
      if (this.#text.value === note.text && this.#tag.value === note.tag) {
        this.#text.value = this.#tag.value = "";
        this.#leaveFields();
      }
      return notebook;
    });
  }

  /** Gives the keys back to the timeline. */
  #leaveFields() {
    this.#text.blur();
    this.#tag.blur();
  }

  /** @param {(attempt: string) => Promise<Notebook>} change */
  #save(change) {
    const attempt = this.#attempt;
    const work = async () => {
      const notebook = await change(attempt);
      if (attempt === this.#attempt) this.#listeners.changed(notebook);
    };
    this.#saved = this.#saved.then(() => this.#problem.guard(work));
  }
}
customElements.define("ty-notes-card", NotesCard);
