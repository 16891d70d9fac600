// What an element may ask of those above it, as typed events that bubble.

/** @import { BlindRequest, Browse, Finish, KioskCommand, StageRequest, Status, TourCommand, TourStop, WatchRequest } from "../generated/api.js" */
/** @import { SiteCommand } from "../sites/site-row.js" */

/**
 * @typedef {object} Requests
 * @property {StageRequest} start Put a task on stage.
 * @property {WatchRequest} watch Put the reference agent on stage.
 * @property {BlindRequest} blind Put a task of the suite table on stage, for another person.
 * @property {Status} status The server sent a newer status.
 * @property {Browse} browse
 * @property {Finish} finish
 * @property {{name: string, command: SiteCommand}} site Act on a container site.
 * @property {null} cancel Cancel the job that is shown.
 * @property {KioskCommand} kiosk What the participant chose.
 * @property {TourCommand["command"]} tour
 * @property {TourStop} tourStop Put that stop's attempt on stage.
 * @property {null} keys Show the list of keys.
 */

/**
 * @template {keyof Requests} Name
 * @param {Element} from @param {Name} name @param {Requests[Name]} detail
 */
export function request(from, name, detail) {
  from.dispatchEvent(new CustomEvent(`ty-${name}`, { detail, bubbles: true }));
}

/**
 * @template {keyof Requests} Name
 * @param {Element} at @param {Name} name @param {(detail: Requests[Name]) => unknown} handle
 */
export function onRequest(at, name, handle) {
  at.addEventListener(`ty-${name}`, (event) => handle(/** @type {CustomEvent} */ (event).detail));
}
