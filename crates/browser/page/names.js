// Accessible names, computed in the order that Chromium tries their sources.

import { drawnChildrenOf, isElement, isSecret, isText, labelsOf, squeeze, UNDRAWN } from "./dom.js";
import { CELLS, NAMED_BY_CONTENT } from "./roles.js";
import { isShown } from "./visibility.js";

/**
 * @typedef {object} Reading
 * @property {Element} subject The element being named, which is left out of its own label.
 * @property {boolean} [referred] Inside `aria-labelledby`, which is followed only once.
 * @property {boolean} [hiddenToo]
 * @property {boolean} [plain] Without text from style sheets, which is slow to look up.
 */

/** @type {Record<string, string>} */
const BUTTON_DEFAULTS = { submit: "Submit", reset: "Reset", image: "Submit", file: "Choose File" };

const FIELDS = new Set(["input", "select", "textarea"]);

/** @type {Map<string, string>} */
const CAPTION_TAGS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["svg", "title"],
]);

/**
 * @param {Element} element
 * @param {string} role
 * @param {CSSStyleDeclaration} [style] Its own, where that is at hand.
 * @returns {{name: string, fromContent: boolean}}
 */
export function nameOf(element, role, style) {
  const given = squeeze(givenName(element, { subject: element }));
  if (given) return { name: given, fromContent: false };
  const isCell = CELLS.has(role);
  // A cell that lays out a whole table would repeat all of it.
  const holdsTable = isCell && element.firstElementChild && element.querySelector("table");
  if (NAMED_BY_CONTENT.has(role) && !holdsTable) {
    const name = contentNameOf(element, isCell, style);
    if (name) return { name, fromContent: true };
  }
  const hint =
    element.hasAttributes() &&
    (element.getAttribute("title") ||
      element.getAttribute("placeholder") ||
      element.getAttribute("aria-placeholder"));
  return { name: hint ? squeeze(hint) : "", fromContent: false };
}

/**
 * @param {Element} element
 * @param {boolean} [plain]
 * @param {CSSStyleDeclaration} [style]
 */
export function contentNameOf(element, plain, style = getComputedStyle(element)) {
  return squeeze(contentText(element, style, { subject: element, plain }));
}

/**
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 */
export function transformed(text, style) {
  switch (style.textTransform) {
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    case "capitalize":
      return text.replace(/(?<![\p{L}\p{N}'’])\p{Ll}/gu, (letter) => letter.toUpperCase());
    default:
      return text;
  }
}

/**
 * @param {Element} element
 * @param {"::before" | "::after"} pseudo
 * @param {boolean} [hiddenToo]
 * @returns {string} The text that a style sheet puts there.
 */
export function generatedText(element, pseudo, hiddenToo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal" || style.display === "none") return "";
  if (!hiddenToo && style.visibility !== "visible") return "";
  let text = "";
  const parts = /url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|(\/)/g;
  for (const [, quoted, attribute, slash] of content.matchAll(parts)) {
    // What follows a slash is the alternative for what came before it.
    if (slash) text = "";
    else if (attribute) text += element.getAttribute(attribute) ?? "";
    else if (quoted) text += quoted.replace(/\\[0-9a-f]{1,2} |\\(.)/g, (_, kept) => kept ?? " ");
  }
  return text && style.display !== "inline" ? ` ${text} ` : text;
}

/**
 * The name that the author or the markup gives, apart from content.
 * @param {Element} element
 * @param {Reading} reading
 * @returns {string}
 */
function givenName(element, reading) {
  if (!element.hasAttributes()) return nativeName(element, reading);
  const references = reading.referred ? null : element.getAttribute("aria-labelledby");
  if (references) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const texts = references.split(/\s+/).map((id) => {
      const label = root.getElementById(id);
      if (!label) return "";
      return textOf(label, { subject: element, referred: true, hiddenToo: !isShown(label) }, true);
    });
    if (texts.join("").trim()) return texts.join(" ");
  }
  const label = element.getAttribute("aria-label");
  if (label?.trim()) return label;
  return nativeName(element, reading);
}

/**
 * @param {Element} element
 * @param {Reading} reading
 * @returns {string}
 */
function nativeName(element, reading) {
  if (element === reading.subject && !reading.referred) {
    const texts = labelsOf(element).map((label) => textOf(label, reading, true));
    if (texts.some((text) => text.trim())) return texts.join(" ");
  }
  const tag = element.localName;
  if (tag === "img") return element.getAttribute("alt") ?? "";
  if (tag === "option" || tag === "optgroup") {
    return /** @type {HTMLOptionElement} */ (element).label;
  }
  if (tag === "input" && element instanceof HTMLInputElement) {
    const { type, alt, value } = element;
    if (type === "image") return alt || value || element.title || BUTTON_DEFAULTS.image;
    if (type === "button" || type === "submit" || type === "reset") {
      return element.getAttribute("value") ?? BUTTON_DEFAULTS[type] ?? "";
    }
    return BUTTON_DEFAULTS[type] ?? "";
  }
  const captionTag = CAPTION_TAGS.get(tag);
  const caption = captionTag ? element.querySelector(`:scope > ${captionTag}`) : null;
  if (!caption) return "";
  return tag === "svg" ? caption.textContent : textOf(caption, reading, true);
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {Reading} reading
 * @param {boolean} [asLabel]
 * @returns {string}
 */
function textOf(element, reading, asLabel) {
  const tag = element.localName;
  if (UNDRAWN.has(tag) || (element === reading.subject && !asLabel)) return "";
  const style = getComputedStyle(element);
  const { display } = style;
  if (!reading.hiddenToo) {
    if (display === "none") return "";
    if (!asLabel && element.getAttribute("aria-hidden") === "true") return "";
  }
  if (tag === "br") return " ";
  const given = (FIELDS.has(tag) && embeddedValue(element)) || givenName(element, reading);
  if (given) return reading.hiddenToo || style.visibility === "visible" ? ` ${given} ` : "";
  const isLeaf = tag === "select" || tag === "textarea" || tag === "iframe";
  const content = isLeaf ? "" : contentText(element, style, reading);
  const title = content.trim() ? null : element.getAttribute("title");
  if (title) return ` ${title} `;
  return display === "inline" || display === "contents" ? content : ` ${content} `;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Reading} reading
 */
function contentText(element, style, reading) {
  let text = "";
  for (const child of drawnChildrenOf(element)) {
    if (isElement(child)) {
      text += textOf(child, reading);
    } else if (isText(child) && (reading.hiddenToo || style.visibility === "visible")) {
      text += transformed(child.data, style);
    }
  }
  if (reading.plain) return text;
  const before = generatedText(element, "::before", reading.hiddenToo);
  return before + text + generatedText(element, "::after", reading.hiddenToo);
}

/** @param {Element} element A field inside a label reads as its value. */
function embeddedValue(element) {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => option.label).join(" ");
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement) || isSecret(element)) return "";
  return ["checkbox", "radio", "file", "image"].includes(element.type) ? "" : element.value;
}
