// What a reviewer is shown of a case.

import { compared } from "../attempt/outcome.js";
import { api } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { errataNote, judgeVotes, rulesTitle, rulingLine } from "../parts/opinions.js";
import { facts, table, verdictBadge } from "../parts/pieces.js";

/** @import { BlindCheck, Disclosure, ReviewCase } from "../generated/api.js" */

/** @type {[string, string][]} */
const COLUMNS = [
  ["Check", "case-check"],
  ["Expected", ""],
  ["Actual", ""],
];

/** @param {ReviewCase} shown */
export function caseCard({ id, task, intent, answer, url, checks, errata, ...shown }) {
  const answerApart = !checks.some((check) => check.reads_answer) && answer;
  const picture = { src: api.caseScreenshotUrl(id), alt: "The last page", loading: "lazy" };
  return el(
    "article",
    { class: "case" },
    el(
      "header",
      {},
      el("code", { class: "muted clipped" }, `Case ${id.slice(0, 6)}, task ${task}`),
      el("p", { class: "intent" }, intent),
      errataNote(errata),
    ),
    table(COLUMNS, el("tbody", {}, ...checks.map(checkRow))),
    el(
      "footer",
      {},
      facts([
        ["Answer", answerApart && el("span", { class: "verbatim" }, answerApart)],
        ["Final address", url && el("code", { class: "verbatim" }, url)],
      ]),
      shown.disclosed && disclosure(shown.disclosed),
      shown.has_screenshot && el("img", picture),
    ),
  );
}

/** @param {BlindCheck} check */
function checkRow({ label, expected, actual, reads_answer }) {
  // An answer is shown whole, with nothing folded away.
  const side = (/** @type {string} */ text, /** @type {string} */ other) =>
    el(
      "td",
      { "data-prose": reads_answer && !actual.startsWith("{") },
      compared(text, reads_answer ? "" : other, "undecided"),
    );
  return el(
    "tr",
    {},
    el("td", { class: "muted" }, label),
    side(expected, actual),
    side(actual, expected),
  );
}

/** @param {Disclosure} disclosed */
function disclosure({ own, others, verdicts }) {
  const automatic = verdicts.map(({ rules, verdict, judge, judgements }) =>
    el(
      "div",
      {},
      rulesTitle(rules),
      el("p", {}, verdictBadge(verdict)),
      judgeVotes(judge, judgements),
    ),
  );
  const rulings = el("ul", { class: "rulings" }, ...[own, ...others].map((it) => rulingLine(it)));
  return el(
    "section",
    { class: "opinions disclosure", "aria-label": "Verdicts and rulings" },
    ...automatic,
    el("div", {}, el("h2", {}, "Reviewers"), rulings),
  );
}
