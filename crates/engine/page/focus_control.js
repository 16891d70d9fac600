/**
 * Focuses a field or button of a login form, and selects what a field already holds.
 *
 * @param {"label" | "placeholder" | "css"} by
 * @param {string} wanted
 * @returns {boolean} Whether it was found.
 */
// biome-ignore lint/correctness/noUnusedVariables: the engine appends the call.
function focusControl(by, wanted) {
  /** @param {string | null | undefined} text */
  const isWanted = (text) =>
    text
      ?.replace(/[\s*:]+$/, "")
      .trim()
      .toLowerCase() === wanted.toLowerCase();

  /** @param {HTMLElement} control */
  const matches = (control) => {
    if (by === "css") return control.matches(wanted);
    if (by === "placeholder") return isWanted(control.getAttribute("placeholder"));
    if (isWanted(control.getAttribute("aria-label"))) return true;
    if (!(control instanceof HTMLInputElement)) return isWanted(control.textContent);
    if (control.type === "submit") return isWanted(control.value);
    return [...(control.labels ?? [])].some((label) => isWanted(label.textContent));
  };

  // Pages often hold a second login form, hidden in a pop-up or beside a newsletter box.
  const controls = [...document.querySelectorAll("input, button")]
    .filter((control) => control instanceof HTMLElement)
    .filter((control) => control.getClientRects().length > 0 && matches(control));
  const found =
    controls.find((control) => control.closest("form")?.querySelector("[type=password]")) ??
    controls[0];
  found?.focus();
  if (found instanceof HTMLInputElement) found.select();
  return found !== undefined;
}
