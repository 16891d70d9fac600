// An attempt's verdict, checks and conditions.

import { el } from "../lib/dom.js";
import { counted, duration, ENDINGS, MODES, moment, suiteTitle } from "../lib/format.js";
import { icon } from "../parts/icons.js";
import { actorLabel, facts, table, VERDICTS, verdictBadge } from "../parts/pieces.js";

/** @import { AttemptDetail, CheckResult, Ending, Limits } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** @type {Partial<Record<Ending, string>>} */
const NOT_THE_ACTORS_RESULT = {
  interrupted:
    "Tiltyard stopped before this attempt ended, so it has no final state to check. Its steps were kept.",
  fault:
    "The harness, the browser or a site broke. That says nothing about who attempted the task.",
};
const UNDECIDED = "Undecided is neither a pass nor a failure: the checks could not be judged.";

/** @param {AttemptDetail} detail @param {Child[]} actions */
export function verdictCard(detail, actions) {
  const { summary, answer } = detail;
  const state = summary.verdict ?? "running";
  const headline = el("h1", { tabindex: -1, "data-verdict": state }, icon(state), VERDICTS[state]);
  const name = el("code", { class: "muted clipped" }, summary.task);
  return el(
    "section",
    { class: "card verdict-card" },
    el("header", { class: "cluster" }, headline, name, el("span", { class: "spacer" }), ...actions),
    el("p", { class: "intent" }, summary.intent),
    explanation(detail),
    facts([
      ["By", actorLabel(summary.actor)],
      ["Ending", summary.ending && ENDINGS[summary.ending]],
      ["Time", duration(summary.elapsed_ms)],
      ["Steps", String(summary.steps)],
      ["Mode", MODES[summary.mode]],
      ["Started", moment(summary.started_at_ms)],
      ["Answer", answer && el("span", { class: "verbatim" }, answer)],
    ]),
  );
}

/** @param {AttemptDetail} detail */
function explanation({ summary: { ending, verdict }, ending_detail, score }) {
  const general =
    (ending && NOT_THE_ACTORS_RESULT[ending]) || (verdict === "undecided" && UNDECIDED);
  const causes = ending === "interrupted" ? [] : [ending_detail, score?.cause];
  const lines = [...new Set([general, ...causes])].filter(Boolean);
  const paragraphs = lines.map((line) => el("p", {}, line));
  return lines.length > 0 && el("div", { class: "explanation" }, ...paragraphs);
}

/** @param {CheckResult[]} checks */
export function checksCard(checks) {
  const value = (/** @type {string} */ text, /** @type {string} */ name) =>
    el("div", { class: `verbatim ${name}` }, text || el("i", { class: "muted" }, "nothing"));
  const rows = checks.map(({ label, verdict, expected, actual, note }) =>
    el(
      "tr",
      {},
      el("td", {}, verdictBadge(verdict)),
      el("td", {}, label, note && el("p", { class: "muted" }, note)),
      el("td", {}, value(expected, "expected")),
      el("td", {}, value(actual, "actual")),
    ),
  );
  /** @type {[string, string][]} */
  const columns = [
    ["Result", "check-result"],
    ["Check", ""],
    ["Expected", ""],
    ["Actual", ""],
  ];
  const attributes = { class: "card checks-card", "aria-label": "Checks" };
  return el("section", attributes, table(columns, el("tbody", {}, ...rows)));
}

/** @param {AttemptDetail} detail */
export function conditionsCard({ summary, conditions }) {
  const { viewport, limits, sites } = conditions;
  const siteLines = sites.map(({ name, version, shared_state }) =>
    el("div", {}, `${name}: ${version}`, shared_state && " (state shared with other attempts)"),
  );
  return el(
    "section",
    { class: "card conditions-card" },
    el("h2", {}, "Conditions"),
    facts([
      ["Suite", suiteTitle(summary.suite)],
      ["Seed", summary.seed !== null && String(summary.seed)],
      ["Rules", conditions.rules],
      ["Viewport", `${viewport.width} × ${viewport.height}`],
      ["Limits", limitsInWords(limits)],
      ["Browser", conditions.browser],
      ["Sites", el("div", {}, ...siteLines)],
      ["Tiltyard", conditions.harness],
      ["Attempt", el("code", {}, summary.id)],
      ["Run", summary.run && el("code", {}, summary.run)],
    ]),
  );
}

/** @param {Limits} limits */
function limitsInWords({ steps, seconds, repeats, parse_failures, webarena_repeats }) {
  const parts = [
    steps !== null && counted(steps, "step"),
    seconds !== null && duration(seconds * 1000),
    repeats !== null &&
      counted(repeats, "repeat") + (webarena_repeats ? " as WebArena counts" : ""),
    parse_failures !== null && counted(parse_failures, "unreadable action"),
  ];
  return parts.filter(Boolean).join(", ") || "None";
}
