// One key of a check, as a control.

import { el } from "../../lib/dom.js";
import { field, textInput } from "../../parts/controls.js";
import { menu } from "../pieces.js";
import { listOf } from "../steps/step-words.js";
import { TypedField } from "../typed-field.js";

/** @import { ProblemNote } from "../../parts/problem-note.js" */
/** @import { FieldSpec } from "./check-forms.js" */

/** @typedef {{element: HTMLElement, show: (value: unknown) => void}} CheckField */

const MOST_ROWS = 14;

/**
 * @param {FieldSpec} spec @param {(value: unknown) => Promise<unknown>} set Null removes the key.
 * @param {ProblemNote} problem @returns {CheckField}
 */
export function checkField(spec, set, problem) {
  const { key: name, label, input, placeholder } = spec;
  if (typeof input === "object") {
    const choose = (/** @type {string} */ value) => problem.guard(() => set(value || null));
    const select = menu(name, Object.entries(input), Object.keys(input)[0], choose);
    const show = (/** @type {unknown} */ value) => {
      select.value = String(value ?? "");
    };
    return { element: field(label, select), show };
  }
  if (input === "flag") {
    const box = el("input", { type: "checkbox", name });
    box.addEventListener("change", () => problem.guard(() => set(box.checked || null)));
    const show = (/** @type {unknown} */ value) => {
      box.checked = value === true;
    };
    return { element: el("label", { class: "toggle wide" }, box, label), show };
  }
  const isCode = input === "code" || input === "json";
  const attributes = { name, placeholder, spellcheck: "false", class: isCode && "bench-code" };
  const box = input === "number" ? textInput(attributes) : el("textarea", attributes);
  const fit = () => {
    if (box instanceof HTMLTextAreaElement) box.rows = rowsFor(box, isCode ? 7.3 : 6.8);
  };
  box.addEventListener("input", fit);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(box);
  const send = async (/** @type {string} */ text) => set(parsed(spec, text));
  const typed = new TypedField(box, send, problem, { whenLeft: isCode || input === "number" });
  const element = field(label, box);
  element.classList.toggle("wide", isCode || input === "several");
  const show = (/** @type {unknown} */ value) => {
    typed.show(written(spec, value));
    fit();
  };
  return { element, show };
}

/** @param {HTMLTextAreaElement} box @param {number} letterWidth */
function rowsFor(box, letterWidth) {
  const across = Math.max(20, (box.clientWidth - 20) / letterWidth);
  const lines = box.value.split("\n").map((line) => Math.ceil(line.length / across) || 1);
  return Math.min(
    MOST_ROWS,
    lines.reduce((sum, count) => sum + count),
  );
}

/** @param {FieldSpec} spec @param {unknown} value */
function written({ input }, value) {
  if (value == null) return "";
  if (input === "json") return JSON.stringify(value).replaceAll("],[", "],\n [");
  return listOf(value).join("\n").replace(/\n$/, "");
}

/** @param {FieldSpec} spec @param {string} text */
function parsed({ input, label, isRequired }, text) {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  if (lines.length === 0 && !isRequired) return null;
  if (input === "lines") return lines;
  if (input === "several") return lines.length > 1 ? lines : text.trim();
  if (input === "code") return lines.length > 1 ? `${text.trim()}\n` : text.trim();
  if (input === "number") {
    const number = Number(text);
    if (number >= 0 && Number.isFinite(number)) return number;
    throw new Error(`${label} must be a number, 0 or more.`);
  }
  if (input !== "json") return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${label} must be JSON, such as \`[["Ada", 2]]\` or \`{"title": "Ferries"}\`.`);
  }
}
