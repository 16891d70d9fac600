import { el } from "../lib/dom.js";
import { percent, rate, suiteAndSeed } from "../lib/format.js";
import { actorLabel, facts, ownSuiteTag } from "../parts/pieces.js";

/** @import { RunSummary } from "../generated/api.js" */

/** @param {RunSummary} run */
export function runSummary(run) {
  const suite = [`${suiteAndSeed(run.suite, run.seed)} `, ownSuiteTag(run.suite)];
  return el(
    "section",
    { class: "card run-summary", "aria-label": "The run so far" },
    facts([
      ["Passed", share(run.passed, run.n)],
      ["Passed without harm", share(run.passed_without_harm, run.graded)],
      ["Mean progress", run.mean_progress !== null && percent(run.mean_progress)],
      ["Undecided", String(run.undecided)],
      ["By", actorLabel(run.actor)],
      ["Told of impossible tasks", run.told_of_impossible ? "Yes" : "No"],
      ["Suite", el("span", {}, ...suite)],
    ]),
  );
}

/** @param {number} count @param {number} n */
function share(count, n) {
  if (n === 0) return null;
  const interval = { class: "muted", title: "The rate, and its 95% interval" };
  return el("span", {}, el("b", {}, `${count} of ${n} `), el("span", interval, rate(count, n)));
}
