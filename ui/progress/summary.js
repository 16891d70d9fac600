// The figures at the head of the progress page.

import { el } from "../lib/dom.js";
import { facts } from "../parts/pieces.js";
import { meter } from "./rows.js";

/** @import { StudyProgress } from "../generated/api.js" */
/** @typedef {Pick<StudyProgress, "totals" | "codes_to_hand_out" | "traces_remain">} Summary */

const CODES_SHOWN = 4;

export const summary = {
  /** @param {StudyProgress} progress @returns {Summary} */
  of: ({ totals, codes_to_hand_out, traces_remain }) => ({
    totals,
    codes_to_hand_out,
    traces_remain,
  }),

  /** @param {Summary} summary */
  draw({ totals, codes_to_hand_out: codes, traces_remain }) {
    const some = (/** @type {number} */ count) => count > 0 && String(count);
    const more = codes.length > CODES_SHOWN ? ` and ${codes.length - CODES_SHOWN} more` : "";
    const next = el("span", {}, el("code", {}, codes.slice(0, CODES_SHOWN).join(", ")), more);
    const traces =
      "Traces of someone who withdrew remain on the disk. Close other programs that read the database, and start Tiltyard again.";
    return el(
      "section",
      { class: "card progress-summary", "aria-label": "Totals" },
      facts([
        ["People who finished", meter(totals.finished, totals.seats)],
        ["Attempts that count", meter(totals.counted_attempts, totals.wanted_attempts)],
        ["Unfinished", some(totals.unfinished)],
        ["Excluded", some(totals.excluded)],
        ["Withdrawn", some(totals.withdrawn)],
        ["Pilots", some(totals.pilots)],
        ["Scripted, not human data", some(totals.scripted)],
        ["Codes to hand out", codes.length > 0 && next],
      ]),
      traces_remain && el("p", { class: "progress-caution", role: "alert" }, traces),
    );
  },
};
