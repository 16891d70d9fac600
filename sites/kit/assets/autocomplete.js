// `<input data-suggest="/address">`: suggestions from the server while typing.

WidgetParts.enhance("input[data-suggest]", HTMLInputElement, (input) => {
  /** @typedef {{ value: string, label?: string, detail?: string, url?: string }} Suggestion */

  const { make, open, close } = WidgetParts;
  const list = make("div", { class: "picker", role: "listbox", "aria-label": "Suggestions" });
  /** Counts what makes an awaited reply out of date. */
  let edition = 0;

  const entryStart = () => ("multiple" in input.dataset ? input.value.lastIndexOf(",") + 1 : 0);

  function dismiss() {
    edition++;
    if (list.isConnected) close();
  }

  async function suggest() {
    const text = input.value.slice(entryStart()).trim();
    if (!text) return dismiss();
    const asked = ++edition;
    const url = new URL(input.dataset.suggest ?? "", location.href);
    url.searchParams.set("q", text);
    /** @type {Suggestion[]} */
    const found = await fetch(url, { headers: { Accept: "application/json" } })
      .then((response) => response.json())
      .catch(() => []);
    if (asked !== edition) return;
    if (found.length === 0 || document.activeElement !== input) return dismiss();
    list.replaceChildren(...found.map(optionFor));
    input.removeAttribute("aria-activedescendant");
    open(input, list);
  }

  /** @param {Suggestion} suggestion */
  function optionFor(suggestion) {
    const option = make("div", { role: "option" }, suggestion.label ?? suggestion.value);
    if (suggestion.detail) option.append(" ", make("small", {}, suggestion.detail));
    option.addEventListener("click", () => pick(suggestion));
    return option;
  }

  /** @param {Suggestion} suggestion */
  function pick({ value, url }) {
    dismiss();
    if (url) return location.assign(url);
    const earlier = input.value.slice(0, entryStart());
    input.value = "multiple" in input.dataset ? `${earlier} ${value}, `.trimStart() : value;
    WidgetParts.announceChange(input);
    if ("submit" in input.dataset) input.form?.requestSubmit();
  }

  WidgetParts.setAttributes(input, {
    role: "combobox",
    autocomplete: "off",
    "aria-autocomplete": "list",
    "aria-expanded": "false",
  });
  input.addEventListener("input", suggest);
  input.addEventListener("blur", dismiss);
  input.form?.addEventListener("submit", dismiss);
  input.addEventListener("keydown", (event) => {
    if (list.isConnected) WidgetParts.steerOptions(event, input, list);
    else if (event.key === "ArrowDown") suggest();
  });
});
