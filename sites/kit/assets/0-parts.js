// What the widgets share. Each file keeps its names to itself, since a site's scripts follow in the
// same scope. Nothing here uses a timer or the real clock.

// biome-ignore lint/correctness/noUnusedVariables: the other files of the bundle use it.
const WidgetParts = (() => {
  let lastId = 0;

  /** @type {{ anchor: HTMLElement, popup: HTMLElement } | undefined} */
  let shown;

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
   */
  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    setAttributes(element, attributes);
    element.append(...children);
    return element;
  }

  /** @param {Element} element @param {Record<string, string>} attributes */
  function setAttributes(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  }

  /** @param {Element} element */
  function idOf(element) {
    element.id ||= `ui-${++lastId}`;
    return element.id;
  }

  /** @param {Event} event @param {string} selector */
  function closest({ target }, selector) {
    const found = target instanceof Element ? target.closest(selector) : null;
    return found instanceof HTMLElement ? found : null;
  }

  /**
   * Calls `prepare` once for each match, now and whenever markup is added.
   * @template {HTMLElement} Kind
   * @param {string} selector @param {new () => Kind} kind @param {(element: Kind) => void} prepare
   */
  function enhance(selector, kind, prepare) {
    const prepared = new WeakSet();
    const scan = () => {
      for (const element of document.querySelectorAll(selector)) {
        if (!(element instanceof kind) || prepared.has(element)) continue;
        prepared.add(element);
        prepare(element);
      }
    };
    new MutationObserver(scan).observe(document, { childList: true, subtree: true });
    scan();
  }

  /** @param {HTMLElement} control */
  function announceChange(control) {
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** The item that an arrow key leads to. @template Item @param {Item[]} items @param {number} index @param {string} key */
  function step(items, index, key) {
    const next = { ArrowDown: index + 1, ArrowUp: Math.max(index, 0) - 1 }[key];
    return next === undefined ? undefined : items.at(next % items.length);
  }

  /** Arrows move through the options while the focus stays in `control`; Enter picks. @param {KeyboardEvent} event @param {HTMLElement} control @param {HTMLElement} list */
  function steerOptions(event, control, list) {
    const options = [...list.children].filter((it) => it.matches("[role=option]:not([hidden])"));
    const index = options.findIndex((option) => option.matches(".active"));
    const next = step(options, index, event.key);
    if (next) activate(control, list, next);
    else if (event.key === "Enter" && index >= 0) options[index].dispatchEvent(new Event("click"));
    else return;
    event.preventDefault();
  }

  /** @param {HTMLElement} control @param {HTMLElement} list @param {Element | undefined} option */
  function activate(control, list, option) {
    for (const other of list.children) other.classList.toggle("active", other === option);
    if (!option) return control.removeAttribute("aria-activedescendant");
    control.setAttribute("aria-activedescendant", idOf(option));
    option.scrollIntoView({ block: "nearest" });
  }

  /** Shows `popup` at `anchor`, in place of any other. @param {HTMLElement} anchor @param {HTMLElement} popup */
  function open(anchor, popup) {
    if (shown?.popup !== popup) {
      close();
      // Inside a label, it would become part of the control's name.
      (anchor.closest("label") ?? anchor).after(popup);
      shown = { anchor, popup };
      anchor.setAttribute("aria-controls", idOf(popup.querySelector("[role=listbox]") ?? popup));
      if (anchor.hasAttribute("aria-expanded")) anchor.setAttribute("aria-expanded", "true");
    }
    place();
  }

  function close() {
    if (!shown) return;
    const { anchor, popup } = shown;
    shown = undefined;
    if (popup.contains(document.activeElement)) anchor.focus();
    popup.remove();
    anchor.removeAttribute("aria-controls");
    anchor.removeAttribute("aria-activedescendant");
    if (anchor.hasAttribute("aria-expanded")) anchor.setAttribute("aria-expanded", "false");
  }

  /** The popup is fixed, so that no scrolling box or dialog cuts it off. */
  function place() {
    if (!shown) return;
    const { popup } = shown;
    const box = shown.anchor.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    popup.style.setProperty("--anchor-width", `${box.width}px`);
    const { offsetWidth: width, offsetHeight: height } = popup;
    const goesAbove = box.bottom + height + 4 > clientHeight && box.top > height + 4;
    popup.style.top = `${goesAbove ? box.top - height - 2 : box.bottom + 2}px`;
    popup.style.left = `${Math.max(0, Math.min(box.left, clientWidth - width - 4))}px`;
  }

  /** @param {Event} event */
  function closeIfOutside(event) {
    const path = event.composedPath();
    if (shown && !path.includes(shown.anchor) && !path.includes(shown.popup)) close();
  }

  document.addEventListener("mousedown", (event) => {
    closeIfOutside(event);
    // The focus stays where it is, so that typing can go on after a click.
    if (closest(event, ".picker") && !closest(event, "input")) event.preventDefault();
  });
  document.addEventListener("focusin", closeIfOutside);
  document.addEventListener("submit", close);
  document.addEventListener("scroll", place, true);
  window.addEventListener("resize", place);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !shown?.popup.isConnected) return;
    // The dialog or menu around it stays open.
    event.preventDefault();
    close();
  });

  return {
    make,
    setAttributes,
    idOf,
    closest,
    enhance,
    announceChange,
    step,
    steerOptions,
    activate,
    open,
    close,
  };
})();
