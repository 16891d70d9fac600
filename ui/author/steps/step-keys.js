// Which keys each verb takes, and what the form calls them.

/** @import { Table } from "./step-words.js" */

export const ELEMENT_KEYS = [
  "name",
  "contains",
  "matches",
  "has",
  "lacks",
  "in",
  "after",
  "before",
  "nth",
];

/**
 * `blank` is a new step, whose keys stay in the form, and `more` are the keys that it may also have.
 * @type {Record<string, {label: string, blank: Table, more?: string[]}>}
 */
export const VERB_KEYS = {
  click: onElement({ click: "link" }),
  fill: onElement({ fill: "textbox", text: "" }, "enter"),
  type: onElement({ type: "textbox", text: "" }, "enter"),
  select: onElement({ select: "combobox", option: "" }),
  check: onElement({ check: "checkbox" }),
  uncheck: onElement({ uncheck: "checkbox" }),
  hover: onElement({ hover: "link" }),
  upload: onElement({ upload: "button", file: "" }),
  press: { label: "Key", blank: { press: "Enter" }, more: ["on"] },
  goto: { label: "Address", blank: { goto: "/" } },
  browser: { label: "Command", blank: { browser: "back" } },
  tab: { label: "Tab, counted from 0", blank: { tab: 0 } },
  dialog: { label: "Answer", blank: { dialog: "accept" }, more: ["text"] },
  wait: { label: "Milliseconds", blank: { wait: 500 } },
  read: onElement({ read: "cell" }, "into", "append", "regex", "property"),
  answer: { label: "Answer", blank: { answer: "" } },
  impossible: { label: "Reason", blank: { impossible: "" } },
  expect: { label: "Condition", blank: { expect: "" } },
  set: { label: "Variable", blank: { set: "", to: "" } },
  if: { label: "Condition", blank: { if: "", do: [] }, more: ["else"] },
  while: { label: "Condition", blank: { while: "", do: [] } },
  for: { label: "Variable", blank: { for: "item", of: "", do: [] } },
  pages: { label: "The next page's link", blank: { pages: { role: "link", name: "" }, do: [] } },
  break: { label: "Condition", blank: { break: "" } },
};

/** @type {Record<string, string>} */
export const KEY_LABELS = {
  role: "Role",
  name: "Name",
  contains: "Name contains",
  matches: "Name matches",
  has: "Has the words",
  lacks: "Lacks the words",
  in: "Inside",
  after: "After",
  before: "Before",
  nth: "Which match (1 is the first, -1 the last)",
  text: "Text",
  enter: "Then press Enter",
  option: "Option",
  file: "File",
  on: "On",
  property: "Property",
  regex: "Keep what matches",
  into: "Into the variable",
  append: "Onto the list",
  to: "Expression",
  of: "List",
  else: "Otherwise",
};

/** What a key starts as when it is added. @param {string} key @returns {unknown} */
export function blankValue(key) {
  if (["in", "after", "before", "on"].includes(key)) return { role: "*", has: "" };
  if (key === "else") return [];
  if (key === "enter") return true;
  return key === "nth" ? 1 : "";
}

/**
 * The step with another verb. It keeps the keys that the new verb takes too.
 * @param {Table} step @param {string | undefined} before @param {string} verb
 */
export function withVerb(step, before, verb) {
  const { label, blank, more = [] } = VERB_KEYS[verb];
  const takes = (/** @type {string} */ key) => Object.hasOwn(blank, key) || more.includes(key);
  const kept = Object.fromEntries(Object.entries(step).filter(([key]) => takes(key)));
  const sameSort = before && VERB_KEYS[before].label === label && step[before] !== undefined;
  const wasChosen = sameSort && step[before] !== VERB_KEYS[before].blank[before];
  const isUnnamed = more.includes("name") && !ELEMENT_KEYS.some((key) => key in kept);
  /** @type {Table} */
  const changed = {
    [verb]: null,
    ...(isUnnamed && { name: "" }),
    ...structuredClone(blank),
    ...kept,
  };
  if (wasChosen) changed[verb] = step[before];
  if (verb === "read" && !("append" in changed)) changed.into ??= "found";
  return changed;
}

/** @param {Table} blank @param {string[]} more */
function onElement(blank, ...more) {
  return { label: "Role", blank, more: [...ELEMENT_KEYS, ...more] };
}
