// Writes JavaScript that finds an element again, in another attempt and another browser. Each way
// is tried on the page before it is given.

import { labelsOf, squeeze } from "./dom.js";

/** @typedef {Document | ShadowRoot | Element} Searchable */

const MARKS = "data-testid data-test data-qa data-cy data-role data-field itemprop aria-label role";
const GENERATED = /^(css|sc|jss|svelte|radix|headlessui|mui|ember|ooui|ext|yui|react|ng)[-_:\d]/i;
const HASHED = /__?(?=[a-z]*[A-Z][a-z]*[A-Z])[a-zA-Z]{5,8}$/;
const STATE_CLASS =
  /^(is|has)-|active|selected|current|hover|focus|open|checked|disabled|^(odd|even|first|last)$/;
const ITEMS = 'tr, li, article, [role="row"], [role="listitem"]';
const TITLES = "h1, h2, h3, h4, h5, h6, th, dt, a, strong, b";
const LONGEST_TITLE = 100;
const MOST_TITLES = 8;

/**
 * @param {Element} element
 * @param {string} intent A row is found by words of it, if it has any.
 * @returns {string | null}
 */
export function locatorOf(element, intent) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const start = rootLocator(root);
  if (!start) return null;
  const direct = (/** @type {string | undefined} */ css) =>
    css && `${start}.querySelector(${JSON.stringify(css)})`;
  const only = (/** @type {string[]} */ all) => all.find((css) => isOnly(root, css, element));
  return (
    direct(only(idSelectors(element))) ??
    byItem(element, start, (title) => intentShows(intent, title)) ??
    direct(only(markSelectors(element))) ??
    byLabel(element, start) ??
    byItem(element, start, (title) => /\p{L}/u.test(title)) ??
    direct(cssOf(element)) ??
    null
  );
}

/**
 * @param {Element} element
 * @param {string} intent
 * @returns {Element | null} Its list, if the element is what tells its item from the others.
 */
export function listTitledBy(element, intent) {
  const item = itemsAround(element).find((each) => each.matches("tr, li") || hasTwin(each));
  const isTitle = intentShows(intent, squeeze(element.textContent ?? ""));
  return item && isTitle ? (item.closest("table, ul, ol") ?? item.parentElement) : null;
}

/**
 * @param {Element} element
 * @param {Searchable} [root]
 * @returns {string | undefined} A selector of one or two parts that matches nothing else.
 */
function cssOf(element, root = /** @type {Document} */ (element.getRootNode())) {
  const own = selectorsOf(element);
  const alone = own.find((css) => isOnly(root, css, element));
  if (alone) return alone;
  for (let holder = element.parentElement; holder && holder !== root; ) {
    const around = holder;
    const outer = selectorsOf(around).find((css) => isOnly(root, css, around));
    const joints = !outer ? [] : around === element.parentElement ? [" ", " > "] : [" "];
    const joined = joints.flatMap((joint) => own.map((css) => outer + joint + css));
    const found = joined.find((css) => isOnly(root, css, element));
    if (found) return found;
    holder = around.parentElement;
  }
  return undefined;
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {string | null} Null for a closed shadow root, or a frame of another origin.
 */
function rootLocator(root) {
  if ("host" in root) {
    const host = root.mode === "open" && locatorOf(root.host, "");
    return host ? `${host}.shadowRoot` : null;
  }
  const view = root.defaultView;
  if (view === view?.top) return "document";
  const frame = view?.frameElement && locatorOf(view.frameElement, "");
  return frame ? `${frame}.contentDocument` : null;
}

/**
 * @param {Element} element
 * @param {string} start
 */
function byLabel(element, start) {
  const term = element.localName === "dd" ? element.previousElementSibling : null;
  const [label, link] =
    term?.localName === "dt" ? [term, "nextElementSibling"] : [labelsOf(element)[0], "control"];
  const text = label && titleOf(label);
  if (!text || withText(label, label.localName, text).length !== 1) return undefined;
  return `${findByText(start, label.localName, text)}.${link}`;
}

/**
 * @param {Element} element
 * @param {string} start
 * @param {(title: string) => boolean} suits
 */
function byItem(element, start, suits) {
  for (const item of itemsAround(element)) {
    const kind = item.matches(ITEMS) ? item.localName : classSelectors(item)[0];
    const inside = pathWithin(item, element);
    if (!kind || inside === undefined) continue;
    const list = item.parentElement && cssOf(item.closest("table") ?? item.parentElement);
    for (const title of titlesIn(item, element, suits)) {
      const text = titleOf(title);
      const own = `${kind} ${title.localName}`;
      const css = [list && `${list} ${own}`, own].find((css) => {
        const alike = css ? withText(title, css, text) : [];
        return alike.length > 0 && alike.every((each) => each.closest(kind) === item);
      });
      if (css) return `${findByText(start, css, text)}.closest(${JSON.stringify(kind)})${inside}`;
    }
  }
  return undefined;
}

/** @param {Element} element The rows, list items and cards that hold it, innermost first. */
function itemsAround(element) {
  const items = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    if (at.matches(ITEMS) || (at !== element && !at.matches("td, th") && hasTwin(at))) {
      items.push(at);
    }
  }
  return items.slice(0, 3);
}

/** @param {Element} element */
function hasTwin(element) {
  const [kind] = classSelectors(element);
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return kind !== undefined && neighbours.some((each) => each?.matches(kind));
}

/**
 * @param {Element} item
 * @param {Element} picked Its own text is what is checked, so it cannot find it.
 * @param {(title: string) => boolean} suits
 */
function titlesIn(item, picked, suits) {
  const isApart = (/** @type {Element} */ each) =>
    picked === item || !(each.contains(picked) || picked.contains(each));
  const titles = [...item.querySelectorAll(":not(button, option, script, style)")].filter(
    (each) => each.childElementCount === 0 && isApart(each) && suits(titleOf(each)),
  );
  const rank = (/** @type {Element} */ each) => Number(!item.contains(each.closest(TITLES)));
  return titles.sort((one, other) => rank(one) - rank(other)).slice(0, MOST_TITLES);
}

/**
 * @param {Element} item
 * @param {Element} element
 * @returns {string | undefined}
 */
function pathWithin(item, element) {
  if (item === element) return "";
  const css = cssOf(element, item);
  // A bare tag is alone only by chance, where a column is not.
  const cell = element.closest("td, th");
  if (cell?.parentElement === item && !(css && /[#.[]/.test(css))) {
    const rest = pathWithin(cell, element);
    if (rest !== undefined) return `.cells[${[...item.children].indexOf(cell)}]${rest}`;
  }
  return css && `.querySelector(${JSON.stringify(css)})`;
}

/** @param {Element} element Empty unless its text is one short line. */
function titleOf(element) {
  const text = (element.textContent ?? "").trim();
  return text.length <= LONGEST_TITLE && text === squeeze(text) ? text : "";
}

/** @type {(near: Element, css: string, text: string) => Element[]} */
const withText = (near, css, text) =>
  [.../** @type {Document} */ (near.getRootNode()).querySelectorAll(css)].filter(
    (each) => each.textContent?.trim() === text,
  );

/** @type {(start: string, css: string, text: string) => string} */
const findByText = (start, css, text) =>
  `[...${start}.querySelectorAll(${JSON.stringify(css)})]` +
  `.find((it) => it.textContent.trim() === ${JSON.stringify(text)})`;

/** @type {(intent: string, text: string) => boolean} */
const intentShows = (intent, text) =>
  text.length > 2 && intent.toLowerCase().includes(text.toLowerCase());

/** @type {(root: Searchable, css: string, element: Element) => boolean} */
const isOnly = (root, css, element) => {
  const found = root.querySelectorAll(css);
  return found.length === 1 && found[0] === element;
};

/** @param {Element} element Sturdiest first. */
function selectorsOf(element) {
  const tag = CSS.escape(element.localName);
  return [...idSelectors(element), ...markSelectors(element), ...classSelectors(element), tag];
}

/** @param {Element} element */
function idSelectors(element) {
  const id = element.getAttribute("id") ?? "";
  return isSturdy(id) ? [`#${CSS.escape(id)}`] : [];
}

/** @param {Element} element */
function markSelectors(element) {
  const test = (/** @type {string} */ name) => {
    const value = element.getAttribute(name) ?? "";
    return isSturdy(value) ? `[${name}='${value.replace(/['\\]/g, "\\$&")}']` : "";
  };
  const isChoice = element.matches('input[type="radio"], input[type="checkbox"]');
  const tests = [
    isChoice && test("name") && test("value") && test("name") + test("value"),
    test("name"),
    ...MARKS.split(" ").map(test),
    element.matches("input, button") && test("type"),
  ];
  return tests.filter(Boolean).map((each) => CSS.escape(element.localName) + each);
}

/** @param {Element} element */
function classSelectors(element) {
  const names = [...element.classList].filter((name) => isSturdy(name) && !STATE_CLASS.test(name));
  return names.map((name) => `${CSS.escape(element.localName)}.${CSS.escape(name)}`);
}

/** @param {string} name A number is taken for a row's id or a counter, except as in `address2`. */
function isSturdy(name) {
  const isPlain = /^\p{L}[^\d\p{C}]*$|^\D{6,}[a-z]\d$/u.test(name) && name.length <= 60;
  return isPlain && !GENERATED.test(name) && !HASHED.test(name);
}
