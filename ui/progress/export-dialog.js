import { oversightApi } from "../lib/api/oversight.js";
import { el } from "../lib/dom.js";
import { bytes, counted } from "../lib/format.js";
import { WriteDialog } from "../parts/write-dialog.js";

/** @import { ExportedResults, StudyProgress } from "../generated/api.js" */

const ABOUT =
  "One file with this study's participants, attempts, screenshots and runs, to merge on another machine. A later withdrawal cannot reach it, so delete it once it is merged.";

/** Writes a study's results file. */
export class ExportDialog extends WriteDialog {
  constructor() {
    super("Export results", ABOUT);
  }

  /** @param {Pick<StudyProgress, "study" | "name">} progress */
  open({ study, name }) {
    // With the time, so that the files of several machines can share a folder.
    const now = new Date().toISOString().slice(0, 19).replace(/[T:]/g, "-");
    this.ask({ name, ending: `-${now}.zip` }, async (path) =>
      written(await oversightApi.exportResults(study, path)),
    );
  }
}
customElements.define("ty-export-results-dialog", ExportDialog);

/** @param {ExportedResults} exported */
function written({ path, bytes: size, participants, attempts, still_running }) {
  const content = `${counted(participants, "participant")} and ${counted(attempts, "attempt")}`;
  const running = still_running > 0 && ` ${counted(still_running, "attempt")} had not ended.`;
  return el("p", {}, `Wrote ${content} to `, el("code", {}, path), ` (${bytes(size)}).`, running);
}
