// Keeps what was typed from going with the window or the tab.

import { beforeWindowCloses, insideWindow } from "../lib/window.js";

/** @import { Page } from "./page.js" */
/** @import { ShellDialogs } from "./shell-dialogs.js" */

/** @param {Page[]} pages @param {ShellDialogs} dialogs @param {AbortSignal} signal */
export function guardClosing(pages, dialogs, signal) {
  const unsaved = () => pages.map((page) => page.unsaved()).filter(Boolean);
  if (!insideWindow) {
    addEventListener("beforeunload", (event) => unsaved().length > 0 && event.preventDefault(), {
      signal,
    });
  }
  beforeWindowCloses({
    async save() {
      // Some fields hand their text over only when they are left.
      const focused = document.activeElement;
      if (focused instanceof HTMLElement) focused.blur();
      await Promise.allSettled(pages.map((page) => page.flush()));
      if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
      return unsaved().length === 0;
    },
    confirm() {
      const text = unsaved().join("\n");
      return dialogs.ask({
        title: "Close without saving?",
        text,
        yes: "Close anyway",
        look: "danger",
      });
    },
  });
}
