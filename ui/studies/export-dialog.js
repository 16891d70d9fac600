import { studiesApi } from "../lib/api/studies.js";
import { el } from "../lib/dom.js";
import { WriteDialog } from "../parts/write-dialog.js";

/** @import { StudyEntry } from "../generated/api.js" */

const ABOUT =
  "One file with the protocol and no results, to import on each machine. Exporting freezes the study, so that all copies stay the same.";

/** Writes a study out for other machines. */
export class StudyExportDialog extends WriteDialog {
  constructor() {
    super("Export the study", ABOUT);
  }

  /** @param {StudyEntry} study */
  open({ id, name, frozen_at_ms }) {
    const action = frozen_at_ms === null ? "Freeze and export" : "Export";
    this.ask({ name, ending: ".study.json", action }, async (typed) => {
      const { path } = await studiesApi.export(id, typed);
      return el("p", {}, "Wrote ", el("code", {}, path));
    });
  }
}
customElements.define("ty-study-export-dialog", StudyExportDialog);
