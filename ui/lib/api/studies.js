// The routes for designing, rehearsing and sharing studies.

import { json, send } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const studiesApi = {
  /** @returns {Promise<T.StudyEntry[]>} */
  list: () => json("GET", "/studies"),
  /** @param {string} id @returns {Promise<T.StudyDetail>} */
  show: (id) => json("GET", studyPath(id)),
  /** @param {T.Design} design @param {string} id Empty for a new one. @returns {Promise<T.SavedStudy>} */
  save: (design, id) =>
    id ? json("PUT", studyPath(id), design) : json("POST", "/studies", design),
  /** @param {string} id */
  remove: (id) => send("DELETE", studyPath(id)),
  /** @param {File} file @returns {Promise<T.SavedStudy>} */
  upload: (file) => json("POST", `/study-file?name=${encodeURIComponent(file.name)}`, file),
  /** @param {string} id @param {string} path @returns {Promise<T.ExportedStudy>} */
  export: (id, path) => json("POST", `${studyPath(id)}/export`, { path }),
  /** @param {string} id @returns {Promise<T.StudyJob[]>} */
  jobs: (id) => json("GET", `${studyPath(id)}/jobs`),
  /** @param {string} id @param {string | null} agent Null to check the study. */
  beginJob: (id, agent) => send("POST", `${studyPath(id)}/jobs`, { agent }),
  stopJob: () => send("DELETE", "/study-job"),
  /** @param {string | null} study Null to serve the open suite again. */
  serve: (study) => send("PUT", "/served-study", { study }),
  /** @returns {Promise<T.Design>} */
  example: () => json("GET", "/designs/example"),
  /** @param {T.Design} design @returns {Promise<T.StudyPreview>} */
  preview: (design) => json("POST", "/designs/preview", design),
  /** @param {string} suite @param {string} seed @returns {Promise<T.OfferedTask[]>} */
  tasks: (suite, seed) => json("GET", `/designs/tasks?${new URLSearchParams({ suite, seed })}`),
};

/** @param {string} id */
function studyPath(id) {
  return `/studies/${encodeURIComponent(id)}`;
}
