// A solution's steps as sentences.

/** @typedef {Record<string, unknown>} Table A TOML table, which may have been written by hand. */

/** In the order that the form offers them. @type {Record<string, string>} */
export const VERBS = {
  click: "Click",
  fill: "Fill in",
  type: "Type more",
  select: "Choose an option",
  check: "Tick",
  uncheck: "Untick",
  hover: "Point at",
  upload: "Upload a file",
  press: "Press a key",
  goto: "Go to an address",
  browser: "Use the browser",
  tab: "Switch tabs",
  dialog: "Answer a dialog",
  wait: "Wait",
  read: "Read from the page",
  answer: "Answer",
  impossible: "Say it can't be done",
  expect: "Make sure",
  set: "Set a variable",
  if: "If",
  while: "While",
  for: "For each",
  pages: "On every page",
  break: "Leave the loop",
};

/** @type {Record<string, string>} */
export const BROWSER_COMMANDS = {
  back: "Go back",
  forward: "Go forward",
  new_tab: "Open a new tab",
  close_tab: "Close the tab",
  scroll_down: "Scroll down",
  scroll_up: "Scroll up",
};

/** @type {Record<string, string>} */
const ROLES = {
  "*": "element",
  textbox: "text box",
  searchbox: "search box",
  combobox: "field",
  spinbutton: "number box",
  radio: "radio button",
  menuitem: "menu item",
  columnheader: "column heading",
  StaticText: "text",
};

/** @type {Record<string, string>} */
const WHOLES = { page: "the page", tree: "the tree", url: "the address", tabs: "the tabs' titles" };

/** How a template writes two braces that begin no slot. */
const LITERAL_BRACES = "{{ '{{' | safe }}";
/** At each end of a long text. The step's form has all of it. */
const KEPT_LETTERS = 40;

/** @param {unknown} value @returns {value is Table} */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** One value stands for a list of it. @param {unknown} value @returns {unknown[]} */
export function listOf(value) {
  if (value == null) return [];
  return Array.isArray(value) ? value : [value];
}

/** @param {unknown} step */
export function verbOf(step) {
  return isTable(step) ? Object.keys(VERBS).find((verb) => Object.hasOwn(step, verb)) : undefined;
}

/** @param {unknown} step */
export function stepInWords(step) {
  const verb = verbOf(step);
  if (!verb || !isTable(step)) return `Not a step: ${JSON.stringify(step)}`;
  const value = step[verb];
  const target = elementInWords({ ...step, role: value });
  const enter = step.enter === true ? ", then press Enter" : "";
  switch (verb) {
    case "fill":
      return step.text === ""
        ? `Empty ${target}${enter}`
        : `Fill ${target} with ${quoted(step.text)}${enter}`;
    case "type":
      return `Type ${quoted(step.text)} into ${target}${enter}`;
    case "select":
      return `Choose ${quoted(step.option)} in ${target}`;
    case "upload":
      return `Upload ${quoted(step.file)} to ${target}`;
    case "press":
      return `Press ${value}${step.on ? ` on ${elementInWords(step.on)}` : ""}`;
    case "goto":
      return `Go to ${value}`;
    case "browser":
      return own(BROWSER_COMMANDS, value) ?? `Use the browser: ${value}`;
    case "tab":
      return `Switch to tab ${value}, counted from 0`;
    case "dialog":
      if (value !== "accept") return "Dismiss the dialog";
      return `Accept the dialog${"text" in step ? ` with ${quoted(step.text)}` : ""}`;
    case "wait":
      return `Wait ${value} ms`;
    case "read":
      return readingInWords(step, own(WHOLES, value) ?? target);
    case "answer":
      return `Answer ${quoted(value)}`;
    case "impossible":
      return `Say that it can't be done: ${quoted(value)}`;
    case "expect":
      return `Make sure that ${conditionInWords(value)}`;
    case "set":
      return `Set ${value} to ${step.to}`;
    case "if":
    case "while":
      return `${VERBS[verb]} ${conditionInWords(value)}:`;
    case "for":
      return `For each ${value} of ${step.of}:`;
    case "pages":
      return `On every page, going on by ${elementInWords(value)}:`;
    case "break":
      return `Leave the loop if ${conditionInWords(value)}`;
    default:
      return `${VERBS[verb]} ${target}`;
  }
}

/** @param {Table} step @param {string} source */
function readingInWords({ property, regex, into, append }, source) {
  const what = property ? `the ${property} of ${source}` : source;
  const part = regex ? `, keeping what matches ${regex},` : "";
  return `Read ${what}${part} ${append ? `onto the list ${append}` : `as ${into}`}`;
}

/** @param {unknown} condition */
function conditionInWords(condition) {
  return isTable(condition) ? `${elementInWords(condition)} is there` : String(condition);
}

/** @param {unknown} element @returns {string} */
function elementInWords(element) {
  if (!isTable(element)) return String(element);
  const { role = "*", name, contains, matches, has, lacks, nth } = element;
  const relations = ["in", "after", "before"].filter((key) => key in element);
  const words = [
    "the",
    nth !== undefined && ordinal(nth),
    own(ROLES, role) ?? role,
    name !== undefined && quoted(name),
    contains !== undefined && `with ${quoted(contains)} in its name`,
    matches !== undefined && `whose name matches ${matches}`,
    has !== undefined && `that has ${quoted(has)}`,
    lacks !== undefined && `without ${quoted(lacks)}`,
    ...relations.map((key) => `${key} ${elementInWords(element[key])}`),
  ];
  return words.filter(Boolean).join(" ");
}

/** @param {unknown} nth */
function ordinal(nth) {
  if (typeof nth !== "number") return `number ${nth}`;
  if (nth === -1) return "last";
  const place = Math.abs(nth);
  const isTeen = Math.floor(place / 10) % 10 === 1;
  const ending = (!isTeen && ["th", "st", "nd", "rd"][place % 10]) || "th";
  return `${place}${ending}${nth < 0 ? " last" : ""}`;
}

/** @param {unknown} texts */
function quoted(texts) {
  return listOf(texts ?? "")
    .map((text) => `“${inBrief(String(text))}”`)
    .join(" and ");
}

/** @param {string} text */
function inBrief(text) {
  const letters = [...text.replaceAll(LITERAL_BRACES, "{{")];
  if (letters.length <= 3 * KEPT_LETTERS) return letters.join("");
  return `${letters.slice(0, KEPT_LETTERS).join("")} … ${letters.slice(-KEPT_LETTERS).join("")}`;
}

/** @param {Record<string, string>} words @param {unknown} key */
function own(words, key) {
  return typeof key === "string" && Object.hasOwn(words, key) ? words[key] : undefined;
}
