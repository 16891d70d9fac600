// What a study has on record about a participant's attempt.

import { el } from "../lib/dom.js";
import { duration, ENDINGS, moment } from "../lib/format.js";
import { attemptLink } from "../lib/route.js";
import { icon } from "../parts/icons.js";
import { actorLabel, facts, tag } from "../parts/pieces.js";
import { assistedTag } from "./agent-record.js";

/** @import { AttemptSummary, Marks, Participation, StandingExclusion } from "../generated/api.js" */

const SCRIPTED = "A program gave this participant's input, so this is not human data.";

/** @type {Record<string, string>} */
const OUTCOMES = {
  answered: "Finished",
  impossible: "Said it can't be done",
  gave_up: "Gave up",
  timed_out: "Ran out of time",
  broken: "Something was broken",
  interrupted: "Interrupted",
};

/**
 * Who made an attempt. A scripted participant never passes for a person.
 * @param {AttemptSummary} summary @param {Participation | null} part @param {Marks} marks
 */
export function byline({ actor }, part, { way_in, assisted }) {
  const label = actorLabel(actor, way_in ? way_in === "scripted" : undefined);
  if (assisted) label.append(assistedTag());
  if (part?.scripted) {
    label.title = SCRIPTED;
    label.dataset.kind = "agent";
    label.firstElementChild?.replaceWith(icon("agent"));
    label.append(el("span", { class: "tag caution" }, "scripted"));
  }
  return label;
}

/** Why the attempt is not counted. @param {Participation | null} part */
export function uncountedTags(part) {
  const excluded =
    part?.exclusion &&
    el("span", { class: "tag caution", title: part.exclusion.reason }, "excluded");
  return [part?.pilot && tag("pilot"), excluded];
}

/** @param {AttemptSummary} summary @param {Participation | null} part */
export function endingInWords({ ending }, part) {
  return OUTCOMES[part?.outcome ?? ""] ?? (ending && ENDINGS[ending]);
}

/** @param {Participation | null} part */
export function participationCard(part) {
  if (!part) return null;
  const study = el("a", { href: `#/progress/${encodeURIComponent(part.study)}` }, part.study_name);
  const rating = (/** @type {number | null} */ given) => given !== null && `${given} of 5`;
  const link = (/** @type {string | null} */ id, /** @type {string} */ words) =>
    id && el("a", { href: attemptLink(id) }, words);
  return el(
    "section",
    { class: "card participation-card", "aria-label": "Study" },
    el("header", { class: "cluster" }, el("h2", {}, "Study ", study), ...uncountedTags(part)),
    part.scripted && el("p", { class: "explanation caution" }, SCRIPTED),
    part.exclusion && exclusionNote(part.exclusion),
    facts([
      ["Participant", el("code", {}, part.code)],
      ["Place in session", `${part.position + 1}${part.practice ? ", practice" : ""}`],
      ["Outcome", part.outcome && (OUTCOMES[part.outcome] ?? part.outcome)],
      ["Active", duration(part.active_ms)],
      ["Idle", duration(part.idle_ms)],
      ["Out of focus", duration(part.unfocused_ms)],
      ["On a break", duration(part.break_ms)],
      ["Confidence", rating(part.confidence)],
      ["Difficulty", rating(part.difficulty)],
      ["Stands in for", link(part.replaces, "An earlier attempt")],
      ["Replaced by", link(part.replaced_by, "A later attempt")],
      ["Comment", part.comment && el("span", { class: "verbatim" }, part.comment)],
    ]),
  );
}

/** @param {StandingExclusion} exclusion */
function exclusionNote({ reason, given_at_ms, of_participant }) {
  const what = of_participant ? "All of this participant's attempts were" : "This attempt was";
  const words = `${what} excluded on ${moment(given_at_ms)}: ${reason}`;
  return el("p", { class: "explanation caution" }, words);
}
