// The forms of checks and checkpoints: what each reads, in words, and the fields that suit it.

import { listOf } from "../steps/step-words.js";

/** @import { Table } from "../steps/step-words.js" */

/**
 * @typedef {object} FieldSpec
 * @property {string} key
 * @property {string} label
 * @property {"text" | "number" | "lines" | "several" | "code" | "json" | "flag" | Record<string, string>} input
 *   `lines` is always a list, and `several` one text or a list. A record has a menu's options.
 * @property {boolean} [isRequired] Emptied, its key stays.
 * @property {string} [placeholder]
 */

/**
 * @typedef {object} CheckForm
 * @property {string} sort
 * @property {string} usualLabel
 * @property {FieldSpec[]} fields
 * @property {string} [fold] The name of what is folded away.
 * @property {FieldSpec[]} [folded]
 */

const ANSWER_TYPES = {
  text: "Text",
  number: "Number",
  money: "Money",
  date: "Date",
  yes_no: "Yes or no",
};
const SHAPES = { "": "One value", set: "Several, in any order", list: "Several, in order" };

/** @type {(key: string, label: string, input: FieldSpec["input"], placeholder?: string) => FieldSpec} */
const optional = (key, label, input, placeholder) => ({ key, label, input, placeholder });
/** @type {(key: string, label: string, input: FieldSpec["input"]) => FieldSpec} */
const required = (key, label, input) => ({ key, label, input, isRequired: true });

/** @param {Table} check @returns {CheckForm} */
export function formOf(check) {
  if ("answer" in check) return answerForm(check);
  if ("url" in check) return ADDRESS;
  if ("query" in check || "state" in check) return dataForm(check);
  if ("page" in check) return pageForm(check);
  if ("visited" in check) return VISIT;
  if ("holds" in check) return HOLDS;
  const folded = Object.keys(check)
    .filter((key) => key !== "label")
    .map((key) => required(key, key, typeof check[key] === "string" ? "code" : "json"));
  const sort = "webarena" in check ? "WebArena" : "verified" in check ? "Verified" : "Unknown";
  return { sort, usualLabel: "Check", fields: [], fold: "Definition", folded };
}

/** @type {CheckForm} */
const ADDRESS = {
  sort: "Address",
  usualLabel: "Final address",
  fields: [
    required("url", "Address, or several to choose from", "several"),
    optional("ignore", "Ignored query pairs", "lines", "key, key=value or *"),
  ],
  fold: "Forbidden pairs",
  folded: [optional("forbid", "Query pairs that fail it even so", "lines")],
};

/** @type {CheckForm} */
const VISIT = {
  sort: "Visit",
  usualLabel: "",
  fields: [required("visited", "Address, with * for any text", "several")],
};

/** @type {CheckForm} */
const HOLDS = {
  sort: "Data",
  usualLabel: "",
  fields: [],
  fold: "SQL",
  folded: [required("holds", "Query that gives a true value", "code")],
};

/** @param {Table} check @returns {CheckForm} */
function answerForm(check) {
  const [fields, folded] = /** @type {FieldSpec[][]} */ ([[], []]);
  fields.push(required("answer", "Type", ANSWER_TYPES));
  if (check.answer !== "yes_no") fields.push(optional("many", "How many", SHAPES));
  if ("sql" in check) folded.push(required("sql", "Query for the answer", "code"));
  else if (check.many) fields.push(required("value", "Expected answers", "lines"));
  else fields.push(required("value", "Expected answer", "text"));
  if (check.answer === "number" || check.answer === "money") {
    fields.push(optional("tolerance", "Tolerance", "number", "Exact"));
  }
  const texts = [
    ["rivals", "Rivals", "Wrong answers of its sort, one a line"],
    ...(check.many ? [] : [["also", "Also accepted", "Its other names, one a line"]]),
  ];
  for (const [key, label, placeholder] of check.answer === "text" ? texts : []) {
    if (typeof check[key] === "string") folded.push(required(key, label, "code"));
    else fields.push(optional(key, label, "lines", placeholder));
  }
  return { sort: "Answer", usualLabel: "Answer", fields, fold: "SQL", folded };
}

/** @param {Table} check @returns {CheckForm} */
function dataForm(check) {
  const folded =
    "state" in check
      ? [required("state", "The pack's query", "text"), optional("with", "Its parameters", "json")]
      : [required("query", "Query", "code")];
  if ("fresh" in check) folded.push(required("fresh", "Expected, from the fresh state", "code"));
  else if (!check.unchanged) folded.push(required("rows", "Expected rows", "json"));
  folded.push(optional("ordered", "Their order counts", "flag"));
  const fold = "state" in check ? "Query" : "SQL";
  return { sort: "Data", usualLabel: "Saved data", fields: [], fold, folded };
}

/** @param {Table} check @returns {CheckForm} */
function pageForm(check) {
  const fields = [
    required("page", "Page, or last", "text"),
    optional(MATCH, "The text must", { contains: "Contain", equals: "Equal" }),
  ];
  if ("equals" in check) fields.push(required("equals", "Expected text", "text"));
  if ("contains" in check || !("equals" in check)) {
    fields.push(required("contains", "Expected words, one phrase a line", "lines"));
  }
  fields.push(optional("lacks", "Words that it must lack", "lines"));
  const folded = [
    optional("locator", "Locator", "code", "Without one, all of the page's text is read"),
    optional("prepare", "Run first, one expression a line", "lines"),
  ];
  return { sort: "Page", usualLabel: "Page content", fields, fold: "Locator", folded };
}

/** No key of a check, but the choice between two. */
const MATCH = "match";

/** @param {Table} check @param {string} key */
export function valueAt(check, key) {
  if (key === MATCH) return "equals" in check ? "equals" : "contains";
  return check[key];
}

/**
 * The keys to set for a field's new value. What no longer suits is removed or converted.
 * @param {Table} check @param {string} key @param {unknown} value @returns {Table}
 */
export function changesFor(check, key, value) {
  if (key === MATCH && value === "equals") {
    return { equals: listOf(check.contains).join(" "), contains: null };
  }
  if (key === MATCH) return { contains: listOf(check.contains ?? check.equals), equals: null };
  if (key === "many") {
    const values = listOf(check.value);
    const written = "value" in check && { value: value ? values : values.join(", ") };
    return { many: value, ...written, ...(value ? { also: null } : {}) };
  }
  if (key !== "answer") return { [key]: value };
  return {
    answer: value,
    ...(value === "text" ? {} : { rivals: null, also: null }),
    ...(value === "number" || value === "money" ? {} : { tolerance: null }),
    ...(value === "yes_no" ? changesFor(check, "many", null) : {}),
  };
}
