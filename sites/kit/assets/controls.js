// Controls that act on others: select-all boxes, show-and-hide buttons, and self-sending fields.

(() => {
  const { closest, enhance } = WidgetParts;

  /** @param {HTMLInputElement} master */
  function boxesOf(master) {
    const named = [...document.getElementsByName(master.dataset.selects ?? "")];
    return named.filter((box) => box instanceof HTMLInputElement).filter((box) => !box.disabled);
  }

  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "checkbox") {
      if (target.dataset.selects) for (const box of boxesOf(target)) box.checked = target.checked;
      for (const master of document.querySelectorAll("input[data-selects]")) {
        if (!(master instanceof HTMLInputElement)) continue;
        const boxes = boxesOf(master);
        const checked = boxes.filter((box) => box.checked).length;
        master.checked = checked > 0 && checked === boxes.length;
        master.indeterminate = checked > 0 && checked < boxes.length;
      }
    }
    const isControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (isControl && "autosubmit" in target.dataset) target.form?.requestSubmit();
  });

  enhance("[data-toggles]", HTMLElement, (button) => {
    const id = button.dataset.toggles ?? "";
    button.setAttribute("aria-controls", id);
    button.setAttribute("aria-expanded", String(document.getElementById(id)?.hidden === false));
  });

  document.addEventListener("click", (event) => {
    const part = document.getElementById(closest(event, "[data-toggles]")?.dataset.toggles ?? "");
    if (!part) return;
    event.preventDefault();
    part.hidden = !part.hidden;
    for (const button of document.querySelectorAll(`[data-toggles="${CSS.escape(part.id)}"]`)) {
      button.setAttribute("aria-expanded", String(!part.hidden));
    }
  });
})();
