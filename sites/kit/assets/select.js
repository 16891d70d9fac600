// `<select data-custom>`: a button and a list stand in for the control, which keeps the value.

WidgetParts.enhance("select[data-custom]", HTMLSelectElement, (select) => {
  const { make, open, close, activate } = WidgetParts;
  const label = select.labels[0];
  const name = select.getAttribute("aria-label") ?? labelText();
  const button = make("button", {
    type: "button",
    class: `select-button ${select.className}`.trim(),
    role: "combobox",
    "aria-label": name,
    "aria-haspopup": "listbox",
    "aria-expanded": "false",
  });
  const list = make("div", { role: "listbox", "aria-label": name });
  const filter = make("input", { type: "search", placeholder: "Search", "aria-label": "Filter" });
  const noMatch = make("p", { hidden: "" }, "No matches");
  const popup = make("div", { class: "picker" }, list, noMatch);
  const hasFilter = "filter" in select.dataset;
  const focusHolder = hasFilter ? filter : button;
  /** @type {Map<HTMLOptionElement, HTMLElement>} */
  let rows = new Map();

  function labelText() {
    const parts = [...(label?.childNodes ?? [])].filter((node) => !node.contains(select));
    return parts
      .map((node) => node.textContent)
      .join("")
      .trim();
  }

  function showValue() {
    const chosen = [...select.selectedOptions].map((option) => option.text).join(", ");
    button.textContent = chosen || (select.dataset.placeholder ?? "Select…");
    button.disabled = select.disabled;
    for (const [option, row] of rows) row.setAttribute("aria-selected", String(option.selected));
  }

  /** @param {HTMLOptionElement} option */
  function rowFor(option) {
    const row = make("div", { role: "option" }, option.text);
    if (option.dataset.color) {
      const swatch = make("span", { class: "swatch" });
      swatch.style.background = option.dataset.color;
      row.prepend(swatch);
    }
    row.addEventListener("click", () => {
      option.selected = !select.multiple || !option.selected;
      if (!select.multiple) close();
      WidgetParts.announceChange(select);
    });
    return row;
  }

  function show() {
    const offered = [...select.options].filter((option) => !option.disabled && !option.hidden);
    rows = new Map(offered.map((option) => [option, rowFor(option)]));
    list.replaceChildren(...rows.values());
    filter.value = "";
    noMatch.hidden = rows.size > 0;
    showValue();
    open(button, popup);
    focusHolder.focus();
    activate(focusHolder, list, rows.get(select.selectedOptions[0]));
  }

  filter.addEventListener("input", () => {
    const text = filter.value.trim().toLowerCase();
    for (const [option, row] of rows) row.hidden = !option.text.toLowerCase().includes(text);
    const first = [...rows.values()].find((row) => !row.hidden);
    noMatch.hidden = first !== undefined;
    activate(filter, list, first);
    open(button, popup);
  });
  // The search box is no part of the form around it.
  filter.addEventListener("change", (event) => event.stopPropagation());
  filter.addEventListener("keydown", (event) => {
    WidgetParts.steerOptions(event, filter, list);
    if (event.key === "Enter") event.preventDefault();
  });
  button.addEventListener("click", () => (popup.isConnected ? close() : show()));
  button.addEventListener("keydown", (event) => {
    if (popup.isConnected) return WidgetParts.steerOptions(event, button, list);
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    show();
  });
  select.addEventListener("change", showValue);
  select.form?.addEventListener("reset", () => requestAnimationFrame(showValue));
  window.addEventListener("pageshow", showValue);

  if (hasFilter) popup.prepend(filter);
  if (select.multiple) list.setAttribute("aria-multiselectable", "true");
  for (const state of ["aria-invalid", "aria-describedby"]) {
    const value = select.getAttribute(state);
    if (value) button.setAttribute(state, value);
  }
  // A browser cannot point at a hidden control that is missing its value, so the server does.
  if (select.required) button.setAttribute("aria-required", "true");
  select.required = false;
  select.hidden = true;
  select.before(button);
  if (label) label.htmlFor = WidgetParts.idOf(button);
  showValue();
});
