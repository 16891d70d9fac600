// `.dropdown`: its first child opens its last, on a click or, with `.on-hover`, under the pointer.

(() => {
  const { closest, enhance, step } = WidgetParts;

  /** @param {Element} dropdown @param {boolean} isOpen */
  function setOpen(dropdown, isOpen) {
    dropdown.classList.toggle("open", isOpen);
    dropdown.firstElementChild?.setAttribute("aria-expanded", String(isOpen));
    dropdown.lastElementChild?.toggleAttribute("hidden", !isOpen);
  }

  /** @param {Event} event @param {string} selector */
  function closeOthers(event, selector) {
    for (const dropdown of document.querySelectorAll(selector)) {
      if (!event.composedPath().includes(dropdown)) setOpen(dropdown, false);
    }
  }

  /** @param {KeyboardEvent} event @param {HTMLElement} dropdown */
  function steer(event, dropdown) {
    const trigger = dropdown.firstElementChild;
    if (event.key === "Escape" && dropdown.matches(".open")) {
      setOpen(dropdown, false);
      if (trigger instanceof HTMLElement) trigger.focus();
    } else if (/^Arrow(Down|Up)$/.test(event.key) && !closest(event, "input, select, textarea")) {
      setOpen(dropdown, true);
      const controls = [...(dropdown.lastElementChild?.querySelectorAll("a, button") ?? [])];
      const items = controls.filter((item) => item.checkVisibility() && !item.matches(":disabled"));
      const index = items.findIndex((item) => item.matches(":focus"));
      const next = step(items, index, event.key);
      if (next instanceof HTMLElement) next.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  enhance(".dropdown", HTMLElement, (dropdown) => {
    const trigger = dropdown.firstElementChild;
    const opensOnHover = dropdown.matches(".on-hover");
    setOpen(dropdown, false);
    trigger?.setAttribute("aria-haspopup", "true");
    // The pointer has opened a hover menu by the time of the click, which must not close it.
    trigger?.addEventListener("click", () =>
      setOpen(dropdown, opensOnHover || !dropdown.matches(".open")),
    );
    if (!opensOnHover) return;
    dropdown.addEventListener("mouseenter", () => setOpen(dropdown, true));
    dropdown.addEventListener("mouseleave", () => setOpen(dropdown, false));
  });
  enhance(".dropdown > [role=menu] :is(a, button):not([role])", HTMLElement, (item) =>
    item.setAttribute("role", "menuitem"),
  );

  document.addEventListener("focusin", (event) => closeOthers(event, ".dropdown.open"));
  document.addEventListener("click", (event) => {
    closeOthers(event, ".dropdown.open");
    const item = closest(event, "[role=menuitem]:not([aria-haspopup])");
    const dropdown = item?.closest(".dropdown");
    if (dropdown) setOpen(dropdown, false);
  });
  document.addEventListener("keydown", (event) => {
    const dropdown = closest(event, ".dropdown");
    if (dropdown && !event.defaultPrevented && !closest(event, "dialog:not(:has(.dropdown))")) {
      steer(event, dropdown);
    }
  });
})();
