// The routes for a draft's proof, and for the suite table.

import { json, send } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const proofsApi = {
  /** @param {string} id @returns {Promise<T.DraftProof>} */
  proof: (id) => json("GET", path(id)),
  /** @param {string} id @returns {Promise<T.DraftProof>} */
  prove: (id) => json("POST", path(id)),
  /** @param {string} id @returns {Promise<T.DraftProof>} */
  cancel: (id) => json("DELETE", path(id)),
  /** @param {string} id @param {string} attempt @returns {Promise<T.ProofReplay>} */
  replay: (id, attempt) => json("GET", `${path(id)}/replays/${encodeURIComponent(attempt)}`),
  /** @param {T.SuitePlace} suite @returns {Promise<T.SuiteStanding>} */
  standing: (suite) => json("GET", `/author/suite?${new URLSearchParams(suite)}`),
  /** @param {T.SuiteProofRequest} request */
  proveSuite: (request) => send("POST", "/author/suite/proof", request),
  cancelSuite: () => send("DELETE", "/author/suite/proof"),
  /** @param {T.BlindRequest} request @returns {Promise<T.Stage>} */
  attemptBlind: (request) => json("POST", "/author/suite/attempt", request),
};

/** @param {string} id */
function path(id) {
  return `/author/drafts/${encodeURIComponent(id)}/proof`;
}
