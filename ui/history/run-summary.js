import { el } from "../lib/dom.js";
import { counted, percent, RULES, rate, suiteAndSeed } from "../lib/format.js";
import { actorLabel, facts, ownSuiteTag } from "../parts/pieces.js";

/** @import { ReviewedScore, RulesScore, RunSummary } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

/** @param {RunSummary} run */
export function runSummary(run) {
  const suite = [`${suiteAndSeed(run.suite, run.seed)} `, ownSuiteTag(run.suite)];
  const { reviewed } = run;
  const scores = [
    ...run.scores.map((score) => scoreColumn(RULES[score.rules], score, caveats(score))),
    reviewed && scoreColumn("Fair, with rulings", reviewed, [`${reviewed.ruled} ruled on`]),
  ];
  return el(
    "section",
    { class: "card run-summary", "aria-label": "The run so far" },
    run.n > 0 && el("div", { class: "run-scores" }, ...scores),
    facts([
      ["Passed without harm", share(run.passed_without_harm, run.graded)],
      ["Mean progress", run.mean_progress !== null && percent(run.mean_progress)],
      ["Assisted, counted apart", run.assisted > 0 && assistedNote(run)],
      ["By", actorLabel(run.actor)],
      ["Told of impossible tasks", run.told_of_impossible ? "Yes" : "No"],
      ["Suite", el("span", {}, ...suite)],
    ]),
  );
}

/** @param {string} title @param {RulesScore | ReviewedScore} score @param {Child[]} notes */
function scoreColumn(title, { n, passed, undecided, bounds }, notes) {
  const [low, high] = bounds.map((bound) => percent(bound, 1));
  const open = undecided > 0 && `${undecided} undecided, so the rate is from ${low} to ${high}`;
  const part = (/** @type {string} */ verdict, /** @type {number} */ count) => {
    const piece = el("span", { "data-verdict": verdict });
    piece.style.width = percent(count / n, 2);
    return piece;
  };
  const bar = [part("pass", passed), part("undecided", undecided)];
  return el(
    "section",
    { "aria-label": title },
    el("h2", {}, title),
    el("p", {}, "Passed ", share(passed, n)),
    el("div", { class: "score-bar", "aria-hidden": "true" }, ...bar),
    ...[open, ...notes].map((note) => note && el("p", { class: "muted" }, note)),
  );
}

/** People help where an agent is failing, so leaving those out flatters it. @param {RunSummary} run */
function assistedNote({ assisted, passed, n }) {
  return `${assisted}, so ${passed} of ${n + assisted} passed unaided`;
}

/** @param {RulesScore} score */
function caveats({ unscored, judged, judge_note, across_prompts: prompts, corrected }) {
  return [
    unscored > 0 && `${unscored} not yet scored by these rules`,
    judge_note && `${judged} ${judge_note}`,
    prompts &&
      `Over ${counted(prompts.rates.length, "prompt")}: mean ${percent(prompts.mean, 1)}, spread ${(prompts.spread * 100).toFixed(1)} points, ${prompts.split} split`,
    corrected > 0 && `${corrected} corrected by errata`,
  ];
}

/** @param {number} count @param {number} n */
function share(count, n) {
  if (n === 0) return null;
  const interval = { class: "muted", title: "The rate, and its 95% interval" };
  return el("span", {}, el("b", {}, `${count} of ${n} `), el("span", interval, rate(count, n)));
}
