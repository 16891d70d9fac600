// Opens a row of the suite table as a draft, at the step that needs attention.

import { draftsApi } from "../../lib/api/drafts.js";
import { api } from "../../lib/api.js";
import { request } from "../../lib/requests.js";
import { pageLink } from "../../lib/route.js";

/** @import { StandingRow, SuiteStanding, TaskStanding } from "../../generated/api.js" */

/** @type {Partial<Record<TaskStanding, string>>} */
const STEPS = { failing: "proof", outdated: "proof", unreadable: "text" };

/** @param {Element} from @param {StandingRow} row @param {SuiteStanding} suite */
export async function openRow(from, { id: task, file, draft, standing }, { source, seed }) {
  const show = (/** @type {string} */ id) =>
    location.assign(pageLink(`author/${id}`, { step: STEPS[standing] ?? "" }));
  if (draft) return show(draft);
  if (file) {
    const view = await draftsApi.begin({ from: "file", path: file });
    // On another seed it may not fail.
    if (view.seed !== seed) await draftsApi.settle(view.id, { seed });
    return show(view.id);
  }
  // It ships with Tiltyard, and only the open suite's tasks can be copied.
  const { suite } = await api.status();
  if (suite.source !== source || (suite.seed ?? seed) !== seed) {
    request(from, "status", await api.openSuite({ source, seed }));
  }
  location.assign(pageLink("author", { task }));
}
