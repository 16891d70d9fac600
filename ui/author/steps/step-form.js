import { el, fill, form } from "../../lib/dom.js";
import { handleKeys } from "../../lib/keys.js";
import { button, field, iconButton, submitButton, textInput } from "../../parts/controls.js";
import { ProblemNote } from "../../parts/problem-note.js";
import { menu } from "../pieces.js";
import { blankValue, ELEMENT_KEYS, KEY_LABELS, VERB_KEYS, withVerb } from "./step-keys.js";
import { BROWSER_COMMANDS, isTable, VERBS, verbOf } from "./step-words.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Table } from "./step-words.js" */

/** @type {Record<string, Record<string, string>>} */
const CHOICES = { browser: BROWSER_COMMANDS, dialog: { accept: "Accept", dismiss: "Dismiss" } };
const NUMBERS = ["nth", "wait", "tab"];
const NESTED_STEPS = ["do", "else"];

/** Edits a copy of one step, with a field for each key that it has. */
export class StepForm extends HTMLElement {
  #step;
  #fields = el("div", { class: "step-fields" });
  #problem = new ProblemNote();
  #busy = false;
  #asOpened;
  /** The steps inside it, which outlast a verb that takes none. */
  #nested;

  /**
   * @param {Table | null} step Null for a new one.
   * @param {(step: Table) => Promise<unknown>} apply @param {() => unknown} close
   * @param {Child} [extra] Another button.
   */
  constructor(step, apply, close, extra) {
    super();
    this.#step = step ? structuredClone(step) : withVerb({}, undefined, "click");
    this.#asOpened = JSON.stringify(this.#step);
    const own = Object.entries(this.#step);
    this.#nested = Object.fromEntries(own.filter(([key]) => NESTED_STEPS.includes(key)));
    const submit = async () => {
      if (this.#busy) return;
      this.#busy = true;
      await this.#problem.guard(() => apply(withoutEmptyName(this.#step)).then(close));
      this.#busy = false;
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) =>
      handleKeys(event, { Escape: close, "Ctrl+Enter": submit });
    const buttons = [submitButton(step ? "Apply" : "Add the step"), button("Cancel", close)];
    const footer = el("div", { class: "cluster" }, ...buttons, extra);
    this.append(form(submit, { onkeydown }, this.#fields, this.#problem, footer));
    this.#draw();
  }

  get isChanged() {
    return JSON.stringify(this.#step) !== this.#asOpened;
  }

  /** Says whether it may close with nothing lost, and otherwise asks. */
  mayClose() {
    if (!this.isChanged) return true;
    this.#problem.show("Apply or cancel this step first.");
    this.focus();
    return false;
  }

  focus() {
    this.#fields.querySelector("select")?.focus();
    this.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} [focusOn] A control's name. */
  #draw(focusOn) {
    const verb = verbOf(this.#step);
    const verbs = menu("verb", Object.entries(VERBS), verb ?? "", (chosen) => {
      this.#step = withVerb({ ...this.#nested, ...this.#step }, verb, chosen);
      this.#draw("verb");
    });
    const { label = "", blank = {}, more = [] } = verb ? VERB_KEYS[verb] : {};
    const labels = { ...KEY_LABELS, ...(verb && { [verb]: label }) };
    const fixed = Object.keys(blank);
    fill(this.#fields, field("Step", verbs), ...this.#table(this.#step, "", labels, fixed, more));
    const controls = this.#fields.querySelectorAll("input, select, textarea");
    const wanted = [...controls].find((it) => it.getAttribute("name")?.startsWith(focusOn ?? " "));
    if (wanted instanceof HTMLElement) wanted.focus();
  }

  /**
   * @param {Table} table @param {string} prefix Of its controls' names.
   * @param {Record<string, string>} labels @param {string[]} fixed @param {string[]} more
   * @returns {HTMLElement[]}
   */
  #table(table, prefix, labels, fixed, more) {
    const keys = Object.keys(table).filter((key) => !NESTED_STEPS.includes(key));
    keys.sort((a, b) => Number(b === fixed[0]) - Number(a === fixed[0]));
    const rows = keys.map((key) => {
      const label = Object.hasOwn(labels, key) ? labels[key] : key;
      const drop = iconButton("close", `Leave out: ${label}`, () => {
        delete table[key];
        this.#draw(`${prefix}more`);
      });
      const control = this.#control(table, key, prefix + key, label);
      return el("div", { class: "step-field" }, control, !fixed.includes(key) && drop);
    });
    const absent = more.filter((key) => !Object.hasOwn(table, key));
    if (absent.length === 0) return rows;
    const offers = Object.fromEntries(absent.map((key) => [key, KEY_LABELS[key]]));
    const add = menu(
      `${prefix}more`,
      Object.entries({ "": "Add a detail…", ...offers }),
      "",
      (key) => {
        table[key] = blankValue(key);
        this.#draw(prefix + key);
      },
    );
    add.ariaLabel = "Add a detail";
    return [...rows, add];
  }

  /** @param {Table} table @param {string} key @param {string} name @param {string} label */
  #control(table, key, name, label) {
    const value = table[key];
    const set = (/** @type {unknown} */ typed) => {
      table[key] = typed;
    };
    if (isTable(value)) {
      const fields = this.#table(value, `${name}.`, KEY_LABELS, [], ["role", ...ELEMENT_KEYS]);
      return el("fieldset", { class: "step-fields" }, el("legend", {}, label), ...fields);
    }
    if (typeof value === "boolean") {
      /** @type {HTMLInputElement} */
      const box = el("input", { type: "checkbox", name, onchange: () => set(box.checked) });
      box.checked = value;
      return el("label", { class: "toggle" }, box, label);
    }
    if (Object.hasOwn(CHOICES, key))
      return field(label, menu(name, Object.entries(CHOICES[key]), `${value}`, set));

    const isList = Array.isArray(value);
    const text = isList ? value.join("\n") : String(value);
    const isNumber = NUMBERS.includes(key);
    const oninput = () => {
      if (isList) set(box.value.split("\n").filter(Boolean));
      else set(isNumber && /^-?\d{1,9}$/.test(box.value) ? Number(box.value) : box.value);
    };
    // A one-line field would drop the line breaks.
    const isLong = isList || key === "text" || text.includes("\n");
    const rows = Math.min(8, text.split("\n").length + Math.floor(text.length / 40));
    const box = isLong
      ? el("textarea", { name, rows, spellcheck: "false", oninput })
      : textInput({ name, oninput });
    box.value = text;
    return field(isList ? `${label}, one a line` : label, box);
  }
}
customElements.define("ty-step-form", StepForm);

/** A new step offers a name, which is not wanted if it was left empty. @param {Table} step */
function withoutEmptyName(step) {
  const { name, ...rest } = step;
  return name === "" ? rest : step;
}
