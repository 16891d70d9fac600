// What the kiosk shows between tasks.

import { el } from "../lib/dom.js";
import { counted, duration } from "../lib/format.js";
import { icon } from "../parts/icons.js";
import { backgroundForm, ratingForm } from "./forms.js";
import { actions, commandButton, placeInWords, prose, screenCard } from "./pieces.js";

/** @import { KioskClosing, KioskScreen, KioskView } from "../generated/api.js" */

const RECORDED =
  "During each task, Tiltyard records what you click and type on the task's sites, pictures of their pages, and how long you take. Typed passwords are masked. All is stored under a code, not your name. You can withdraw at any time, which erases it.";

const ENDINGS = [
  ["Finish", "You have done it. If the task asks a question, type your answer first."],
  ["This can't be done", "You have found that the task is impossible. Some tasks may be."],
  ["Give up", "It may be possible, but you do not want to go on."],
  ["Something is broken", "The site or this app has failed. That is not counted against you."],
  ["Take a break", "The task is hidden and its clock stops."],
];

/** @type {Record<KioskClosing, [title: string, text: string]>} */
const CLOSINGS = {
  declined: ["You have not taken part", "Nothing about you was stored."],
  paused: ["Your session is saved", "It goes on from here when you come back with your code."],
  withdrawn: ["You have withdrawn", "Your answers, attempts and pictures have been erased."],
  withdrawn_with_traces: [
    "You have withdrawn",
    "Your results have been removed, but a copy on this computer could not be erased. Please tell the operator.",
  ],
  vacant: ["No session is open", "This window is locked."],
};

/** @param {KioskView} view @returns {HTMLElement | null} Null during a task. */
export function screenOf(view) {
  const { screen } = view;
  switch (screen.screen) {
    case "consent":
      return screenCard(
        "Before you take part",
        prose(screen.text),
        el("p", { class: "aside" }, RECORDED),
        actions(
          commandButton("I agree to take part", { command: "consent" }, "primary"),
          commandButton("I do not agree", { command: "decline" }),
        ),
      );
    case "questions":
      return backgroundForm(screen.questions);
    case "instructions":
      return screenCard(
        "Instructions",
        ...instructions(view),
        el("p", {}, workAhead(screen.practice_tasks, screen.measured_tasks)),
        actions(commandButton("Continue", { command: "proceed" }, "primary")),
      );
    case "ready":
      return ready(screen, view);
    case "task":
      return null;
    case "break":
      return screenCard(
        "On a break",
        el("p", {}, "The clock has stopped. The task is as you left it."),
        actions(commandButton("Go on with the task", { command: "resume" }, "primary")),
      );
    case "rating":
      return ratingForm(screen);
    case "finished":
      return screenCard(
        "That was all. Thank you!",
        el(
          "p",
          {},
          "Keep your code, ",
          el("code", {}, view.code),
          ", should you want to withdraw later.",
        ),
        callOperator(),
      );
    case "closed": {
      const [title, text] = CLOSINGS[screen.why];
      return screenCard(title, el("p", {}, text), callOperator());
    }
  }
}

/** The study's own, then how a task ends. @param {KioskView} view */
export function instructions(view) {
  const rows = ENDINGS.flatMap(([name, meaning]) => [el("dt", {}, name), el("dd", {}, meaning)]);
  return [prose(view.instructions), el("dl", { class: "aside ways-to-end" }, ...rows)];
}

/** @param {number} practice @param {number} measured */
function workAhead(practice, measured) {
  const tasks = counted(measured, "task");
  return `Ahead of you: ${practice ? `${counted(practice, "practice task")}, then ${tasks}` : tasks}.`;
}

/** @param {Extract<KioskScreen, {screen: "ready"}>} screen @param {KioskView} view */
function ready({ place, lost, replacement, can_skip }, view) {
  const limit = duration(view.time_limit_seconds * 1000).replace(".0 s", " s");
  const mishap = [
    lost === "interrupted" ? "The last task was interrupted." : "The last task was broken.",
    "It is not counted against you.",
    replacement ? "This one takes its place." : "",
  ];
  const kind = place.practice
    ? "Practice is not scored. Checks beside the site show how you are doing."
    : "This task is measured. You will not be told whether you got it right.";
  return screenCard(
    placeInWords(place),
    el("progress", { max: place.of, value: place.number - 1, "aria-label": "Tasks done" }),
    lost && el("p", { class: "aside mishap" }, icon("warning"), mishap.join(" ").trim()),
    el("p", {}, kind),
    el("p", {}, `You have up to ${limit}, from when the site appears.`),
    actions(
      commandButton("Start", { command: "start" }, "primary"),
      can_skip && commandButton("Skip it as broken", { command: "skip" }),
      el("span", { class: "spacer" }),
      commandButton("Stop for today", { command: "pause" }, "quiet"),
    ),
  );
}

function callOperator() {
  return el("p", { class: "muted" }, "Please tell the person who runs the study.");
}
