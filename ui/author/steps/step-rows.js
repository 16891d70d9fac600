import { takeApi } from "../../lib/api/take.js";
import { el, syncList, withCode } from "../../lib/dom.js";
import { handleKeys } from "../../lib/keys.js";
import { button, iconButton } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { StepForm } from "./step-form.js";
import { VERB_KEYS } from "./step-keys.js";
import { doubtsAbout, ifUnchanged, rowsOf, STEPS, stepsOf, valueAt } from "./step-tree.js";
import { isTable, stepInWords, verbOf } from "./step-words.js";

/** @import { DraftEdit } from "../../generated/api.js" */
/** @import { OpenDraft } from "../open-draft.js" */
/** @import { ListRow, Path, StepRow } from "./step-tree.js" */
/** @import { Table } from "./step-words.js" */

/** @typedef {(StepRow & {remarks: Remark[]}) | ListRow | {sort: "form", path: Path, depth: number, opened: number}} Item */
/** @typedef {{words: string, isError: boolean}} Remark */

/** The solution's steps, with a form under the one that is being edited. */
export class StepRows extends HTMLElement {
  #draft;
  #onAim;
  #list = el("ol", { class: "bench-list", "aria-label": "Steps" });
  #problem = new ProblemNote();
  /** @type {{form: StepForm, row: StepRow | ListRow} | undefined} */
  #editing;
  #opened = 0;
  #count = 0;

  /** @param {OpenDraft} draft @param {(index: number) => unknown} onAim */
  constructor(draft, onAim) {
    super();
    this.#draft = draft;
    this.#onAim = onAim;
    this.append(this.#list, this.#problem);
  }

  draw() {
    const steps = stepsOf(this.#draft.template);
    /** @type {Item[]} */
    const items = rowsOf(steps).map((row) =>
      row.sort === "step" ? { ...row, remarks: this.#remarksOn(row) } : row,
    );
    if (this.#editing) {
      const { sort, path, depth } = this.#editing.row;
      const at = items.findIndex((it) => it.sort === sort && keyOf(it.path) === keyOf(path));
      // If its step has gone, the form stays at the end with what was typed.
      const place = at < 0 ? items.length : at + 1;
      items.splice(place, 0, { sort: "form", path: [], depth, opened: this.#opened });
    }
    const key = (/** @type {Item} */ { sort, path }) => `${sort} ${keyOf(path)}`;
    syncList(this.#list, items, key, (item) => this.#row(item));
    const isRecorded = steps.length > this.#count && this.#draft.take?.recording;
    if (isRecorded && !this.#editing)
      this.#list.lastElementChild?.scrollIntoView({ block: "nearest" });
    this.#count = steps.length;
  }

  /** @param {number} index Among the outermost steps. */
  mark(index) {
    const row = this.#focus([...STEPS, index])?.closest("li");
    row?.setAttribute("aria-current", "step");
    row?.addEventListener("focusout", () => row.removeAttribute("aria-current"), { once: true });
  }

  /** @param {StepRow} row @returns {Remark[]} */
  #remarksOn({ path, step }) {
    const field = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`));
    const own = field.join("").slice(1);
    const isOwn = (/** @type {string} */ name) =>
      name.startsWith(own) && !/^\.(do|else)\[/.test(name.slice(own.length));
    const problems = this.#draft.view.problems.filter(({ field }) => field && isOwn(field));
    const gaps = this.#draft.take?.gaps.filter((gap) => path.length === 3 && gap.step === path[2]);
    const doubts = gaps?.length ? gaps.map(({ words }) => words) : doubtsAbout(step);
    return [
      ...problems.map(({ field, message, hint, severity }) => {
        const key = field?.slice(own.length + 1);
        const words = `${key ? `\`${key}\`: ` : ""}${message}${hint ? `; ${hint}` : ""}`;
        return { words, isError: severity === "error" };
      }),
      ...doubts.map((words) => ({ words, isError: false })),
    ];
  }

  /** @param {Item} item */
  #row(item) {
    const row = el("li", { "data-sort": item.sort });
    row.style.setProperty("--depth", String(item.depth));
    if (item.sort === "step") {
      row.append(...this.#step(item));
    } else if (item.sort === "form") {
      row.append(this.#editing?.form ?? "");
    } else if (item.sort === "else") {
      row.append("Otherwise:");
    } else {
      const words = item.depth > 0 ? "Add a step inside" : "Add a step";
      const add = button(words, () => this.#open(item), { look: "quiet", icon: "plus" });
      add.dataset.path = keyOf(item.path);
      row.append(add);
    }
    return row;
  }

  /** @param {StepRow & {remarks: Remark[]}} row */
  #step(row) {
    const { path, number, step, remarks } = row;
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, {
        ArrowUp: () => this.#walk(words, -1),
        ArrowDown: () => this.#walk(words, 1),
        "Alt+ArrowUp": () => up.click(),
        "Alt+ArrowDown": () => down.click(),
        Delete: () => remove.click(),
      });
    const opener = { type: "button", class: "step-words", title: "Edit this step", onkeydown };
    /** @type {HTMLButtonElement} */
    const words = el("button", { ...opener, "data-path": keyOf(path) }, stepInWords(step));
    words.addEventListener("click", () => this.#open(row));
    const up = iconButton("up", `Move step ${number} up`, () => this.#move(row, -1), "Alt+↑");
    const down = iconButton("down", `Move step ${number} down`, () => this.#move(row, 1), "Alt+↓");
    const remove = iconButton("remove", `Remove step ${number}`, () => this.#remove(row), "Delete");
    up.disabled = row.isFirst;
    down.disabled = row.isLast;
    return [
      el("span", { class: "step-number" }, number),
      words,
      el("span", { class: "step-tools" }, up, down, remove),
      ...remarks.map(({ words, isError }) => {
        const text = el("span", {}, ...withCode(words));
        return el("p", { class: "step-remark", "data-error": isError }, icon("warning"), text);
      }),
    ];
  }

  /** @param {StepRow | ListRow} row */
  #open(row) {
    if (this.#editing?.form.mayClose() === false) return;
    const close = () => {
      this.#editing = undefined;
      this.draw();
      this.#focus(row.path);
    };
    const { path } = row;
    const ownerPath = row.sort === "step" ? path : path.slice(0, -1);
    const owner = { path: ownerPath, step: valueAt(this.#draft.template, ownerPath) };
    const apply = (/** @type {Table} */ value) => {
      /** @type {DraftEdit[]} */
      const edits = [{ op: row.sort === "step" ? "set" : "push", path, value }];
      const isAtTheEnd = row.sort !== "step" && row.depth === 0;
      return this.#draft.edit(isAtTheEnd ? edits : ifUnchanged(owner, edits));
    };
    const step = row.sort === "step" && isTable(row.step) ? row.step : null;
    const verb = verbOf(step);
    const canAim = verb && VERB_KEYS[verb].label === "Role" && row.depth === 0;
    const aim = () =>
      this.#problem.guard(async () => {
        if (!this.#editing?.form.mayClose()) return;
        await this.#draft.edit(ifUnchanged(owner, []));
        const index = Number(path.at(-1));
        await this.#draft.change(() => takeApi.setPicking(this.#draft.id, true, index));
        close();
        this.#onAim(index);
      });
    const extra =
      canAim && this.#draft.take?.running && button("Point at it", aim, { look: "quiet" });
    this.#editing = { form: new StepForm(step, apply, close, extra), row };
    this.#opened++;
    this.draw();
    this.#editing.form.focus();
  }

  /** @param {StepRow} row @param {number} by */
  #move(row, by) {
    const to = Number(row.path.at(-1)) + by;
    this.#change(row, { op: "move", path: row.path, to }, to);
  }

  /** @param {StepRow} row */
  #remove(row) {
    const next = Number(row.path.at(-1)) - Number(row.isLast);
    this.#change(row, { op: "remove", path: row.path }, next);
  }

  /** @param {StepRow} row @param {DraftEdit} edit @param {number} focusAt In the same list. */
  #change(row, edit, focusAt) {
    if (this.#editing?.form.mayClose() === false) return;
    this.#editing = undefined;
    this.#problem.guard(async () => {
      await this.#draft.edit(ifUnchanged(row, [edit]));
      const list = row.path.slice(0, -1);
      this.#focus([...list, focusAt]) ?? this.#focus(list);
    });
  }

  /** @param {HTMLElement} from @param {number} by */
  #walk(from, by) {
    const all = [...this.#list.querySelectorAll("button")].filter((it) => it.dataset.path);
    all[all.indexOf(/** @type {HTMLButtonElement} */ (from)) + by]?.focus();
  }

  /** @param {Path} path */
  #focus(path) {
    const all = [...this.#list.querySelectorAll("button")];
    const control = all.find((it) => it.dataset.path === keyOf(path));
    control?.focus();
    return control;
  }
}
customElements.define("ty-step-rows", StepRows);

/** @param {Path} path */
function keyOf(path) {
  return path.join(".");
}
