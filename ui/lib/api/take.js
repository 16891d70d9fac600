// The routes for a draft's take, and for picking in its page.

import { json } from "../api.js";

/** @import * as T from "../../generated/api.js" */

/** A take's task is named by this and the route of the page that shows it. */
const MARK = "take:";

/** @param {string} id */
const pathOf = (id) => `/author/drafts/${encodeURIComponent(id)}/take`;

export const takeApi = {
  /** @param {string} id @returns {Promise<T.TakeView | null>} */
  take: (id) => json("GET", pathOf(id)),
  /** @param {string} id @param {T.TakeSteps} steps @returns {Promise<T.TakeView>} */
  begin: (id, steps) => json("POST", pathOf(id), { steps }),
  /** @param {string} id @returns {Promise<T.TakeView | null>} */
  end: (id) => json("DELETE", pathOf(id)),
  /** @param {string} id @param {boolean} on @param {number} [step] @returns {Promise<T.TakeView>} */
  setPicking: (id, on, step) => json("PUT", `${pathOf(id)}/picking`, { on, step }),
  /** @param {string} id @returns {Promise<T.TakeView>} */
  useSelection: (id) => json("POST", `${pathOf(id)}/selection`),
  /** @param {string} id @returns {Promise<T.TakeView>} */
  useAddress: (id) => json("POST", `${pathOf(id)}/address`),
  /** @param {string} id @returns {Promise<T.TakeView | null>} */
  dismiss: (id) => json("DELETE", `${pathOf(id)}/picked`),
};

/**
 * @param {T.Stage | null | undefined} stage
 * @returns {string | null} Null unless it is a take, which has no page among the attempts.
 */
export function takeLink(stage) {
  return stage?.task.startsWith(MARK) ? `#/${stage.task.slice(MARK.length)}` : null;
}
