import { el, fill, setText } from "../../lib/dom.js";
import { button, iconButton, textInput } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { tag } from "../../parts/pieces.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { note, redraw } from "../pieces.js";
import { TypedField } from "../typed-field.js";
import { checkField } from "./check-field.js";
import { changesFor, formOf, valueAt } from "./check-forms.js";

/** @import { CheckReading, CheckValue, DraftEdit, PresentState } from "../../generated/api.js" */
/** @import { Table } from "../steps/step-words.js" */
/** @import { CheckField } from "./check-field.js" */
/** @import { FieldSpec } from "./check-forms.js" */

const STATES = { pass: "Met", fail: "Not met", undecided: "Undecided" };
/** @type {Record<PresentState, string>} */
const UNREAD = {
  take: "Known once the task is proven",
  last_take: "Not read in the last take",
  other_instance: "The last take was of another instance",
  none: "Do the task to see it",
};

/** A check or a checkpoint, with its values and its fields. It keeps its place in its list. */
export class CheckCard extends HTMLElement {
  /** @type {Table} */
  #check = {};
  #path;
  #name;
  #edit;
  #problem = new ProblemNote();
  #labelBox;
  #label;
  #tags = el("span", { class: "check-tags" });
  #values = el("dl", { class: "check-values" });
  #flags = el("div", { class: "bench-notes" });
  #fields = el("div", { class: "check-fields" });
  #folded = el("div", { class: "check-fields" });
  #foldName = el("summary");
  #fold = el("details", {}, this.#foldName, this.#folded);
  #actions = el("div", { class: "check-actions" });
  /** By their specs, so that a field outlives changes of the others. @type {Map<string, CheckField>} */
  #controls = new Map();
  #isMoving = false;

  /**
   * @param {"check" | "checkpoint"} list @param {number} index
   * @param {(edits: DraftEdit[]) => Promise<void>} edit
   */
  constructor(list, index, edit) {
    super();
    this.#path = [list, index];
    this.#name = `${list} ${index + 1}`;
    this.#edit = edit;
    const attributes = {
      name: "label",
      class: "check-label",
      "aria-label": `Label of ${this.#name}`,
    };
    this.#labelBox = textInput(attributes);
    const sendLabel = (/** @type {string} */ text) => this.#set("label", text.trim() || null);
    this.#label = new TypedField(this.#labelBox, sendLabel, this.#problem);
  }

  connectedCallback() {
    this.setAttribute("role", "group");
    this.setAttribute("aria-label", this.#name.replace("c", "C"));
    const remove = iconButton("remove", `Remove ${this.#name}`, () => this.#move([]));
    const head = el("header", {}, this.#labelBox, this.#tags, remove);
    const foot = el("footer", {}, this.#fold, this.#actions);
    fill(this, head, this.#values, this.#flags, this.#fields, foot, this.#problem);
  }

  /**
   * @param {Table} check @param {CheckValue | undefined} value Absent until it has been read.
   * @param {PresentState} present @param {boolean} isCurrent Whether `value` is of this very check.
   */
  show(check, value, present, isCurrent) {
    this.#check = check;
    const { sort, usualLabel, fields, fold = "", folded = [] } = formOf(check);
    this.#labelBox.placeholder = usualLabel || "What has been reached";
    this.#label.show(String(check.label ?? ""));
    this.#showFields(this.#fields, fields);
    this.#showFields(this.#folded, folded);
    setText(this.#foldName, fold);
    this.#fold.hidden = folded.length === 0;

    const { is_guard = false, flags = [], checkpoint = null } = value ?? {};
    this.toggleAttribute("data-flagged", flags.length > 0);
    this.#values.ariaBusy = String(!isCurrent);
    redraw(this.#tags, [sort, is_guard], () => [is_guard ? guardTag() : tag(sort)]);
    redraw(this.#values, [value, present], () => valueRows(value, present));
    redraw(this.#flags, flags, () => flags.map((flag) => note("caution", flag)));
    const canMark = checkpoint !== null && !is_guard;
    this.#asCheckpoint = isCurrent ? checkpoint : null;
    redraw(this.#actions, canMark, () => (canMark ? this.#markers() : []));
  }

  /** @type {unknown} */
  #asCheckpoint = null;

  #markers() {
    const mark = (/** @type {boolean} */ stays) => {
      /** @type {DraftEdit[]} */
      const edits = [{ op: "push", path: ["checkpoint"], value: this.#asCheckpoint }];
      if (this.#asCheckpoint === null) return;
      return stays ? this.#problem.guard(() => this.#edit(edits)) : this.#move(edits);
    };
    const titles = {
      move: "It then counts towards progress, and no longer towards the verdict.",
      copy: "It stays a check, and also counts towards progress.",
    };
    return [
      button("Make it a checkpoint", () => mark(false), { look: "quiet", title: titles.move }),
      button("Keep as both", () => mark(true), { look: "quiet", title: titles.copy }),
    ];
  }

  /** Takes it out of its list. A second click would take the next one. @param {DraftEdit[]} more */
  async #move(more) {
    if (this.#isMoving) return;
    this.#isMoving = true;
    await this.#problem.guard(() => this.#edit([{ op: "remove", path: this.#path }, ...more]));
    this.#isMoving = false;
  }

  /** @param {HTMLElement} parent @param {FieldSpec[]} specs */
  #showFields(parent, specs) {
    const controls = specs.map((spec) => {
      const id = JSON.stringify(spec);
      const set = (/** @type {unknown} */ value) => this.#set(spec.key, value);
      const control = this.#controls.get(id) ?? checkField(spec, set, this.#problem);
      this.#controls.set(id, control);
      control.show(valueAt(this.#check, spec.key));
      return control.element;
    });
    for (const child of [...parent.children]) {
      if (!controls.some((control) => control === child)) child.remove();
    }
    controls.forEach((control, at) => {
      if (parent.children[at] !== control)
        parent.insertBefore(control, parent.children[at] ?? null);
    });
  }

  /** @param {string} key @param {unknown} value */
  #set(key, value) {
    const changes = Object.entries(changesFor(this.#check, key, value));
    return this.#edit(
      changes.map(([key, value]) => ({ op: "set", path: [...this.#path, key], value })),
    );
  }
}
customElements.define("ty-check-card", CheckCard);

function guardTag() {
  const title = "It is true from the start, and fails an attempt that changes too much.";
  return el("span", { class: "tag accent", title }, "Guard");
}

/** @param {CheckValue | undefined} value @param {PresentState} present */
function valueRows(value, present) {
  const row = (/** @type {string} */ term, /** @type {(Node | string)[]} */ ...parts) => [
    el("dt", {}, term),
    el("dd", { "data-value": term.toLowerCase() }, ...parts),
  ];
  const muted = (/** @type {string} */ words) => el("span", { class: "muted" }, words);
  if (!value) return ["Expected", "Fresh", "Now"].flatMap((term) => row(term, muted("Reading…")));
  if (!value.fresh) return [];
  // Failing on the fresh state is what a check should do, so that is no alarm.
  const isFree = value.fresh.verdict === "pass" && !value.is_guard;
  const freshTone = isFree || value.fresh.fault ? "undecided" : null;
  return [
    ...row("Expected", el("span", { class: "verbatim" }, value.expected)),
    ...row("Fresh", ...reading(value.fresh, freshTone)),
    ...row(
      "Now",
      ...(value.now ? reading(value.now, value.now.verdict) : [muted(UNREAD[present])]),
    ),
  ];
}

/** @param {CheckReading} read @param {string | null} tone */
function reading({ verdict, value, note, fault }, tone) {
  const words = fault ? "Not read" : STATES[verdict];
  const badge = el(
    "span",
    { class: "badge", "data-verdict": tone, title: note },
    icon(verdict),
    words,
  );
  return [el("span", { class: "verbatim" }, fault ? "" : value), badge];
}
