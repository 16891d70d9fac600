// The routes for reports.

import { json } from "../api.js";

/** @import { ReportPart, ReportView, SavedFiles, SaveReportRequest } from "../../generated/api.js" */

export const reportsApi = {
  /** @param {URLSearchParams} scope @returns {Promise<ReportView>} */
  report: (scope) => json("GET", `/report?${scope}`),
  /** @param {URLSearchParams} sides @returns {Promise<ReportPart>} */
  comparison: (sides) => json("GET", `/report/comparison?${sides}`),
  /** @param {URLSearchParams} filter @returns {Promise<ReportPart>} */
  attempts: (filter) => json("GET", `/report/attempts?${filter}`),
  /**
   * @param {"file" | "tables"} what @param {URLSearchParams} subject @param {SaveReportRequest} request
   * @returns {Promise<SavedFiles>}
   */
  save: (what, subject, request) => json("POST", `/report/${what}?${subject}`, request),
};
