// The routes for the reference agent's settings.

import { json } from "../api.js";

/** @import { ModelTest, ReferenceOptions, ReferenceView } from "../../generated/api.js" */

export const referenceApi = {
  /** @returns {Promise<ReferenceView>} */
  settings: () => json("GET", "/reference"),
  /** @param {ReferenceOptions} options @returns {Promise<ReferenceView>} */
  save: (options) => json("PUT", "/reference", options),
  /** @param {string} key @returns {Promise<ReferenceView>} */
  saveKey: (key) => json("PUT", "/reference/key", { key }),
  /** @returns {Promise<ReferenceView>} */
  forgetKey: () => json("DELETE", "/reference/key"),
  /** @returns {Promise<ModelTest>} */
  test: () => json("POST", "/reference/test"),
};
