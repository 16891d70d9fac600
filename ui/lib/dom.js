// Building and updating elements. Strings always become text nodes, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * Attributes named `on…` are listeners. One that is false or absent is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * Leaves unchanged text alone, so that a selection in it survives.
 * @param {Element} element @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {() => unknown} onSubmit @param {Attributes} attributes @param {Child[]} children */
export function form(onSubmit, attributes, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    onSubmit();
  };
  return el("form", { ...attributes, onsubmit }, ...children);
}

/** Messages put names and commands between backticks. @param {string} message */
export function withCode(message) {
  return message.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? el("code", {}, part) : part));
}

/** @type {WeakMap<Element, {key: string, drawnFrom: string}>} */
const drawn = new WeakMap();

/**
 * Makes `parent`'s children show `items`. Unchanged items keep their elements, and the focus stays
 * with an item that is drawn again.
 * @template Item
 * @param {Element} parent @param {Item[]} items
 * @param {(item: Item, index: number) => string | number} keyOf
 * @param {(item: Item, index: number) => Element} draw
 */
export function syncList(parent, items, keyOf, draw) {
  const before = new Map([...parent.children].map((child) => [drawn.get(child)?.key, child]));
  const focused = document.activeElement;
  /** @type {HTMLElement | undefined} */
  let heir;
  const children = items.map((item, index) => {
    const key = String(keyOf(item, index));
    const drawnFrom = JSON.stringify(item);
    const old = before.get(key);
    if (old && drawn.get(old)?.drawnFrom === drawnFrom) return old;
    const child = draw(item, index);
    drawn.set(child, { key, drawnFrom });
    if (old?.contains(focused)) {
      heir = controlsIn(child)[controlsIn(old).indexOf(/** @type {HTMLElement} */ (focused))];
    }
    return child;
  });

  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  heir?.focus({ preventScroll: true });
}

/** @param {Element} element @returns {HTMLElement[]} */
function controlsIn(element) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("a, button"))];
}
