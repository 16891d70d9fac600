// WebKitGTK allows one selection in the whole program: when any view selects text, the view that
// did so last has its own collapsed. Attempts that run side by side would then type after text that
// they meant to replace. So a tab notes its selection, and puts it back just before it takes input.
{
  /** @typedef {{ note(): void, restore(): void }} Keeper */
  /** @typedef {{ tiltyardSelection?: Keeper }} Scope */

  /**
   * Puts the noted selection back, if nothing but the collapse can have changed it.
   * @type {(() => void) | null}
   */
  let putBack = null;
  /** The `select` event for the noted selection is still to come, maybe after the collapse. */
  let owesSelect = false;

  const focused = () => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  };

  const focusedField = () => {
    const element = focused();
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    return isField ? element : null;
  };

  /** @returns {Keeper | undefined} That of the frame with the focus, unless its origin differs. */
  const innerKeeper = () => {
    const inner = /** @type {HTMLIFrameElement | null} */ (focused())?.contentDocument?.defaultView;
    return /** @type {Scope | undefined} */ (inner)?.tiltyardSelection;
  };

  const isRange = () => getSelection()?.type === "Range";

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} field
   * @param {number | null} start
   * @param {number | null} end
   */
  const noteField = (field, start = field.selectionStart, end = field.selectionEnd) => {
    const { value, selectionDirection } = field;
    putBack = () => {
      if (focusedField() !== field || field.value !== value) return;
      // Number and email fields do not tell their selection, which is nearly always all of them.
      if (start === null) field.select();
      else if (field.selectionStart === end || field.selectionStart === start) {
        field.setSelectionRange(start, end, selectionDirection ?? undefined);
      }
    };
  };

  /** @param {Selection} selection */
  const noteRange = (selection) => {
    const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
    const holder = focused();
    putBack = () => {
      if (focused() !== holder || !anchorNode?.isConnected || !focusNode?.isConnected) return;
      if (!selection.focusNode) return;
      // The caret may name the same place by another node, so the text between them decides.
      const gap = new Range();
      gap.setStart(selection.focusNode, selection.focusOffset);
      gap.setEnd(focusNode, focusOffset);
      if (gap.toString().trim()) return;
      selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    };
  };

  const note = () => {
    const [field, selection] = [focusedField(), getSelection()];
    if (!selection || !isRange()) return;
    owesSelect ||= !putBack;
    if (field) noteField(field);
    else noteRange(selection);
  };

  const noteAtOnce = () => {
    innerKeeper()?.note();
    note();
  };

  const restore = () => {
    innerKeeper()?.restore();
    if (!isRange()) putBack?.();
  };

  /** The selection is about to change for a good reason. */
  const forget = () => {
    putBack = null;
    owesSelect = false;
    setTimeout(note);
  };

  /** @type {Scope} */ (globalThis).tiltyardSelection = { note: noteAtOnce, restore };
  addEventListener("selectionchange", note, true);
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.isTrusted) restore();
    const isCopy = event.ctrlKey && event.key === "c";
    if (!isCopy && !["Control", "Shift", "Alt", "Meta"].includes(event.key)) forget();
  };
  addEventListener("keydown", onKey, true);
  for (const type of ["input", "pointerdown", "pointerup"]) addEventListener(type, forget, true);
  // The collapse can come before any event tells of the selection that this key makes.
  addEventListener("keydown", (event) => {
    const field = focusedField();
    if (!field || !event.isTrusted || event.defaultPrevented) return;
    if (!event.ctrlKey || event.altKey || event.key !== "a") return;
    noteField(field, field.selectionStart === null ? null : 0, field.value.length);
    owesSelect = true;
  });
  // It can also come between the restore and the text, which is by then bound to the caret.
  /** @param {InputEvent} event */
  const onText = (event) => {
    if (!event.isTrusted || event.inputType !== "insertText" || isRange()) return;
    putBack?.();
    if (!isRange()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    document.execCommand("insertText", false, event.data ?? "");
  };
  addEventListener("beforeinput", onText, true);
  // A script that moves a field's caret causes this event, and the collapse does not.
  const onSelect = () => {
    if (!owesSelect && !isRange()) forget();
    note();
    owesSelect = false;
  };
  addEventListener("select", onSelect, true);
}
