// The routes for a study's progress, exclusions, withdrawals and merges.

import { json } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const oversightApi = {
  /** @param {string} study @returns {Promise<T.StudyProgress>} */
  progress: (study) => json("GET", progressPath(study)),
  /** @param {string} study @param {T.ExclusionRequest} request */
  exclude: (study, request) => json("POST", `${progressPath(study)}/exclusions`, request),
  /** @param {string} study @param {string} participant @returns {Promise<T.Withdrawal>} */
  withdraw: (study, participant) =>
    json("DELETE", `${progressPath(study)}/participants/${encodeURIComponent(participant)}`),
  /** @param {File | string} source A file, or a path. @param {boolean} dryRun @returns {Promise<T.MergeReport>} */
  merge: (source, dryRun) =>
    typeof source === "string"
      ? json("POST", "/merges", { paths: [source], dry_run: dryRun })
      : json(
          "POST",
          `/merges/file?name=${encodeURIComponent(source.name)}&dry_run=${dryRun}`,
          source,
        ),
  /** @param {string} study @param {string} path @returns {Promise<T.ExportedResults>} */
  exportResults: (study, path) => json("POST", "/results-file", { study, path }),
};

/** @param {string} study */
function progressPath(study) {
  return `/progress/${encodeURIComponent(study)}`;
}
