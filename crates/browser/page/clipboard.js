// Gives an agent a clipboard of its own, which the session keeps. The real one is shared with other
// attempts, and in the window with whoever is at the machine.

import { focusedElement, isSecret } from "./dom.js";
import { listenToAgent } from "./holder.js";
import { post } from "./signals.js";

export function replaceClipboard() {
  for (const type of /** @type {const} */ (["copy", "cut"])) {
    listenToAgent(type, (event) => {
      event.preventDefault();
      const text = selectedText();
      if (!text) return;
      post({ kind: "copied", text });
      if (type === "cut") document.execCommand("delete");
    });
  }
  listenToAgent("paste", (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    post({ kind: "paste" });
  });
}

function selectedText() {
  const field = focusedElement();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (isSecret(field)) return "";
    const { value, selectionStart: start, selectionEnd: end } = field;
    if (start !== null && end !== null) return value.slice(start, end);
  }
  return String(getSelection());
}
