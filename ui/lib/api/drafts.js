// The routes for drafts, and for what they can choose from.

import { json, send } from "../api.js";

/** @import * as T from "../../generated/api.js" */

/** @param {string} id */
const draft = (id) => `/author/drafts/${encodeURIComponent(id)}`;

export const draftsApi = {
  /** @returns {Promise<T.AuthorChoices>} */
  choices: () => json("GET", "/author/choices"),
  /** @param {string} folder @returns {Promise<T.AuthorChoices>} */
  setFolder: (folder) => json("PUT", "/author/folder", { folder }),
  /** @returns {Promise<T.DraftList>} */
  list: () => json("GET", "/author/drafts"),
  /** @param {T.DraftOrigin} origin @returns {Promise<T.DraftView>} */
  begin: (origin) => json("POST", "/author/drafts", origin),
  /** @param {string} id @returns {Promise<T.DraftView>} */
  get: (id) => json("GET", draft(id)),
  /** @param {string} id */
  discard: (id) => send("DELETE", draft(id)),
  /** @param {string} id @returns {Promise<Record<string, string[]>>} */
  accounts: (id) => json("GET", `${draft(id)}/accounts`),
  /** @param {string} id @param {T.DraftEdit[]} edits @param {number} [revision] @returns {Promise<T.DraftView>} */
  edit: (id, edits, revision) => json("POST", `${draft(id)}/edits`, { edits, revision }),
  /** @param {string} id @param {string} toml @param {number} [revision] @returns {Promise<T.DraftView>} */
  setText: (id, toml, revision) => json("PUT", `${draft(id)}/text`, { toml, revision }),
  /** @param {string} id @returns {Promise<T.DraftView>} */
  undo: (id) => json("POST", `${draft(id)}/undo`),
  /** @param {string} id @returns {Promise<T.DraftView>} */
  redo: (id) => json("POST", `${draft(id)}/redo`),
  /** @param {string} id @param {T.DraftSettings} settings @returns {Promise<T.DraftView>} */
  settle: (id, settings) => json("PUT", `${draft(id)}/settings`, settings),
  /** @param {string} id @param {T.DraftSave} [wish] @returns {Promise<T.DraftView>} */
  save: (id, wish = {}) => json("POST", `${draft(id)}/save`, wish),
  /** @param {string} id @returns {Promise<T.DraftView>} */
  reload: (id) => json("POST", `${draft(id)}/reload`),
};
