// A stored study's protocol and codes, to read.

import { el } from "../lib/dom.js";
import { duration, moment, RULES, suiteAndSeed } from "../lib/format.js";
import { copyButton } from "../parts/controls.js";
import { facts } from "../parts/pieces.js";
import { METHODS } from "./design-fields.js";
import { note, section } from "./pieces.js";

/** @import { CodeRole, StudyDetail } from "../generated/api.js" */
/** @import { Child } from "../lib/dom.js" */

const FREEZES =
  "It is frozen when it is exported, or when the first person who is no pilot consents.";

/** @param {StudyDetail} study */
export function protocolSection({ protocol, suite, hash, frozen_at_ms, toml }) {
  const { design, rules, tasks, practice } = protocol;
  const { sampling, viewport, questions } = design;
  const ids = (/** @type {{id: string}[]} */ some) =>
    el("div", { class: "study-ids" }, ...some.map(({ id }) => el("code", {}, id)));
  const asked = questions.map(({ text, choices }) =>
    prose([text, ...choices.map((choice) => `– ${choice}`)].join("\n")),
  );
  return section(
    "Protocol",
    frozen_at_ms === null ? FREEZES : `Frozen on ${moment(frozen_at_ms)}.`,
    facts([
      ["Suite", suiteAndSeed(suite, design.seed)],
      ["Rules", RULES[rules]],
      ["Sampling", `${METHODS[sampling.method]}, seed ${sampling.seed}`],
      ["Participants", String(design.participants)],
      ["Attempts at each task", String(design.attempts_per_task)],
      ["Time limit", duration(design.time_limit_seconds * 1000)],
      ["Agents' step limit", String(design.agent_step_limit ?? "None")],
      ["Page size", `${viewport.width} × ${viewport.height}`],
      ["SHA-256", el("code", {}, hash)],
    ]),
    el(
      "div",
      {},
      fold(`Measured tasks (${tasks.length})`, ids(tasks)),
      practice.length > 0 && fold(`Practice tasks (${practice.length})`, ids(practice)),
      design.instructions && fold("Instructions", prose(design.instructions)),
      fold("Consent", prose(design.consent)),
      questions.length > 0 && fold(`Background questions (${questions.length})`, ...asked),
    ),
    el(
      "div",
      {},
      copyButton("Copy as a study file", () => toml),
    ),
  );
}

/** @param {StudyDetail} study */
export function codesSection({ id, codes }) {
  const of = (/** @type {CodeRole} */ role) =>
    codes.filter((it) => it.role === role).map(({ code }) => code);
  const chips = (/** @type {CodeRole} */ role) => {
    const link = (/** @type {string} */ code) =>
      el("a", { href: `#/session/${id}?code=${code}` }, el("code", {}, code));
    return el("div", { class: "study-codes" }, ...of(role).map(link));
  };
  return section(
    "Codes",
    "Give each person one code, and keep who has which outside Tiltyard. Choose one to start its session.",
    chips("participant"),
    el(
      "div",
      {},
      fold(
        "Pilots",
        note("Try the session with these first. They are never counted."),
        chips("pilot"),
      ),
      fold(
        "Spares",
        note(
          "Each takes the tasks of the participant with its number, if they withdrew, were excluded or did not finish.",
        ),
        chips("spare"),
      ),
    ),
    el(
      "div",
      {},
      copyButton("Copy the participants' codes", () => of("participant").join("\n")),
    ),
  );
}

/** @param {string} title @param {Child[]} children */
function fold(title, ...children) {
  return el("details", {}, el("summary", {}, title), ...children);
}

/** @param {string} text */
function prose(text) {
  return el("p", { class: "verbatim" }, text);
}
