// The routes for a replay's requests and model calls, its notes and its neighbours.

import { json } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const replayApi = {
  /** @param {string} id @param {number} step @returns {Promise<T.RequestLine[]>} */
  requests: (id, step) => json("GET", `${path(id)}/steps/${step}/requests`),
  /** @param {string} id @param {number} step @param {number} serial @returns {Promise<T.RequestDetail>} */
  request: (id, step, serial) => json("GET", `${path(id)}/steps/${step}/requests/${serial}`),
  /** @param {string} id @param {number} step @returns {Promise<T.ModelCall[]>} */
  calls: (id, step) => json("GET", `${path(id)}/steps/${step}/calls`),
  /** @param {string} id @returns {Promise<T.Notebook>} */
  notes: (id) => json("GET", `${path(id)}/notes`),
  /** @param {string} id @param {T.NoteRequest} note @returns {Promise<T.Notebook>} */
  addNote: (id, note) => json("POST", `${path(id)}/notes`, note),
  /** @param {string} id @param {string} note @returns {Promise<T.Notebook>} */
  takeBackNote: (id, note) => json("DELETE", `${path(id)}/notes/${encodeURIComponent(note)}`),
  /** @param {string} id @returns {Promise<T.HistoryEntry[]>} */
  beside: (id) => json("GET", `${path(id)}/beside`),
  /** @param {string} a @param {string} b @returns {Promise<T.Pairing>} */
  pairing: (a, b) => json("GET", `${path(a)}/beside/${encodeURIComponent(b)}`),
};

/** @param {string} id */
function path(id) {
  return `/attempts/${encodeURIComponent(id)}`;
}
