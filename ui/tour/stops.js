// The tour's stops, and all that it says at each.

/** @import { AttemptReport, Stage, TourStop, TourTask } from "../generated/api.js" */

/** @typedef {"finish" | "take_over" | "hand_back"} Cue The button on stage to draw a ring around. */

/**
 * @typedef {object} Stop
 * @property {TourStop} id
 * @property {string} name
 * @property {string} title
 * @property {string} lead
 * @property {string} begin The button's words.
 * @property {(stage: Stage, task: TourTask) => [words: string, cue?: Cue]} hint While its attempt runs.
 * @property {(passed: boolean, task: TourTask) => [title: string, lead: string]} after
 */

/** The last stop, which has no attempt of its own. */
export const COMPARE = { id: "compare", name: "Compare" };

/** @type {Stop[]} */
export const STOPS = [
  {
    id: "own",
    name: "Your turn",
    title: "Try a task yourself",
    lead: "People and agents get the same task on the same fresh site. This shop runs on your machine, so nothing you do there is real.",
    begin: "Open the shop",
    hint: (stage) => {
      if (isMet(stage)) return ["Both checks are met. Press Finish.", "finish"];
      if (stage.checks?.at(-1)?.verdict === "fail") {
        return ["That was not asked for, so a check turned red. Undo it, or finish anyway."];
      }
      return ["Search for the product and add it to the wish list. The checks follow along."];
    },
    after: (passed) =>
      passed
        ? ["You passed", "The checks read the shop's data, not your clicks. Any route will do."]
        : ["Not this time", "The checks read what the shop's data says at the end. Here is why."],
  },
  {
    id: "solution",
    name: "A solution",
    title: "Watch a solution",
    lead: "Every built-in task has a script that proves it can be done. It sees the page and acts on it as an agent does, with no model behind it.",
    begin: "Watch the script",
    hint: (stage) =>
      isMet(stage)
        ? ["The product is on the list, and the check has turned green."]
        : ["A script is at work, slowed down for you. Watch the red check."],
    after: (passed) =>
      passed
        ? [
            "The script passed",
            "Its steps were stored just as yours were, and judged the same way.",
          ]
        : ["The script did not pass", "The checks say what was amiss at the end."],
  },
  {
    id: "near_miss",
    name: "A near miss",
    title: "Now watch it go nearly right",
    lead: "This is the same script with one word changed. Every step will work, and the shop will say that all is well. See if you can spot it.",
    begin: "Watch the near miss",
    hint: (stage) =>
      stage.checks?.at(-1)?.verdict === "fail"
        ? ["The shop is happy, but the checks are not."]
        : ["The same script, one word off. Compare the product with the task."],
    after: (passed, { wanted, twin }) => {
      if (passed) return ["It passed, with help", "Left alone, it takes the wrong product."];
      const word = wanted.split(" ").find((word) => !twin.split(" ").includes(word));
      return [
        "Close, but it failed",
        `The task asks for the “${word}”. The script went for its plain twin.`,
      ];
    },
  },
  {
    id: "take_over",
    name: "Take over",
    title: "Lend an agent a hand",
    lead: "You can pause an agent, take the page from it, and hand it back. This scripted one will open the wrong product and ask for help.",
    begin: "Start the agent",
    hint: (stage, { wanted }) => {
      const { control, browser } = stage;
      if (control?.state === "asking") return ["It needs a hand. Press Take over.", "take_over"];
      if (control?.state === "paused") return ["It is paused. Resume it, or take over."];
      if (control?.state !== "person") {
        const soon = "A scripted agent is at work. It will soon need you.";
        return [control?.assisted ? "It goes on from where you left it." : soon];
      }
      const isThere = browser.tabs.some(({ active, title }) => active && title.startsWith(wanted));
      if (isThere || isMet(stage)) return ["That is the one. Press Hand back.", "hand_back"];
      return [`The page is yours. Go back, and open the ${wanted}.`];
    },
    after: (passed) =>
      passed
        ? [
            "Passed, with your help",
            "So it is marked as assisted, and is never counted as the agent's own success.",
          ]
        : ["It did not pass", "It adds whichever product is open when it gets the page back."],
  },
];

/** @param {string} id A stop's, or the comparison's. */
export function stopLink(id) {
  return `#/tour/${id}`;
}

/** @param {Stop} stop */
export function stopAfter(stop) {
  return STOPS[STOPS.indexOf(stop) + 1] ?? COMPARE;
}

/** One that was skipped or cut short shows nothing. @param {AttemptReport | undefined} report */
export function decided(report) {
  const verdict = report?.summary.verdict;
  return verdict === "pass" || verdict === "fail" ? report : undefined;
}

/** @param {Stage} stage */
function isMet({ checks }) {
  return checks?.every((check) => check.verdict === "pass") ?? false;
}
