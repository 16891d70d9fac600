/**
 * What the test can see of the shown elements that match `selector`.
 * @param {string} selector
 */
// biome-ignore lint/correctness/noUnusedVariables: the test calls it by name.
function describe(selector) {
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
  const shown = [...all].filter((element) => element.getClientRects().length > 0);
  return shown.map((element) => {
    const box = element.getBoundingClientRect();
    const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    const isBlankImage = element instanceof HTMLImageElement && element.naturalWidth === 0;
    return {
      text: isField ? element.value : element.innerText.replace(/\s+/g, " ").trim(),
      label: isBlankImage ? null : (element.ariaLabel ?? element.getAttribute("alt")),
      area: { x, y, width, height },
      reachable: element.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
      enabled: !element.matches(":disabled, [aria-disabled=true]"),
      focused: document.hasFocus() && document.activeElement === element,
    };
  });
}
