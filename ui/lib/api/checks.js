// The routes for a draft's proposed checks and their live values.

import { json } from "../api.js";

/** @import * as T from "../../generated/api.js" */

/** @param {string} id */
const draft = (id) => `/author/drafts/${encodeURIComponent(id)}`;

export const checksApi = {
  /** @param {string} id @returns {Promise<T.RowProposals>} */
  proposals: (id) => json("GET", `${draft(id)}/proposals`),
  /** @param {string} id @returns {Promise<T.DraftValues>} */
  values: (id) => json("GET", `${draft(id)}/values`),
  /** @param {string} id @param {string | null} reason @returns {Promise<T.DraftView>} */
  setImpossible: (id, reason) => json("PUT", `${draft(id)}/impossible`, { reason }),
};
