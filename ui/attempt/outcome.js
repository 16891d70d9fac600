// An attempt's verdict, checks and conditions.

import { el, withCode } from "../lib/dom.js";
import { counted, dollars, duration, MODES, moment, RULES, suiteTitle } from "../lib/format.js";
import { attemptLink, pageLink } from "../lib/route.js";
import { icon } from "../parts/icons.js";
import {
  chainTag,
  facts,
  ownSuiteTag,
  sharedStateTag,
  table,
  tag,
  VERDICTS,
  verdictBadge,
} from "../parts/pieces.js";
import { ASSISTED, profileFacts } from "./agent-record.js";
import { harmNote } from "./conduct.js";
import { byline, endingInWords } from "./participation.js";

/** @import { AttemptReport, CheckResult, Ending, Limits, Verdict } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** @type {Partial<Record<Ending, string>>} */
const NOT_THE_ACTORS_RESULT = {
  interrupted:
    "This attempt was cut short, so it is neither a pass nor a failure. Its steps were kept.",
  fault:
    "The harness, the browser or a site broke. That says nothing about who attempted the task.",
};
const MOST_UNFOLDED = 3;
const UNDECIDED = "Undecided is neither a pass nor a failure: the checks could not be judged.";

/** @param {AttemptReport} detail @param {Child[]} actions */
export function verdictCard(detail, actions) {
  const { summary, answer, score, agent } = detail;
  const shared = summary.shared_state && sharedStateTag();
  const official = score && score.rules !== "fair" && RULES[score.rules];
  const state = summary.verdict ?? "running";
  const headline = el("h1", { tabindex: -1, "data-verdict": state }, icon(state), VERDICTS[state]);
  const name = el("code", { class: "muted clipped" }, summary.task);
  return el(
    "section",
    { class: "card verdict-card" },
    el(
      "header",
      { class: "cluster" },
      headline,
      official && tag(official),
      harmNote(detail.marks),
      name,
      chainTag(detail.chain),
      shared,
      el("span", { class: "spacer" }),
      ...actions,
    ),
    el("p", { class: "intent" }, summary.intent),
    explanation(detail),
    facts([
      ["By", byline(summary, detail.participation, detail.marks)],
      ["Ending", endingInWords(summary, detail.participation)],
      ["Time", duration(summary.elapsed_ms)],
      ["Steps", String(summary.steps)],
      ["Used", agent.tokens !== null && counted(agent.tokens, "token")],
      ["Cost", agent.cost !== null && dollars(agent.cost)],
      ["Mode", MODES[summary.mode]],
      ["Started", moment(summary.started_at_ms)],
      [
        "Goes on from",
        detail.follows && el("a", { href: attemptLink(detail.follows) }, "The task before"),
      ],
      ["Answer", answer && el("span", { class: "verbatim" }, answer)],
    ]),
  );
}

/** @param {AttemptReport} detail */
function explanation({ summary: { ending, verdict }, ending_detail, score, marks }) {
  const general =
    (ending && NOT_THE_ACTORS_RESULT[ending]) || (verdict === "undecided" && UNDECIDED);
  const helped = marks.assisted && ASSISTED;
  const lines = [...new Set([ending_detail, score?.cause, general, helped])].filter(Boolean);
  const paragraphs = lines.map((line) =>
    el("p", {}, ...(ending === "fault" ? withCode(`${line}`) : [line])),
  );
  return lines.length > 0 && el("div", { class: "explanation" }, ...paragraphs);
}

/** @param {CheckResult[]} checks */
export function checksCard(checks) {
  const rows = checks.map(({ label, verdict, expected, actual, note }) =>
    el(
      "tr",
      {},
      el("td", {}, verdictBadge(verdict)),
      el("td", {}, label, note && el("p", { class: "muted" }, note)),
      el("td", { class: "expected" }, compared(expected, actual, verdict)),
      el("td", { class: "actual" }, compared(actual, expected, verdict)),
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

/**
 * One side of a check. Of many rows, those that the other side has too are folded away.
 * @param {string} text @param {string} other @param {Verdict} verdict
 */
export function compared(text, other, verdict) {
  const block = (/** @type {string[]} */ lines) =>
    el("div", { class: "verbatim" }, lines.join("\n"));
  if (!text) return el("i", { class: "muted" }, "nothing");
  const [ours, theirs] = [text.split("\n"), new Set(other.split("\n"))];
  const alike = ours.filter((line) => theirs.has(line));
  const different = ours.filter((line) => !theirs.has(line));
  // Then the order or the number of repeats is what failed, and folding would hide it.
  const sameLines = different.length === 0 && new Set(alike).size === theirs.size;
  if (alike.length <= MOST_UNFOLDED || (sameLines && verdict !== "pass")) return block(ours);
  const summary = el("summary", {}, `${counted(alike.length, "row")} alike on both sides`);
  return el("div", {}, block(different), el("details", {}, summary, block(alike)));
}

/** @param {AttemptReport} detail */
export function conditionsCard({ summary, conditions, suite_hash, marks, agent }) {
  const { viewport, limits, sites } = conditions;
  const siteLines = sites.map(({ name, version, shared_state }) =>
    el("div", {}, `${name}: ${version} `, shared_state && sharedStateTag()),
  );
  return el(
    "section",
    { class: "card conditions-card" },
    el("h2", {}, "Conditions"),
    facts([
      ["Suite", el("span", {}, `${suiteTitle(summary.suite)} `, ownSuiteTag(summary.suite))],
      ["Suite version", el("code", { title: suite_hash }, suite_hash.slice(0, 12))],
      ["Seed", summary.seed !== null && String(summary.seed)],
      ["Rules", conditions.rules],
      ["Viewport", `${viewport.width} × ${viewport.height}`],
      ["Limits", limitsInWords(limits)],
      [
        "Told of impossible tasks",
        summary.actor.kind === "agent" && (marks.told_of_impossible ? "Yes" : "No"),
      ],
      ...profileFacts(agent),
      ["Browser", conditions.browser],
      ["Sites", el("div", {}, ...siteLines)],
      ["Tiltyard", conditions.harness],
      ["Attempt", el("code", {}, summary.id)],
      [
        "Run",
        summary.run &&
          el("a", { href: pageLink("history", { run: summary.run }) }, el("code", {}, summary.run)),
      ],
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
