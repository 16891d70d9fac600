// The tour's routes.

import { json } from "../api.js";

/** @import * as T from "../../generated/api.js" */

export const tourApi = {
  /** @returns {Promise<T.Tour>} */
  tour: () => json("GET", "/tour"),
  /** @returns {Promise<T.TourTask>} */
  task: () => json("GET", "/tour/task"),
  /** @param {T.TourCommand["command"]} command @returns {Promise<T.Tour>} */
  command: (command) => json("POST", "/tour", { command }),
  /** @param {T.TourStop} stop @returns {Promise<T.Stage>} */
  begin: (stop) => json("POST", `/tour/stops/${stop}`),
};
