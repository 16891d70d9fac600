// This frame's accessibility tree: which nodes get a line, and how text is joined between them.

import {
  invitesTheMouse,
  isHiddenControl,
  isMeantForClicks,
  isScriptClickable,
} from "./clickable.js";
import {
  drawnChildrenOf,
  elementAt,
  focusedElement,
  isElement,
  isSecret,
  isText,
  lineageOf,
  parentOf,
  singleSpaced,
  soleTextOf,
  squeeze,
  UNDRAWN,
} from "./dom.js";
import { hintOf, tellsNothing } from "./hints.js";
import { idOf } from "./ids.js";
import { contentNameOf, generatedText, nameOf, transformed } from "./names.js";
import { QUIET, roleOf, WIDGETS } from "./roles.js";
import { propertiesOf } from "./states.js";
import { clipperOf, hasArea, isShown } from "./visibility.js";

/** @import { Property } from "./states.js" */

/**
 * @typedef {object} Entry
 * @property {Element | Text} source For text, the first of the joined nodes.
 * @property {Text} [last] The last of them.
 * @property {string} role
 * @property {string} name
 * @property {Property[]} properties
 * @property {Entry[]} children
 * @property {boolean} operable
 */

/**
 * What an element passes down to its content.
 * @typedef {object} Scope
 * @property {Entry[]} into
 * @property {string} said The name that the content follows, and need not repeat.
 * @property {boolean} saidInParts That name was made from the content.
 * @property {Element | null} namedByText The element, if its name is its one text.
 * @property {boolean} textOnly Hidden from assistive technology, yet there for the eye.
 * @property {boolean} inWidget
 * @property {string} cursor
 * @property {Element | null} clipper An ancestor that has shrunk to nothing and hides its overflow.
 */

/** @typedef {{id: number, role: string, name: string, secret: boolean}} Target */

const LEAVES = new Set("audio canvas frame iframe img input textarea video".split(" "));
const NAMED = "[aria-label], [aria-labelledby], [title]";
const PICTURED = new Set("button generic image link listitem menuitem option tab".split(" "));
const LONGEST_CLICKABLE_NAME = 200;

/**
 * @param {Element} [part] Only this, instead of the whole page.
 * @returns {Entry}
 */
export function buildTree(part) {
  const root = rootEntry();
  const top = part ?? topModal() ?? document.documentElement;
  if (top) root.children = new TreeBuilder().entriesOf(top);
  return root;
}

/**
 * @param {Element | Text} node
 * @returns {Target} The node as the tree would show it.
 */
export function describe(node) {
  if (node === document.documentElement) return targetOf(rootEntry());
  const [own] = new TreeBuilder().entriesOf(node);
  if (own?.source === node) return targetOf(own);
  const role = node instanceof Text ? "StaticText" : roleOf(node);
  const name = node instanceof Text ? "" : nameOf(node, role).name;
  return targetOf(entryFor(node, role, name || squeeze(own?.name ?? "").slice(0, 80)));
}

/**
 * @param {Entry} entry
 * @returns {Target}
 */
export function targetOf({ source, role, name }) {
  return { id: idOf(source), role, name, secret: isSecret(source) };
}

function rootEntry() {
  const root = entryFor(document.documentElement ?? new Text(), "RootWebArea", document.title);
  if (window === top && !focusedElement()) root.properties.push(["focused", "True"]);
  return root;
}

/**
 * @param {Element | Text} source
 * @param {string} role
 * @param {string} name
 * @param {Text} [last]
 * @returns {Entry}
 */
function entryFor(source, role, name, last) {
  return { source, last, role, name, properties: [], children: [], operable: WIDGETS.has(role) };
}

/** While a modal dialog is open, nothing outside it can be used. */
function topModal() {
  const near = [...lineageOf(focusedElement()), ...lineageOf(elementAt([0, 0]))];
  const modals = [...near, ...document.getElementsByTagName("dialog")];
  return modals.find((element) => element.matches("dialog:modal"));
}

class TreeBuilder {
  #focused = focusedElement();
  #text = "";
  /** @type {Element | Text | null} */
  #first = null;
  /** @type {Text | undefined} */
  #last;
  /** Counts the operable entries so far. */
  #operables = 0;

  /**
   * @param {Element | Text} node
   * @returns {Entry[]}
   */
  entriesOf(node) {
    /** @type {Scope} */
    const scope = {
      into: [],
      said: "",
      saidInParts: false,
      namedByText: null,
      textOnly: false,
      inWidget: false,
      cursor: "auto",
      clipper: null,
    };
    const parent = parentOf(node);
    if (node instanceof Element) this.#visit(node, scope);
    else if (parent) this.#addText(node, node.data, getComputedStyle(parent));
    this.#endText(scope);
    return scope.into;
  }

  /**
   * @param {Element} element
   * @param {Scope} outer
   */
  #visit(element, outer) {
    const tag = element.localName;
    if (UNDRAWN.has(tag)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    if (tag === "br") return this.#endText(outer);

    const isInline = display.startsWith("inline") || display === "contents";
    const scope = { ...outer };
    scope.cursor = style.cursor;
    scope.textOnly ||=
      element.hasAttributes() &&
      (element.getAttribute("aria-hidden") === "true" || element.hasAttribute("inert"));
    if (outer.clipper || display !== "inline")
      scope.clipper = clipperOf(element, style, outer.clipper);
    const visible = !scope.clipper && style.visibility === "visible";
    let entry = null;
    if (visible && !outer.textOnly) {
      entry = scope.textOnly
        ? hiddenEntryOf(element, outer)
        : this.#entryOf(element, style, scope, outer);
    }

    const separate =
      entry !== null || !isInline || scope.said !== outer.said || scope.textOnly !== outer.textOnly;
    if (separate) this.#endText(outer);
    else this.#keepGap(style, "left");
    if (entry) scope.into = entry.children;
    const operablesBefore = this.#operables;
    const hasContent = !LEAVES.has(tag) && scope.namedByText !== element;
    if (tag === "select" && element instanceof HTMLSelectElement) {
      if (entry) entry.children = optionEntriesOf(element);
    } else if (hasContent && (isInline || style.contentVisibility !== "hidden")) {
      this.#visitContent(element, style, scope, visible);
    }
    if (separate) this.#endText(scope);
    else this.#keepGap(style, "right");
    if (entry) this.#place(entry, element, outer, this.#operables > operablesBefore);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Scope} scope
   * @param {boolean} visible
   */
  #visitContent(element, style, scope, visible) {
    const children = drawnChildrenOf(element);
    for (const child of children) {
      if (isElement(child)) this.#visit(child, scope);
      else if (visible && isText(child)) this.#addText(child, child.data, style);
    }
    if (visible && children.length === 0 && element.hasAttributes()) {
      const text = generatedText(element, "::before") + generatedText(element, "::after");
      if (hasWords(text)) this.#addText(element, text, style);
    }
  }

  /**
   * Also fills in what the element passes down.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Scope} scope
   * @param {Scope} outer
   * @returns {Entry | null} Null if the element is only there for layout.
   */
  #entryOf(element, style, scope, outer) {
    const role = roleOf(element);
    if (role === "LabelText") {
      const { control } = /** @type {HTMLLabelElement} */ (element);
      if (control && isShown(control)) {
        scope.said = nameOf(control, roleOf(control)).name;
        scope.saidInParts = true;
        return null;
      }
    }
    const isWidget = WIDGETS.has(role);
    const looksClickable =
      scope.cursor !== outer.cursor && !outer.inWidget && invitesTheMouse(element, scope.cursor);
    const clickable = !isWidget && isScriptClickable(element, looksClickable, outer.inWidget);
    const isBare = role === "generic" || role === "LabelText";
    if (isBare && !clickable && !(element.hasAttributes() && element.matches(NAMED))) return null;
    const isScriptLink = clickable && isBare && element.localName === "a";
    const { name, fromContent } = nameOf(element, isScriptLink ? "link" : role, style);
    const entry = entryFor(element, isScriptLink ? "link" : role, name);
    entry.properties = propertiesOf(element, role, this.#focused);
    entry.operable ||= clickable;
    if (QUIET.has(role) && !name && !clickable && entry.properties.length === 0) {
      if (role === "image") scope.textOnly = element.localName !== "svg";
      return null;
    }
    scope.inWidget ||= isWidget && role !== "listbox" && role !== "combobox";
    if (role === "textbox") {
      scope.said = squeeze(entry.properties.find(([key]) => key === "value")?.[1] ?? "");
      scope.saidInParts = true;
    } else if (name || !outer.saidInParts) {
      scope.said = name;
      scope.saidInParts = fromContent || role === "image" || isWidget;
      if (fromContent && soleTextOf(element)) scope.namedByText = element;
    }
    return entry;
  }

  /**
   * @param {Entry} entry
   * @param {Element} element
   * @param {Scope} outer
   * @param {boolean} holdsOperables
   */
  #place(entry, element, outer, holdsOperables) {
    if (entry.operable && !WIDGETS.has(entry.role)) {
      // A listener on a container is most likely there for the controls inside it.
      const isMeant = isMeantForClicks(element, outer.cursor === "pointer");
      const delegates = holdsOperables && !isMeant;
      entry.operable = !delegates && (entry.children.length > 0 || hasArea(element));
      if (entry.operable) markClickable(entry, element, holdsOperables, isMeant);
    }
    if (entry.operable) {
      this.#operables++;
      addHint(entry, element);
    }
    const isBlank = !entry.operable && !entry.name && entry.properties.length === 0;
    if (isBlank && (QUIET.has(entry.role) || entry.role === "LabelText")) {
      for (const child of entry.children) outer.into.push(child);
    } else {
      outer.into.push(entry);
    }
  }

  /**
   * @param {Element | Text} source
   * @param {string} data
   * @param {CSSStyleDeclaration} style
   */
  #addText(source, data, style) {
    if (!/\S/.test(data)) {
      if (data && this.#first) this.#text += keepsLines(data, style) ? data : " ";
      return;
    }
    this.#first ??= source;
    if (isText(source)) this.#last = source;
    this.#text += transformed(keepsLines(data, style) ? data : singleSpaced(data), style);
  }

  /**
   * Words that a style sets apart must not run together.
   * @param {CSSStyleDeclaration} style
   * @param {"left" | "right"} side
   */
  #keepGap(style, side) {
    if (!this.#first) return;
    const size = (/** @type {string} */ part) =>
      Number.parseFloat(style.getPropertyValue(`${part}-${side}`));
    if (size("margin") > 1 || size("padding") > 1) this.#text += " ";
  }

  /** @param {Scope} scope */
  #endText(scope) {
    const first = this.#first;
    if (!first) return;
    const last = this.#last;
    const text = this.#text;
    this.#first = null;
    this.#last = undefined;
    this.#text = "";
    const flat = squeeze(text);
    if (scope.saidInParts ? scope.said.includes(flat) : scope.said === flat) return;
    if ((scope.textOnly || (scope.inWidget && scope.said)) && !hasWords(flat)) return;
    const name = text.includes("\n") ? text.trim() : flat;
    scope.into.push(entryFor(first, "StaticText", name, last));
  }
}

/**
 * @param {string} data
 * @param {CSSStyleDeclaration} style
 */
function keepsLines(data, style) {
  return data.includes("\n") && /^(pre|break-spaces)/.test(style.whiteSpace);
}

/** @param {string} text False for icons and punctuation. */
function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/**
 * @param {Element} element The outermost that is hidden from assistive technology.
 * @param {Scope} outer
 * @returns {Entry | null}
 */
function hiddenEntryOf(element, outer) {
  if (outer.inWidget || !isHiddenControl(element, outer.cursor === "pointer")) return null;
  return { ...entryFor(element, "generic", ""), operable: true };
}

/**
 * @param {Entry} entry
 * @param {Element} element
 */
function addHint(entry, element) {
  if (entry.children.length > 0 || !tellsNothing(entry.name) || !PICTURED.has(entry.role)) return;
  const hint = hintOf(element);
  if (hint) entry.properties.push(["hint", hint]);
}

/**
 * @param {Entry} entry
 * @param {Element} element
 * @param {boolean} holdsOperables
 * @param {boolean} isMeant For clicks on itself.
 */
function markClickable(entry, element, holdsOperables, isMeant) {
  entry.properties.push(["clickable", "True"]);
  if (entry.name || holdsOperables || entry.role === "row" || entry.children.length > 8) return;
  const name = contentNameOf(element);
  if (name.length > LONGEST_CLICKABLE_NAME) return;
  entry.name = name;
  // The listener may be there for each of its items, as in a list that is sorted by dragging.
  if (!isMeant && entry.children.length > 1) return;
  entry.children = entry.children.filter(
    (child) => child.role !== "StaticText" || !name.includes(squeeze(child.name)),
  );
}

/**
 * @param {Element} list A select, or a group in one.
 * @returns {Entry[]}
 */
function optionEntriesOf(list) {
  const items = [...list.querySelectorAll(":scope > option, :scope > optgroup")];
  return items
    .filter((item) => !item.hasAttribute("hidden") && getComputedStyle(item).display !== "none")
    .map((item) => {
      const role = roleOf(item);
      const entry = entryFor(item, role, nameOf(item, role).name);
      if (role === "group") entry.children = optionEntriesOf(item);
      else entry.properties = propertiesOf(item, role, null);
      return entry;
    });
}
