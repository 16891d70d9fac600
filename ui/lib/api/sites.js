// The routes for a user's own applications.

import { json, send } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const sitesApi = {
  /** @param {T.SiteDraftRequest} request @param {AbortSignal} signal @returns {Promise<T.SiteDraft>} */
  draft: async (request, signal) =>
    (await send("POST", "/author/site-drafts", request, signal)).json(),
  /** @param {T.NewSite} site @returns {Promise<T.SiteSetup>} */
  save: (site) => json("POST", "/author/sites", site),
  /** @returns {Promise<T.SiteSetup[]>} */
  setups: () => json("GET", "/author/sites"),
  /** @param {string} name @param {T.HostChoice} choice @returns {Promise<T.SiteSetup>} */
  chooseHost: (name, choice) => json("PUT", `${packPath(name)}/hosts`, choice),
  /** @param {string} name @param {T.SiteSecret} secret @returns {Promise<T.SiteSetup>} */
  setSecret: (name, secret) => json("PUT", `${packPath(name)}/secrets`, secret),
  /** @param {string} name @param {AbortSignal} signal @returns {Promise<T.LoginRecording>} */
  beginLogin: async (name, signal) =>
    (await send("POST", `${packPath(name)}/login`, undefined, signal)).json(),
  /** @returns {Promise<T.LoginRecording | null>} */
  login: () => json("GET", "/author/login"),
  /** @param {T.Browse} command @returns {Promise<T.Browsed>} */
  browseLogin: (command) => json("POST", "/author/login/browse", command),
  /** @param {T.LoginFinish} how @returns {Promise<T.LoginOutcome>} */
  finishLogin: (how) => json("POST", "/author/login/finish", how),
  endLogin: () => send("DELETE", "/author/login"),
};

/** @param {string} name */
function packPath(name) {
  return `/author/sites/${encodeURIComponent(name)}`;
}
