/** @import { Status } from "../generated/api.js" */
/** @import { Route } from "../lib/route.js" */
/** @import { Command } from "./command-dialog.js" */

/** What the shell tells a page. Pages stay in the document while hidden, and so keep what was typed. */
export class Page extends HTMLElement {
  /** The route now leads here. @param {Route} _route */
  enter(_route) {}

  /** The route now leads elsewhere. */
  leave() {}

  /** Sent before the first `enter`, and on every change. @param {Status} _status */
  statusChanged(_status) {}

  /** Something was stored while this page was showing. */
  refresh() {}

  /** A job on a container site began, moved on or ended while this page was showing. */
  sitesChanged() {}

  /** A draft, a take or a proof changed while this page was showing. */
  authorChanged() {}

  /** What the command dialog offers first while this page is showing. @returns {Command[]} */
  commands() {
    return [];
  }

  /** The window is about to close, so whatever is stored by itself must be stored now. */
  async flush() {}

  /** A sentence on what closing would lose, or nothing. */
  unsaved() {
    return "";
  }

  /** A key was pressed while this page was showing. @param {KeyboardEvent} _event */
  keyPressed(_event) {}
}
