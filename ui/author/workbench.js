// What the editor hands to each of its sections.

/** @import { DraftEdit, DraftView, TakeView } from "../generated/api.js" */
/** @import { Command } from "../shell/command-dialog.js" */

/** @typedef {"task" | "solution" | "checks" | "parameters" | "proof" | "save" | "text"} StepName */

/**
 * It is set anew at each change, for as long as the section is showing.
 * @typedef {object} Workbench
 * @property {DraftView} draft
 * @property {TakeView | null} take The last one, which may have ended.
 * @property {boolean} canTake Only the window can show a site.
 * @property {(edits: DraftEdit[]) => Promise<void>} edit Sent after all earlier ones. It rejects if they are refused.
 * @property {(send: () => Promise<unknown>) => Promise<void>} change Any other request that changes the draft, in the same order.
 * @property {() => Promise<void>} refresh
 * @property {(steps: "replace" | "continue" | "keep") => Promise<void>} beginTake The editor shows the wait, and a failure.
 * @property {(step: StepName, place?: number) => void} show With `place`, it marks that step of the solution, or line of the text.
 */

/**
 * @typedef {object} SectionHooks
 * @property {Workbench} workbench
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 * @property {(place: number) => void} [mark]
 * @property {() => Command[]} [commands]
 */

/** @typedef {HTMLElement & SectionHooks} Section */

export {};
