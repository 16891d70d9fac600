// A stop before its attempt, and after it.

import { assistedTag } from "../attempt/agent-record.js";
import { api } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { attemptLink } from "../lib/route.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { actorLabel, tag, verdictBadge } from "../parts/pieces.js";
import { stopAfter, stopLink } from "./stops.js";

/** @import { AttemptReport, CheckResult, TourTask } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Stop } from "./stops.js" */

/** How a check writes a query's empty result. */
const NO_ROWS = "(no rows)";

/**
 * @param {Element} page @param {Stop} stop @param {TourTask} task
 * @param {AttemptReport} [earlier] One that is running, or was not decided.
 */
export function introduction(page, stop, task, earlier) {
  const begin =
    earlier?.summary.verdict === null
      ? el("a", { class: "button primary", href: "#/stage" }, "Back to the attempt")
      : button(stop.begin, () => request(page, "tourStop", stop.id), { look: "primary" });
  const fault = earlier?.summary.ending === "fault" && earlier.ending_detail;
  return card(
    heading(stop.title, stop.lead),
    el(
      "div",
      { class: "tour-task" },
      el("h2", { class: "caption" }, "The task", tag("Practice")),
      el("p", { class: "intent" }, task.intent),
    ),
    fault && el("p", { class: "muted" }, `The last try broke off: ${fault}`),
    actions(begin, el("a", { class: "button quiet", href: stopLink(stopAfter(stop).id) }, "Skip")),
  );
}

/** @param {Element} page @param {Stop} stop @param {TourTask} task @param {AttemptReport} report */
export function result(page, stop, task, report) {
  const { id, actor, verdict } = report.summary;
  const next = stopAfter(stop);
  const checks = report.score?.checks ?? [];
  return card(
    heading(...stop.after(verdict === "pass", task)),
    el(
      "div",
      { class: "tour-result" },
      lastPage(report),
      el(
        "div",
        { class: "stack" },
        el(
          "div",
          { class: "cluster" },
          verdictBadge(verdict),
          actorLabel(actor),
          report.marks.assisted && assistedTag(),
        ),
        el("ul", { class: "tour-checks" }, ...checks.map((it) => checkLine(it, reasons(it)))),
      ),
    ),
    actions(
      el("a", { class: "button primary", href: stopLink(next.id) }, `Next: ${next.name}`),
      button("Once more", () => request(page, "tourStop", stop.id), { look: "quiet" }),
      el("a", { class: "button quiet", href: attemptLink(id) }, "See the replay"),
    ),
  );
}

/** @param {Child[]} children */
export function card(...children) {
  return el("section", { class: "card tour-card" }, ...children);
}

/** @param {string} title @param {string} lead */
export function heading(title, lead) {
  return el("header", {}, el("h1", { tabindex: -1 }, title), el("p", { class: "muted" }, lead));
}

/** @param {Child[]} children */
export function actions(...children) {
  return el("footer", { class: "cluster" }, ...children);
}

/** @param {AttemptReport} report */
export function lastPage({ summary, steps }) {
  const last = steps.findLast((step) => step.has_screenshot);
  const src = last && api.screenshotUrl(summary.id, last.step.index);
  return el(
    "div",
    { class: "tour-picture" },
    src && el("img", { src, alt: "The page at the end" }),
  );
}

/** @param {CheckResult} check @param {Child} [more] */
function checkLine({ label, verdict }, more) {
  const state = el("span", { class: "tour-state" }, verdict === "pass" ? "Met" : "Not met");
  return el("li", { "data-verdict": verdict }, icon(verdict), el("span", {}, label), state, more);
}

/** The rows that only one side of a failed check has. @param {CheckResult} check */
function reasons({ verdict, expected, actual }) {
  if (verdict === "pass") return null;
  const [wanted, found] = [expected, actual].map((rows) =>
    rows.split("\n").filter((row) => row !== NO_ROWS),
  );
  const lines = [
    ...wanted.filter((row) => !found.includes(row)).map((row) => `Missing: ${row}`),
    ...found.filter((row) => !wanted.includes(row)).map((row) => `Not asked for: ${row}`),
  ];
  return el("p", {}, lines.join("\n"));
}
