import { takeApi } from "../lib/api/take.js";
import { openSteps, STEP_NAMES, STEPS } from "./progress.js";
import { stepsOf } from "./steps/step-tree.js";
import { listOf } from "./steps/step-words.js";

/** @import { Findings } from "./findings.js" */
/** @import { OpenDraft } from "./open-draft.js" */
/** @import { StepName, Workbench } from "./workbench.js" */

/**
 * The one thing to do next. While the step itself has work left, `isDue` is false.
 * @param {StepName} step @param {OpenDraft} draft @param {Findings} findings @param {Workbench} bench
 * @returns {{words: string, isDue: boolean, run: () => unknown}}
 */
export function nextAction(step, draft, { proof, flags }, bench) {
  const { template, view, take } = draft;
  const hasSteps = stepsOf(template).length > 0;
  const hasChecks = listOf(template.check).length > 0 || Boolean(template.reason);
  const closeSite = () => bench.change(() => takeApi.end(draft.id));
  const mayRecord = bench.canTake && !hasSteps && !hasChecks && !take?.recording;
  if (mayRecord && (step === "task" || step === "solution")) {
    const run = () => {
      bench.show("solution");
      bench.beginTake("replace");
    };
    return { words: "Next: do the task", isDue: Boolean(template.intent), run };
  }
  if (step === "save") {
    const run = async () => {
      if (take?.running && view.saving === "saved") await closeSite();
      location.assign("#/author");
    };
    return { words: "Go to the suite", isDue: view.saving === "saved", run };
  }
  const isDue = {
    task: Boolean(template.intent),
    solution: hasSteps,
    checks: hasChecks && flags.length === 0,
    parameters: true,
    proof: proof === "proven",
    text: view.problems.every(({ severity }) => severity !== "error"),
  }[step];
  const later = STEP_NAMES.slice(STEP_NAMES.indexOf(step) + 1);
  const next = later.find((name) => openSteps(draft).includes(name)) ?? "proof";
  const words = `Next: ${next === "parameters" ? "make a template" : STEPS[next].title.toLowerCase()}`;
  const run = async () => {
    // A stray click in the site would become a step, and outdate the proof.
    if (next === "proof" && take?.recording) await closeSite();
    bench.show(next);
  };
  return { words, isDue, run };
}
