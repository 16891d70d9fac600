// The routes for watching an agent and sharing control with it.

import { json, send } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const controlApi = {
  /** @param {string} id @param {T.Steer} command */
  steer: (id, command) => send("POST", `/attempts/${encodeURIComponent(id)}/steer`, command),
  /** @param {T.WatchRequest} request @returns {Promise<T.Stage>} */
  watchReference: (request) => json("POST", "/stage/reference", request),
};
