// A step's requests, each of which unfolds to its headers and bodies.

import { replayApi } from "../lib/api/replay.js";
import { el, fill } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { emptyState, loading } from "../parts/pieces.js";
import { ProblemNote } from "../parts/problem-note.js";

/** @import { HttpMessage, RequestLine } from "../generated/api.js" */

/** @param {string} attempt @param {number} step */
export async function requestList(attempt, step) {
  const lines = await replayApi.requests(attempt, step);
  if (lines.length === 0) return emptyState("globe", "No requests", "None ended in this step.");
  return el("div", {}, ...lines.map((line) => requestRow(attempt, step, line)));
}

/** @param {string} attempt @param {number} step @param {RequestLine} line */
function requestRow(attempt, step, { serial, method, url, status, took_ms, remark }) {
  const inside = el("div", { class: "request-detail" }, loading("Reading the request…"));
  const read = async () => {
    try {
      const { request, response } = await replayApi.request(attempt, step, serial);
      fill(inside, message("Request", request), message("Response", response));
    } catch (error) {
      const problem = new ProblemNote();
      problem.show(error, read);
      fill(inside, problem);
    }
  };
  const summary = el(
    "summary",
    {},
    el("code", { class: method === "GET" ? "muted" : "request-write" }, method),
    el("code", { class: (status ?? 0) >= 400 ? "step-error" : "muted" }, String(status ?? "–")),
    el("code", { class: "clipped", title: url }, url),
    el("span", { class: "step-time" }, duration(took_ms)),
    remark && el("span", { class: "request-remark muted" }, remark),
  );
  const row = el("details", { class: "request" }, summary, inside);
  row.addEventListener("toggle", read, { once: true });
  return row;
}

/** @param {string} title @param {HttpMessage} message */
function message(title, { headers, body, truncated }) {
  const lines = headers.map(([name, value]) => `${name}: ${value}`);
  return el(
    "section",
    {},
    el("h3", {}, title),
    el("pre", { class: "verbatim muted" }, lines.join("\n") || "No headers were logged."),
    body && el("pre", { class: "verbatim" }, body),
    truncated && el("i", { class: "muted" }, "The log kept only the body's beginning."),
  );
}
