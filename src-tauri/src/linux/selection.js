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

  /** @param {HTMLInputElement | HTMLTextAreaElement} field */
  const noteField = (field) => {
    const { value, selectionStart: start, selectionEnd: end, selectionDirection } = field;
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
    if (field) noteField(field);
    else noteRange(selection);
  };

  const noteAtOnce = () => {
    innerKeeper()?.note();
    owesSelect ||= !putBack && isRange();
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
  addEventListener("keydown", (event) => event.isTrusted && restore(), true);
  for (const type of ["keydown", "input", "pointerdown", "pointerup"]) {
    addEventListener(type, forget, true);
  }
  // A script that moves a field's caret causes this event, and the collapse does not.
  const onSelect = () => {
    if (!owesSelect && !isRange()) forget();
    owesSelect = false;
  };
  addEventListener("select", onSelect, true);
}
