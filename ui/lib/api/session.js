// The routes of a participant's session.

import { json, send } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const sessionApi = {
  /** @param {string} study @returns {Promise<T.HandoverForm>} */
  form: (study) => json("GET", `/handover/${encodeURIComponent(study)}`),
  /** @param {T.Handover} handover */
  handOver: (handover) => send("POST", "/handover", handover),
  /** @returns {Promise<T.KioskView>} */
  view: () => json("GET", "/kiosk"),
  /** @param {T.KioskCommand} command @returns {Promise<T.KioskView>} */
  command: (command) => json("POST", "/kiosk", command),
  /** @param {T.Attention} attention */
  attend: (attention) => send("POST", "/kiosk/attention", attention),
  /** @param {string} passphrase */
  unlock: (passphrase) => send("POST", "/kiosk/unlock", { passphrase }),
};
