// The routes for results that were made elsewhere.

import { json } from "../api.js";

/** @import { Imported, ImportEntry } from "../../generated/api.js" */

export const importsApi = {
  /** @returns {Promise<ImportEntry[]>} */
  list: () => json("GET", "/imports"),
  /** @param {File} file @param {boolean} tied To the open suite. @returns {Promise<Imported[]>} */
  addFile: (file, tied) =>
    json("POST", `/imports/file?name=${encodeURIComponent(file.name)}&tied=${tied}`, file),
  /** @param {string} path @param {boolean} tied @returns {Promise<Imported[]>} */
  addPath: (path, tied) => json("POST", "/imports/path", { path, tied }),
  /** @param {string} id @returns {Promise<ImportEntry>} */
  remove: (id) => json("DELETE", `/imports/${encodeURIComponent(id)}`),
};
