/**
 * Focuses a field or button of a login form, and selects what a field already holds.
 *
 * @param {"label" | "placeholder" | "css"} by
 * @param {string} wanted
 * @param {boolean} toFill
 * @returns {{x?: number, y?: number} | null} Null if it is not there. The position is given for
 *   what needs the mouse, since Enter does not press it.
 */
// biome-ignore lint/correctness/noUnusedVariables: the engine appends the call.
function focusControl(by, wanted, toFill) {
  /** @param {string | null | undefined} text */
  const isWanted = (text) =>
    text
      ?.replace(/[\s*:]+$/, "")
      .trim()
      .toLowerCase() === wanted.toLowerCase();

  /** @param {HTMLElement} control */
  const matches = (control) => {
    if (by === "css") return true;
    if (by === "placeholder") return isWanted(control.getAttribute("placeholder"));
    if (isWanted(control.getAttribute("aria-label"))) return true;
    if (!(control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement)) {
      return isWanted(control.textContent);
    }
    if (control.type === "submit" || control.type === "button") return isWanted(control.value);
    return [...(control.labels ?? [])].some((label) => isWanted(label.textContent));
  };

  // Pages often hold a second login form, hidden in a pop-up or beside a newsletter box.
  const kinds = toFill ? "input, textarea" : "input, button, a, [role=button]";
  const controls = [...document.querySelectorAll(by === "css" ? wanted : kinds)]
    .filter((control) => control instanceof HTMLElement)
    .filter((control) => control.getClientRects().length > 0 && matches(control));
  /** @param {HTMLElement} control */
  const rank = (control) =>
    (control.closest("form")?.querySelector("[type=password]") ? 2 : 0) +
    (control.localName === "a" ? 0 : 1);
  const found = controls.sort((one, other) => rank(other) - rank(one))[0];
  if (!found) return null;
  found.focus();
  if (found instanceof HTMLInputElement) found.select();
  if (found.matches("button, a[href], input:not([type=checkbox], [type=radio])")) return {};
  found.scrollIntoView({ block: "center", behavior: "instant" });
  const box = found.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
