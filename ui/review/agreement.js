// How far judges, rules and reviewers agree.

import { el } from "../lib/dom.js";
import { counted, RULES, rate } from "../lib/format.js";
import { judgeLabel } from "../parts/opinions.js";
import { emptyState, table } from "../parts/pieces.js";

/** @import { Agreement, AgreementReport } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

const NO_KAPPA = "Kappa is not defined until both a pass and a failure have been given.";

/** @param {AgreementReport} report @param {Child} firstAction */
export function agreementView(report, firstAction) {
  const { settled, contested, unblinded, judges, rules, reviewers } = report;
  if (settled + contested === 0) {
    const text =
      "Rule on some cases, and this shows how often the judge and the rules say the same.";
    return [
      el("div", { class: "card" }, emptyState("review", "No rulings yet", text, firstAction)),
    ];
  }
  const byJudge = judges.flatMap(({ judge, rules, agreement, prompts }) => [
    row([judgeLabel(judge), el("div", { class: "row-note" }, RULES[rules])], agreement),
    ...prompts.map(({ prompt, agreement }) => row([`Prompt ${prompt}`], agreement, "prompt-row")),
  ]);
  const leftOut = contested > 0 && `, leaving out ${contested} on which they differ`;
  const notBlind = `On ${counted(unblinded, "attempt")}, a reviewer had seen the actor or the verdicts before ruling.`;
  return [
    unblinded > 0 && el("p", { class: "muted" }, notBlind),
    section(
      "Judge and reviewers",
      "On attempts whose verdict hung on the judge. Each model and set of prompts is counted apart.",
      ["Judge", "Only the judge passes", "Only reviewers pass"],
      byJudge,
      "No attempt that a judge decided has a ruling yet. The judge sample offers some.",
    ),
    section(
      "Rules and reviewers",
      `On the ${counted(settled, "attempt")} that reviewers settled${leftOut || ""}. The queue picks hard cases, so this is not the rules' accuracy on a whole run.`,
      ["Rules", "Only the rules pass", "Only reviewers pass"],
      rules.map(({ rules, agreement }) => row([RULES[rules]], agreement)),
      "Reviewers have settled no attempt yet.",
    ),
    section(
      "Between reviewers",
      "On the attempts that both have ruled on.",
      ["Reviewers", "Only the first passes", "Only the second passes"],
      reviewers.map(({ first, second, agreement }) => row([`${first} and ${second}`], agreement)),
      "No attempt has rulings from two reviewers yet.",
    ),
  ];
}

/** @param {string} title @param {string} about @param {string[]} heads @param {Element[]} rows @param {string} ifNone */
function section(title, about, [who, onlyFirst, onlySecond], rows, ifNone) {
  /** @type {[string, string][]} */
  const columns = [
    [who, ""],
    ["n", "figure agreement-count"],
    ["Agree (95% interval)", "figure agreement-share"],
    ["Cohen's κ", "figure agreement-kappa"],
    ["Both pass", "figure agreement-count"],
    [onlyFirst, "figure agreement-cell"],
    [onlySecond, "figure agreement-cell"],
    ["Both fail", "figure agreement-count"],
    ["Left undecided", "figure agreement-cell"],
  ];
  const any = rows.length > 0;
  return el(
    "section",
    { class: "card agreement", "aria-label": title },
    el("header", {}, el("h2", {}, title), el("p", { class: "muted" }, any ? about : ifNone)),
    any && table(columns, el("tbody", {}, ...rows)),
  );
}

/** @param {Child[]} who @param {Agreement} agreement @param {string} [className] */
function row(who, agreement, className) {
  const { n, both_pass, only_first_passes, only_second_passes, both_fail, kappa } = agreement;
  const figure = (/** @type {Child} */ value) => el("td", { class: "figure" }, value);
  const cells = [both_pass, only_first_passes, only_second_passes, both_fail, agreement.undecided];
  return el(
    "tr",
    { class: className },
    el("th", { scope: "row" }, ...who),
    figure(String(n)),
    figure(n > 0 ? rate(both_pass + both_fail, n) : "–"),
    figure(kappa === null ? el("span", { title: NO_KAPPA }, "–") : el("b", {}, kappa.toFixed(2))),
    ...cells.map((count) => figure(String(count))),
  );
}
