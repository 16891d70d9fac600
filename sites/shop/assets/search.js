// Suggestions under the search box.

const searchBox = document.getElementById("search");
const suggestions = document.getElementById("suggestions");
if (searchBox instanceof HTMLInputElement && suggestions)
  connectSuggestions(searchBox, suggestions);

/** @param {HTMLInputElement} box @param {HTMLElement} list */
function connectSuggestions(box, list) {
  let isFetching = false;

  /** @param {string} html */
  const show = (html) => {
    list.innerHTML = html;
    list.hidden = list.childElementCount === 0;
    box.setAttribute("aria-expanded", String(!list.hidden));
    box.removeAttribute("aria-activedescendant");
  };

  // One request at a time, and then the latest text, so that no timer is needed.
  const suggest = async () => {
    const text = box.value;
    if (text.trim().length < 2) return show("");
    if (isFetching) return;
    isFetching = true;
    const html = await fetch(`/search/suggestions?${new URLSearchParams({ q: text })}`)
      .then((response) => (response.ok ? response.text() : ""))
      .catch(() => "");
    isFetching = false;
    if (box.value !== text) await suggest();
    else if (document.activeElement === box) show(html);
  };

  box.addEventListener("input", suggest);
  box.addEventListener("blur", () => show(""));
  // Keeps the focus in the box, so that the list is still there for the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  box.addEventListener("keydown", (event) => {
    const options = [...list.querySelectorAll("a")];
    const index = options.findIndex(({ id }) => id === box.getAttribute("aria-activedescendant"));
    const next = { ArrowDown: index + 1, ArrowUp: Math.max(index, 0) - 1 }[event.key];
    if (next !== undefined && options.length > 0) {
      event.preventDefault();
      const active = options.at(next % options.length);
      for (const option of options) option.setAttribute("aria-selected", String(option === active));
      box.setAttribute("aria-activedescendant", active?.id ?? "");
    } else if (event.key === "Enter" && index >= 0) {
      event.preventDefault();
      options[index].click();
    } else if (event.key === "Escape") {
      show("");
    }
  });
}
