// One row of the suite table.

import { el, withCode } from "../../lib/dom.js";
import { counted, moment } from "../../lib/format.js";
import { attemptLink, pageLink } from "../../lib/route.js";
import { button } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { openableRow, tag, VERDICTS } from "../../parts/pieces.js";

/** @import { BlindAttempt, StandingRow, TaskStanding } from "../../generated/api.js" */
/** @import { IconName } from "../../parts/icons.js" */

/** @type {[string, string][]} */
export const SUITE_COLUMNS = [
  ["Task", ""],
  ["Standing", "suite-standing"],
  ["Blind attempts", "suite-blind"],
  ["", "suite-tools"],
];

/** @type {Record<TaskStanding, {words: string, icon: IconName, verdict?: string}>} */
export const STANDINGS = {
  failing: { words: "Failing", icon: "fail", verdict: "fail" },
  unreadable: { words: "Unreadable", icon: "warning", verdict: "fail" },
  outdated: { words: "Needs a new proof", icon: "reload", verdict: "undecided" },
  draft: { words: "Draft", icon: "author" },
  proven: { words: "Proven", icon: "pass", verdict: "pass" },
  blind: { words: "Solved blind", icon: "human", verdict: "running" },
};
const MOST_ATTEMPTS_SHOWN = 3;
const MOST_OBSTACLES_SHOWN = 4;

/**
 * @param {StandingRow} row
 * @param {{open: () => unknown, attempt: (() => unknown) | null}} actions
 */
export function suiteRow(row, { open, attempt }) {
  const { id, intent, sites, standing, file, draft, problems } = row;
  const words = intent || (standing === "unreadable" ? id : "No intent yet");
  const title = file ?? (draft ? null : "Open a copy");
  const opener = el("button", { type: "button", class: "row-opener", title, onclick: open }, words);
  const about = el(
    "div",
    { class: "row-note" },
    el("code", { class: "clipped" }, standing === "unreadable" ? file : id),
    sites.length > 1 && el("span", {}, sites.join(", ")),
    draft && file && tag("unsaved changes"),
  );
  const placed = problems.map((problem) => problem.replaceAll(`${file}, `, ""));
  const why = el("p", { class: "suite-trouble verbatim" }, ...withCode(placed.join("\n")));
  // A failed proof quotes what was expected, which a blind attempt must not have seen.
  const spoiler = el(
    "summary",
    { class: "bench-hint" },
    "Show why, which may give the answer away",
  );
  const trouble =
    placed.length > 0 && (standing === "unreadable" ? why : el("details", {}, spoiler, why));
  const blind = attempt && button("Attempt it blind", attempt, { look: "quiet", icon: "hidden" });
  blind?.setAttribute("aria-label", `Attempt it blind: ${id}`);
  return openableRow(
    { "data-task": id, "data-standing": standing },
    el("td", {}, opener, about, trouble),
    standingCell(row),
    blindCell(row),
    el("td", { class: "figure" }, blind),
  );
}

/** @param {StandingRow} row */
function standingCell({ standing, proven, newly_failing, cause, obstacle, proved_at_ms, authors }) {
  const { words, icon: name, verdict } = STANDINGS[standing];
  const title = authors.length > 0 && `Written or proved by ${authors.join(", ")}`;
  const attributes = { class: "badge", "data-verdict": verdict, title };
  const lines = [
    standing === "blind" && !proven && "Not proven.",
    cause,
    obstacle && "It could not be proven.",
    proven && proved_at_ms && `${standing === "blind" ? "Proven " : ""}${moment(proved_at_ms)}`,
  ];
  const why = lines.filter(Boolean).join(" ");
  return el(
    "td",
    {},
    el("span", attributes, icon(name), newly_failing ? "Newly failing" : words),
    why && el("p", { class: "bench-hint", title: obstacle }, ...withCode(why)),
  );
}

/** @param {StandingRow} row */
function blindCell({ id, blind, authors }) {
  if (blind.length === 0) return el("td", { class: "muted", title: "None yet" }, "–");
  const passed = blind.filter(({ verdict }) => verdict === "pass").length;
  const all = { class: "bench-hint", href: pageLink("history", { task: id, kind: "human" }) };
  return el(
    "td",
    {},
    ...blind.slice(-MOST_ATTEMPTS_SHOWN).reverse().map(attemptLine),
    blind.length > MOST_ATTEMPTS_SHOWN && el("a", all, `${passed} of ${blind.length} passed`),
    authors.length === 0 && el("p", { class: "bench-hint" }, "Its author is not known."),
  );
}

/** @param {BlindAttempt} attempt */
function attemptLine({ attempt, person, verdict, at_ms }) {
  const words = `${VERDICTS[verdict]}: ${person}`;
  const link = { class: "blind-attempt", href: attemptLink(attempt), "data-verdict": verdict };
  return el(
    "a",
    { ...link, title: `${words}, ${moment(at_ms)}. Open its replay.` },
    icon(verdict),
    el("span", { class: "clipped" }, words),
  );
}

/** Why proofs came to nothing: each cause once, since most hold for many tasks. @param {StandingRow[]} rows */
export function obstaclesOf(rows) {
  const causes = [...new Set(rows.flatMap(({ obstacle }) => obstacle ?? []))];
  return causes.slice(0, MOST_OBSTACLES_SHOWN).map((cause) => {
    const held = rows.filter(({ obstacle }) => obstacle === cause);
    const which = held.length > 1 ? counted(held.length, "task") : `\`${held[0].id}\``;
    return `${which} could not be proven: ${cause}`;
  });
}
