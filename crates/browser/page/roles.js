// An element's role, under the name that Chromium's accessibility tree gives it.

import { parentOf } from "./dom.js";
import { isShown } from "./visibility.js";

/** @param {string} list */
const setOf = (list) => new Set(list.split(" "));

/** Roles that a user operates. */
export const WIDGETS = setOf(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio " +
    "searchbox slider spinbutton switch tab textbox treeitem ColorWell Date DateTime " +
    "DisclosureTriangle InputTime",
);

export const CELLS = setOf("cell columnheader gridcell rowheader");

export const NAMED_BY_CONTENT = setOf(
  "button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab " +
    "tooltip treeitem DisclosureTriangle cell columnheader gridcell rowheader",
);

export const CHECKABLE = setOf("checkbox menuitemcheckbox menuitemradio radio switch");

/** Roles that get no line unless they have a name or a state. */
export const QUIET = setOf(
  "banner caption definition form generic group image list listitem navigation paragraph region " +
    "rowgroup separator term",
);

const ARIA_ROLES = new Set([
  ...WIDGETS,
  ...CELLS,
  ...QUIET,
  ...setOf(
    "alert alertdialog application article blockquote complementary contentinfo deletion dialog " +
      "document feed figure grid heading insertion log main marquee math menu menubar meter note " +
      "progressbar radiogroup row scrollbar search status table tablist tabpanel timer toolbar " +
      "tooltip tree treegrid",
  ),
]);

/** @type {Map<string, string>} */
const TAG_ROLES = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    audio: "Audio",
    blockquote: "blockquote",
    button: "button",
    canvas: "Canvas",
    del: "deletion",
    details: "group",
    dialog: "dialog",
    fieldset: "group",
    figure: "figure",
    form: "form",
    frame: "Iframe",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    hr: "separator",
    iframe: "Iframe",
    img: "image",
    ins: "insertion",
    li: "listitem",
    main: "main",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    optgroup: "group",
    option: "option",
    output: "status",
    p: "paragraph",
    progress: "progressbar",
    s: "deletion",
    search: "search",
    section: "region",
    summary: "DisclosureTriangle",
    svg: "image",
    table: "table",
    textarea: "textbox",
    ul: "list",
    video: "Video",
  }),
);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  color: "ColorWell",
  date: "Date",
  "datetime-local": "DateTime",
  file: "button",
  image: "button",
  month: "DateTime",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
  time: "InputTime",
  week: "DateTime",
};

/**
 * @param {Element} element
 * @returns {string}
 */
export function roleOf(element) {
  const given = element.getAttribute("role");
  if (given === null) return nativeRoleOf(element);
  for (const role of given.toLowerCase().split(/\s+/)) {
    if (role === "img") return "image";
    if (ARIA_ROLES.has(role)) return role;
    if (role === "none" || role === "presentation") {
      const native = nativeRoleOf(element);
      return WIDGETS.has(native) || native === "Iframe" ? native : "generic";
    }
  }
  return nativeRoleOf(element);
}

/**
 * @param {Element} element
 * @returns {HTMLInputElement | null} The hidden input that this label is drawn in place of.
 */
export function inputBehind(element) {
  if (element.localName !== "label") return null;
  const { control } = /** @type {HTMLLabelElement} */ (element);
  if (!(control instanceof HTMLInputElement) || isShown(control)) return null;
  return ["checkbox", "radio", "file"].includes(control.type) ? control : null;
}

/**
 * @param {Element} element
 * @returns {string}
 */
function nativeRoleOf(element) {
  const tag = element.localName;
  switch (tag) {
    case "a":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href")
        ? "link"
        : "generic";
    case "input": {
      const { type, list } = /** @type {HTMLInputElement} */ (element);
      const role = INPUT_ROLES[type] ?? "textbox";
      return list && role.endsWith("box") ? "combobox" : role;
    }
    case "select": {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (element);
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "label": {
      const input = inputBehind(element);
      return input ? roleOf(input) : "LabelText";
    }
    case "header":
    case "footer":
      if (element.closest("article, aside, main, nav, section")) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    case "tr":
    case "td":
    case "th":
      return tablePartRoleOf(element);
    default:
      return isEditingHost(element) ? "textbox" : (TAG_ROLES.get(tag) ?? "generic");
  }
}

/** @param {Element} element */
function isEditingHost(element) {
  if (element.localName !== "body" && !element.hasAttribute("contenteditable")) return false;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  const parent = parentOf(element);
  return element === document.body || !(parent instanceof HTMLElement && parent.isContentEditable);
}

/** @param {Element} part */
function tablePartRoleOf(part) {
  const tableRole = part.closest("table")?.getAttribute("role");
  if (tableRole === "presentation" || tableRole === "none") return "generic";
  if (part.localName === "tr") return "row";
  if (part.localName === "td") return tableRole?.endsWith("grid") ? "gridcell" : "cell";
  const scope = part.getAttribute("scope");
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const besideData = part.parentElement?.querySelector(":scope > td:not(:empty)");
  return besideData && !part.closest("thead") ? "rowheader" : "columnheader";
}
