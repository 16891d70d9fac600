// What a participant is asked: once about themselves, and after each task about that task.

import { el, form } from "../lib/dom.js";
import { request } from "../lib/requests.js";
import { submitButton, textInput } from "../parts/controls.js";
import { LiveChecks } from "../stage/live-checks.js";
import { actions, MOST_CHARACTERS, screenCard } from "./pieces.js";

/** @import { BackgroundQuestion, KioskScreen, TrialEnding } from "../generated/api.js" */

const CONFIDENCE = ["Not at all", "A little", "Fairly", "Very", "Certain"];
const DIFFICULTY = ["Very easy", "Easy", "Neither", "Hard", "Very hard"];

/** @type {Partial<Record<TrialEnding, string>>} */
const SURE_OF = {
  impossible: "How sure are you that it can't be done?",
  gave_up: "How sure are you that what you left is right?",
  timed_out: "How sure are you that what you left is right?",
};

/** @param {BackgroundQuestion[]} questions */
export function backgroundForm(questions) {
  // Ids are the researcher's text, and a control's name can hide a property of its form.
  const controls = questions.map(({ text, choices }, at) => {
    const name = `question-${at}`;
    const options = choices.map((choice) => [choice, choice]);
    if (choices.length > 0) return radios(text, name, options);
    const answer = textInput({ name, maxlength: MOST_CHARACTERS });
    return el("label", { class: "question" }, el("span", {}, text), answer);
  });
  const submit = () => {
    const given = new FormData(sheet);
    const pairs = questions.map(({ id }, at) => [id, given.get(`question-${at}`) ?? ""]);
    request(sheet, "kiosk", { command: "background", answers: Object.fromEntries(pairs) });
  };
  const sheet = form(submit, { class: "stack" }, ...controls, actions(submitButton("Continue")));
  const optional = el("p", { class: "muted" }, "Leave out any that you would rather not answer.");
  return screenCard("About you", optional, sheet);
}

/** @param {Extract<KioskScreen, {screen: "rating"}>} screen */
export function ratingForm({ attempt, ending, checks }) {
  const comment = el("textarea", { name: "comment", rows: 2, maxlength: MOST_CHARACTERS });
  const lacking = el("span", { class: "lacking", role: "alert" });
  const submit = () => {
    const given = new FormData(sheet);
    const [confidence, difficulty] = ["confidence", "difficulty"].map((name) =>
      Number(given.get(name)),
    );
    lacking.textContent = confidence && difficulty ? "" : "Please answer both questions.";
    if (lacking.textContent) return;
    const rating = { attempt, confidence, difficulty, comment: comment.value };
    request(sheet, "kiosk", { command: "rate", rating });
  };
  const sheet = form(
    submit,
    { class: "stack", onchange: () => lacking.replaceChildren() },
    scale(SURE_OF[ending] ?? "How sure are you that you got it right?", "confidence", CONFIDENCE),
    scale("How hard was it?", "difficulty", DIFFICULTY),
    el("label", { class: "question" }, el("span", {}, "Anything to add? (optional)"), comment),
    actions(submitButton("Continue"), lacking),
  );
  const results = checks && new LiveChecks();
  if (results) results.checks = checks;
  return screenCard(ending === "timed_out" ? "The time is up" : "How did it go?", results, sheet);
}

/** From 1 to 5. @param {string} question @param {string} name @param {string[]} steps */
function scale(question, name, steps) {
  const options = steps.map((words, at) => [String(at + 1), words]);
  const group = radios(question, name, options);
  group.classList.add("scale");
  return group;
}

/** @param {string} question @param {string} name @param {string[][]} options Values and labels. */
function radios(question, name, options) {
  const labels = options.map(([value, words]) =>
    el("label", {}, el("input", { type: "radio", name, value }), words),
  );
  return el(
    "fieldset",
    { class: "question" },
    el("legend", {}, question),
    el("div", {}, ...labels),
  );
}
