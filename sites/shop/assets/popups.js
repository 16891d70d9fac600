// The department fly-outs, the sort list, the cart preview and modal dialogs.

for (const item of document.querySelectorAll(".menu li:has(.flyout)")) {
  // Not :hover, which would cover each new page while the pointer rests where it clicked.
  item.addEventListener("mousemove", () => item.classList.add("open"));
  item.addEventListener("mouseleave", () => item.classList.remove("open"));
}

for (const button of document.querySelectorAll("button[data-popup]")) {
  const popup = document.getElementById(button.getAttribute("aria-controls") ?? "");
  if (popup && button instanceof HTMLElement) connectPopup(button, popup);
}

for (const button of document.querySelectorAll("[data-opens]")) {
  const dialog = document.getElementById(button.getAttribute("data-opens") ?? "");
  if (dialog instanceof HTMLDialogElement)
    button.addEventListener("click", () => dialog.showModal());
}

/**
 * The popup is filled from the address in `data-popup`, if there is one.
 * @param {HTMLElement} button
 * @param {HTMLElement} popup
 */
function connectPopup(button, popup) {
  /** @param {boolean} isOpen */
  const setOpen = (isOpen) => {
    popup.hidden = !isOpen;
    button.setAttribute("aria-expanded", String(isOpen));
  };
  button.addEventListener("click", async () => {
    const opens = Boolean(popup.hidden);
    if (opens && button.dataset.popup) {
      const response = await fetch(button.dataset.popup);
      if (response.redirected) return location.assign("/cart");
      popup.innerHTML = await response.text();
    }
    setOpen(opens);
  });
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Node && !button.parentElement?.contains(target)) setOpen(false);
  });
  button.parentElement?.addEventListener("keydown", (event) => {
    if (popup.hidden) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const links = [...popup.querySelectorAll("a")];
      const index = links.findIndex((link) => link.matches(":focus"));
      links[Math.max(0, index + step)]?.focus();
    } else if (event.key === "Escape") {
      setOpen(false);
      button.focus();
    }
  });
}
