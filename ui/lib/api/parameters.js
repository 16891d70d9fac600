// The routes for a draft's parameters, its preview and its sites' data.

import { json } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const parametersApi = {
  /** @param {string} id @returns {Promise<T.ParametersView>} */
  get: (id) => json("GET", `${path(id)}/parameters`),
  /** @param {string} id @param {T.ParameterChange} change @returns {Promise<T.DraftView>} */
  change: (id, change) => json("POST", `${path(id)}/parameters`, change),
  /** @param {string} id @param {T.DrawSearch} search @returns {Promise<T.DrawOffer[]>} */
  offers: (id, search) => json("POST", `${path(id)}/parameters/offers`, search),
  /** @param {string} id @param {string} seed @returns {Promise<T.SeedPreview>} */
  preview: (id, seed) => json("GET", `${path(id)}/preview?${new URLSearchParams({ seed })}`),
  /** @param {string} id @param {string} site @returns {Promise<T.TableOutline[]>} */
  tables: (id, site) => json("GET", `${dataPath(id, site)}/tables`),
  /** @param {string} id @param {string} site @param {T.RowsWanted} wanted @returns {Promise<T.DataPage>} */
  rows: (id, site, wanted) => json("POST", `${dataPath(id, site)}/rows`, wanted),
  /** @param {string} id @param {string} site @param {string} value @returns {Promise<T.Sighting[]>} */
  search: (id, site, value) =>
    json("GET", `${dataPath(id, site)}/search?${new URLSearchParams({ value })}`),
  /** @param {string} id @param {string} site @param {T.QueryWanted} wanted @returns {Promise<T.DataPage>} */
  query: (id, site, wanted) => json("POST", `${dataPath(id, site)}/query`, wanted),
};

/** @param {string} id */
function path(id) {
  return `/author/drafts/${encodeURIComponent(id)}`;
}

/** @param {string} id @param {string} site */
function dataPath(id, site) {
  return `${path(id)}/data/${encodeURIComponent(site)}`;
}
